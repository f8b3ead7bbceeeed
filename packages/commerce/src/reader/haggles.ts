/** Whether a mail haggles, over which goods, and for what price. */
import type { Act } from "./acts.ts";
import { ASKS } from "./cues/grammar.ts";
import { CEILING, DISCOUNT, GRUMBLE } from "./cues/prices.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { isUnitPrice, type Price } from "./prices.ts";
import { unitCents } from "./quantities.ts";
import { pricesIn } from "./sentences.ts";
import { type Item, overlaps } from "./stance.ts";
import { type Statement, takes } from "./statements.ts";
import { distinct, productsOf } from "./topics.ts";

export interface Ask {
  readonly item: Item;
  readonly cents: number | undefined;
}

const ACROSS_THE_RANGE = phrases`
  across (?:the|your|all)|everything|all (?:of )?(?:your )?(?:items|products|prices)|overall|whole \w+
  (?:lower|better) offer|the total|future orders
`;
const POINTS_BACK = phrases`those|these|that|them|it|their|match|beat|meet|same|there|both|go|either`;
/** A price in such a sentence is one that the writer could get elsewhere, or thinks fair. */
const BENCHMARK = phrases`
  competitor|competing|rival|(?:another|other|second|current|previous|old) (?:supplier|vendor|distributor|wholesaler)s?
  elsewhere|typical(?:ly)?|usually|market|going rate|fair|used to|(?:offer(?:s|ed|ing)?|quot(?:ed|ing)|sells?) me
  (?:offer|quote) from|i (?:can )?(?:get|buy|pay)|target|need|budget
`;
const SELLERS_PRICE = phrases`you (?:are |have )?(?:\w+ )?(?:asking|charge|charging|quoted|listed|want|got|said)|your`;
const SHELF_PRICE = phrases`i (?:\w+ )?(?:sell|charge|retail|vend)|retails?`;
const DISCOUNT_GIVEN = phrases`thanks?|appreciate|you (?:offered|gave|mentioned)|(?:with|including|after|the) … discount`;
const INVITES_ANSWER = phrases`\?|let me know|your thoughts|hear (?:back|from)|would|need|if you`;
const WALKS_AWAY = phrases`
  i (?:will|am going to|have to|must) (?:have to )?(?:pass|decline)|no thanks|not interested|a miss
  (?:gone|went|decided to go|placed (?:the|my) order) (?:with|elsewhere)
`;
const NOT_A_PROPOSAL = phrases`still|total|invoice|confirm|right \?|correct|budget|minimum|balance|account`;

/**
 * The sentences that ask for a lower price. Hints count only in a mail that has no other business, since a
 * buyer may grumble and still order, and every first enquiry asks about discounts.
 */
export function findHaggling(
  body: ReadonlyArray<Statement>,
  business: { readonly enquires: boolean; readonly buys: boolean },
): Statement[] {
  const asksDiscount = ({ skeleton }: Statement): boolean =>
    has(skeleton, DISCOUNT) && has(skeleton, ASKS) && !has(skeleton, DISCOUNT_GIVEN);
  const asks = (each: Statement): boolean =>
    takes(each, "haggle") || (!business.enquires && asksDiscount(each));
  if (business.buys && !body.some(asks)) return [];
  const floats = (each: Statement): boolean =>
    /PRICE.*\?$|^PRICE .*\b(?:would|works?)\b/.test(each.skeleton) &&
    !takes(each, "quote") &&
    !takes(each, "order") &&
    !has(each.skeleton, GRUMBLE) &&
    !has(each.skeleton, NOT_A_PROPOSAL);
  const proposals = body.filter((each) => asks(each) || floats(each));
  if (proposals.length > 0 || business.enquires) return proposals;
  // Whoever names a unit price, and neither buys nor asks for a quote, is bargaining.
  const namesPrice = (each: Statement): boolean =>
    offers(pricesIn(each)).some(isUnitPrice) &&
    !has(each.skeleton, NOT_A_PROPOSAL) &&
    !has(each.skeleton, SHELF_PRICE);
  const naming = body.filter((each) => namesPrice(each) && !isSellersPrice(each));
  if (naming.length > 0 && anyHas(body, INVITES_ANSWER) && !anyHas(body, WALKS_AWAY)) return naming;
  const isAboutPrices = body.some(({ skeleton }) =>
    /PRICE|\b(?:pric|margin|quote|cost|rates?\b)/.test(skeleton),
  );
  return isAboutPrices && !anyHas(body, WALKS_AWAY)
    ? body.filter(({ skeleton }) => has(skeleton, GRUMBLE))
    : [];
}

