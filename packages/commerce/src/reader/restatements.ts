/**
 * Tells a new order from an old one that is said again. "Please ship 48 Twix" also chases an order, follows a
 * payment or asks for what a delivery lacked, so near any of those it takes a sign that the goods are new.
 */
import { CERTAIN } from "./aftersales.ts";
import { NUMBERED } from "./cues/aftersales.ts";
import { ORDER } from "./cues/commitment.ts";
import { isDefinite, speaksForItself } from "./intent.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import type { Situation } from "./situation.ts";
import { type Item, overlaps, withStance } from "./stance.ts";

const FRESH_ORDER = phrases`
  (?:new|next|fresh|another|additional|second|separate|correct(?:ed)?|revised|replacement) (?:\w+ )?order
  instead
  to (?:order|buy|purchase|place|add)|reorder|separately|also|in its place|meantime|meanwhile|week's order
  for (?:this|next) week|for (?:\w+day|the REF)|next (?:van|truck|run|delivery)|while i have you|unrelated
`;
const OWED_GOODS = phrases`
  (?:the|those|these|my) N ITEM|still (?:need|want)|missing|remaining|outstanding
  the (?:correct|right|other)(?! order)
  replacements?(?! order)|(?:no|without) (?:extra )?(?:charge|cost)|free of charge|owed?
  to (?:replace|make up)
`;
/** In the sentence that seems to order, these show that the goods are not wanted from this seller now. */
const NOT_ORDERED_HERE = phrases`
  (?:order|list|it) again(?! please)
  (?:which|that) (?:you|i) (?:\w+ )?(?:confirmed|ordered|paid|promised|invoiced)
  as (?:invoiced|billed|paid|ordered)|(?:send|ship|deliver|need|want|release|dispatch) (?:me )?my N ITEM
  in exchange(?! for)|make (?:\w+ ){0,2}(?:right|good|up the)|(?:cover|for) the (?:shortfall|shortage|missing)
  ITEM (?:\w+ )?elsewhere
  i (?:am buying|will (?:get|buy|order)|am ordering|am getting) .*ITEM (?:from|at) (?!you|your|the (?:\w+ )?(?:price|rate|list|quote)|PRICE|N|th[eo]se|that|list|once|my|a |last|today|cost )[a-z]+
`;
const ANOTHER_MATTER = phrases`^(?:also|separately|by the way|second(?:ly)?|meanwhile|on another|while|p s)`;
const OFFER = phrases`
  quoted?|quotation|offer(?:ed)?|estimate|proposal|proposed|prices?|pricing|specials?|deal|discussed|PRICE
  suggested|mentioned
  take|accept|go ahead|keep
`;
const TWO_MATTERS = phrases`
  (?:and|plus|[+/&]) .*(?:order|needs?|needed|restock|more)|order (?:, )?(?:and|plus|[+/&])
  N (?:matters|things)
`;

export function withoutRestatements(items: ReadonlyArray<Item>, mail: Mail, situation: Situation): Item[] {
  const { aftersales, concernsOldOrder, mayConcernOldOrder } = situation;
  // Nobody asks for an order to be sent while cancelling it.
  const onlyCancels = aftersales.cancels >= CERTAIN && aftersales.claims < CERTAIN;
  const everything = [...mail.thread, ...mail.all];
  const answersOffer = anyHas(everything, OFFER) && !anyHas(everything, NUMBERED);
  return items.map((item) => {
    if (item.stance !== "order") return item;
    const words = [item.source, item.sentence];
    // "The 48 Twix" are known to both sides: from an offer if there was one, and otherwise from an order.
    const isOnOrder = !answersOffer && isDefinite(item) && !anyHas(words, /\badd/);
    if (isOnOrder || anyHas(words, NOT_ORDERED_HERE)) return withStance(item, "report");
    if (!concernsOldOrder && !mayConcernOldOrder) return item;

    const isFresh = anyHas(words, FRESH_ORDER);
    const isOwed = anyHas(words, OWED_GOODS) && (concernsOldOrder || !isFresh);
    const isAskedFor = anyHas(words, ORDER) || speaksForItself(item);
    const isNew = isFresh || (isAskedFor && (onlyCancels || isSetApart(item, items, mail)));
    return isNew && !isOwed ? item : withStance(item, "report");
  });
}

/** The old order has other goods, or is a matter of its own in another paragraph. */
function isSetApart(item: Item, items: ReadonlyArray<Item>, { subject, body }: Mail): boolean {
  if (anyHas(subject, TWO_MATTERS) || has(item.source.skeleton, /\b(?:add|tack|on top|too)\b/)) return true;
  const old = items.filter(({ stance, goods }) => stance !== "order" && goods.mention.sort === "listed");
  if (old.length > 0) return !old.some(({ goods }) => overlaps(goods, item.goods));
  return body.some(
    ({ paragraph, skeleton }) => paragraph !== item.source.paragraph && has(skeleton, ANOTHER_MATTER),
  );
}
