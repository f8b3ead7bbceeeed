/** Settles each item's stance in the light of the whole mail. */
import { ORDER } from "./cues/commitment.ts";
import { ENQUIRY_SUBJECT } from "./cues/prices.ts";
import { inferStances, type Situation } from "./inference.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { withReferences } from "./references.ts";
import { type Item, toItems, withStance } from "./stance.ts";
import { asksPrice } from "./statements.ts";
import { isOnlyPricing, isVetoed } from "./vetoes.ts";

const FRESH_ORDER = phrases`
  (?:new|next|fresh|another|additional|second|separate|correct(?:ed)?|revised|replacement) (?:\w+ )?order|instead
  to (?:order|buy|purchase|place|add)|reorder|separately|also|in its place|meantime|meanwhile|week's order
`;
const OWED_GOODS = phrases`
  (?:the|those|these|my) N ITEM|still (?:need|want)|missing|remaining|outstanding|the (?:correct|right|other)(?! order)
  replacements?(?! order)|(?:no|without) (?:extra )?(?:charge|cost)|free of charge|owed?
  to (?:replace|make up)
`;
const EXAMPLES = phrases`
  such as|like(?= ITEM)|e \. g|for example|etc|including|and the like|or similar|and so on
`;
const POINTS_AT_GOODS = phrases`these|those|them|following|above|below|each`;

export function settle(mail: Mail, situation: Situation): Item[] {
  let items = namedItems(mail);
  const isWithheld = isVetoed(mail, items) || isOnlyPricing(mail, items);
  if (situation.concernsOldOrder) items = items.map(withoutRestatement);
  if (situation.asksRange) items = withoutExamples(items, mail);
  items = inferStances(items, mail, situation);
  if (!isWithheld) return items;
  const instead = mail.body.some(asksPrice) || anyHas(mail.all, ENQUIRY_SUBJECT) ? "quote" : "later";
  return items.map((item) => (item.stance === "order" ? withStance(item, instead) : item));
}

/** The goods in the body or, if it names none, in the subject. */
function namedItems({ subject, thread, body }: Mail): Item[] {
  const inBody = toItems(body);
  if (inBody.length > 0) return withReferences(inBody, body);
  // A reply's subject supplies goods for the body to point at, but asks for nothing itself.
  const asBackground = (item: Item): Item =>
    thread.includes(item.sentence) ? withStance(item, "report") : item;
  const heading = [...subject, ...thread];
  return withReferences(toItems(heading).map(asBackground), [...heading, ...body]).map(asBackground);
}

/** In a mail about an earlier order, goods are that order's unless they are plainly asked for anew. */
function withoutRestatement(item: Item): Item {
  const { stance, source, sentence } = item;
  if (stance !== "order") return item;
  const isNew = has(sentence.skeleton, ORDER) || anyHas([source, sentence], FRESH_ORDER);
  return isNew && !anyHas([source, sentence], OWED_GOODS) ? item : withStance(item, "report");
}

/** A first enquiry names brands to show what kind of thing it is after. */
function withoutExamples(items: ReadonlyArray<Item>, { body }: Mail): Item[] {
  const wantsThemPriced = body.some((each) => asksPrice(each) && has(each.skeleton, POINTS_AT_GOODS));
  return items.map((item) => {
    const { stance, goods, sentence, source } = item;
    if (goods.counts.length > 0) return item;
    const isIdle =
      stance === "order" || (!wantsThemPriced && (stance === "interest" || stance === undefined));
    return isIdle || anyHas([sentence, source], EXAMPLES) ? withStance(item, "report") : item;
  });
}