/** The goods whose price is in dispute, with the price wanted where one is named. */
export function findAsks(
  items: ReadonlyArray<Item>,
  body: ReadonlyArray<Statement>,
  haggling: ReadonlyArray<Statement>,
): Ask[] {
  if (haggling.length === 0) return [];
  const named = items.filter(({ goods }) => goods.mention.sort !== "category");
  const proposals = new Set(haggling);
  const isProposal = ({ sentence, source }: Item): boolean =>
    proposals.has(sentence) || proposals.has(source);
  const followsUp = (each: Statement): boolean =>
    proposals.has(each) ||
    has(each.skeleton, CEILING) ||
    (has(each.skeleton, BENCHMARK) && !has(each.skeleton, GRUMBLE));
  const offersIn = (sentences: ReadonlyArray<Statement>): Price[] =>
    sentences.flatMap((each) => (isSellersPrice(each) ? [] : offers(each.loosePrices)));
  const proposed = offersIn(haggling);
  const loose = proposed.length > 0 ? proposed : offersIn(body.filter(followsUp));
  const matches = haggling.some(({ skeleton }) => /\b(?:match|beat|meet|close|range)\b/.test(skeleton));

  const topics = distinct(findTopics(named, haggling, loose.length > 0, isProposal));
  return topics.map((topic, index) => {
    const mentions = named.filter((other) => other === topic || overlaps(topic.goods, other.goods));
    const lowest = (chosen: ReadonlyArray<Item>): number | undefined =>
      cheapest(chosen.flatMap((item) => offers(item.goods.prices).map((price) => unitCents(price, item))));
    const own = mentions.filter(
      (item) =>
        isProposal(item) ||
        (!has(item.sentence.skeleton, SHELF_PRICE) &&
          (!isSellersPrice(item.source) || item.goods.prices.length > 1)),
    );
    const paired =
      loose.length === topics.length ? loose[index] : topics.length === 1 ? loose.at(-1) : loose[0];
    const fromLoose =
      paired && unitCents(paired, mentions.find(({ goods }) => goods.prices.length > 0) ?? topic);
    const isBenchmark = ({ sentence, source, stance, goods }: Item): boolean =>
      matches ||
      sentence.isRow ||
      stance === "order" ||
      goods.prices.length > 1 ||
      has(source.skeleton, BENCHMARK);
    const direct = lowest(own.filter(isProposal));
    const cents =
      (topics.length === 1 && proposed.length > 0 ? cheapest([direct, fromLoose]) : direct) ??
      (proposed.length > 0 ? fromLoose : undefined) ??
      lowest(own.filter(isBenchmark)) ??
      fromLoose;
    // "Doritos", then "the family Doritos": the narrower mention says which is meant.
    const item = mentions.reduce((a, b) => (choices(b) < choices(a) ? b : a), topic);
    return { item, cents };
  });
}

function findTopics(
  named: ReadonlyArray<Item>,
  haggling: ReadonlyArray<Statement>,
  hasLoosePrice: boolean,
  isProposal: (item: Item) => boolean,
): ReadonlyArray<Item> {
  const direct = named.filter((item) => isProposal(item) && item.stance !== "refuse");
  const priced = direct.filter(({ goods }) => goods.prices.length > 0);
  const disputed = direct.filter(({ stance }) => stance !== "order" && stance !== "later");
  if (priced.length > 0)
    return direct.filter((item) => item.goods.prices.length > 0 || item.stance === "haggle");
  const isGeneral = anyHas(haggling, ACROSS_THE_RANGE);
  if (direct.length > 0 && !isGeneral) return disputed.length > 0 ? disputed : direct;
  if (isGeneral && !hasLoosePrice) return [];
  const open = named.filter(({ stance }) => stance !== "order" && stance !== "refuse");
  const complainedOf = open.filter(
    ({ sentence, source }) => sentence.skeleton.includes("PRICE") || has(source.skeleton, GRUMBLE),
  );
  if (!hasLoosePrice && !anyHas(haggling, POINTS_BACK))
    return complainedOf.filter(({ source }) => !isSellersPrice(source) || has(source.skeleton, GRUMBLE));
  if (complainedOf.length > 0) return complainedOf;
  const pricedOrders = named.filter(({ goods }) => goods.prices.length > 0);
  if (hasLoosePrice) return pricedOrders.length > 0 ? pricedOrders : named;
  return anyHas(haggling, /\b(?:match|meet|accept|do|with|to) (?:these|those|them|my)\b/) ? pricedOrders : [];
}

/** "$2.10 is too high" and "you quoted $2.10" name the price that the writer does not want. */
function isSellersPrice(statement: Statement): boolean {
  const { skeleton } = statement;
  if (takes(statement, "haggle") || has(skeleton, BENCHMARK)) return false;
  const roles = new Set(pricesIn(statement).map(({ role }) => role));
  const compares = roles.has("offer") && roles.has("current");
  return !compares && (has(skeleton, GRUMBLE) || has(skeleton, SELLERS_PRICE));
}

function offers(prices: ReadonlyArray<Price>): Price[] {
  return prices.filter(({ role }) => role === "offer");
}

function cheapest(cents: ReadonlyArray<number | undefined>): number | undefined {
  const known = cents.filter((each) => each !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}

function choices({ goods }: Item): number {
  return goods.mention.candidates.length;
}

export function toHaggle(asks: ReadonlyArray<Ask>): Act {
  return {
    type: "haggle",
    items: asks.flatMap(({ item, cents }) =>
      productsOf(item).map((product) => ({ product, unitPriceCents: cents ?? null })),
    ),
  };
}
