/** Settles each item's stance in the light of the whole mail. */
import { VETO } from "./cues/holding-back.ts";
import { ENQUIRY_SUBJECT } from "./cues/prices.ts";
import { inferStances } from "./inference.ts";
import { speaksForItself } from "./intent.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { withReferences } from "./references.ts";
import { withoutRestatements } from "./restatements.ts";
import type { Situation } from "./situation.ts";
import { type Item, toItems, withStance } from "./stance.ts";
import { asksPrice, type Statement } from "./statements.ts";
import { isOnlyPricing, isVetoed } from "./vetoes.ts";

const EXAMPLES = phrases`
  such as|like(?= ITEM)|e \. g|for example|etc|including|and the like|or similar|and so on
`;
const BOUGHT = phrases`
  (?<!(?:if|say|suppose) .*)(?:bought|ordered|had|paid|took|got|sold|quoted|(?:was|were)(?! i)|charged|invoice|(?:last|previous) order)
`;
const SAME_AMOUNTS = phrases`
  (?:same|those|these) (?:quantities|amounts|numbers)|(?:same|that) (?:order|list|lot)|each line
`;
const POINTS_AT_GOODS = phrases`these|those|them|following|above|below|each`;

export function settle(named: ReadonlyArray<Item>, mail: Mail, situation: Situation): ReadonlyArray<Item> {
  let items = named;
  const isWithheld = isVetoed(mail, items) || isOnlyPricing(mail, items);
  items = withoutRestatements(items, mail, situation);
  if (situation.asksRange) items = withoutExamples(items, mail);
  items = inferStances(items, mail, situation);
  if (!situation.concernsOldOrder && !situation.haggles) items = withTopicOfQuestion(items, mail, situation);
  if (!isWithheld) return items;
  const instead = mail.body.some(asksPrice) || anyHas(mail.all, ENQUIRY_SUBJECT) ? "quote" : "later";
  return items.map((item) => (item.stance === "order" ? withStance(item, instead) : item));
}

/** The goods in the body or, if it names none, in the subject. */
export function namedItems({ subject, thread, body }: Mail): Item[] {
  const inBody = toItems(body);
  const settled = (item: Item): Item =>
    !item.stance && item.goods.counts.length > 0 && speaksForItself(item) ? withStance(item, "order") : item;
  if (inBody.length > 0) return withReferences(inBody.map(settled), body);
  // A reply's subject supplies goods for the body to point at, but asks for nothing itself.
  const asBackground = (item: Item): Item =>
    thread.includes(item.sentence) ? withStance(item, "report") : item;
  const heading = [...subject, ...thread];
  return withReferences(toItems(heading).map(asBackground), [...heading, ...body]).map(asBackground);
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

/** A price question that names no goods is about those that the mail has been discussing. */
function withTopicOfQuestion(
  items: ReadonlyArray<Item>,
  { all }: Mail,
  { asksRange }: Situation,
): ReadonlyArray<Item> {
  const isSpokenFor = items.some(({ stance }) => stance === "order" || stance === "quote");
  const questions = all.filter(asksOfNothingNamed);
  if (questions.length === 0) return items;
  if (isSpokenFor)
    return items.map((item) => (isBesideQuestion(item, questions) ? withStance(item, "quote") : item));
  return items.map((item) => {
    if (item.goods.mention.sort !== "listed" || item.stance === "refuse") return item;
    if (asksRange && !(questions.includes(item.sentence) && has(item.sentence.skeleton, POINTS_AT_GOODS)))
      return item;
    // What was bought before says nothing of how many are wanted now.
    const isHistory =
      item.stance === "report" &&
      has(item.source.skeleton, BOUGHT) &&
      !has(item.source.skeleton, VETO) &&
      !anyHas(questions, SAME_AMOUNTS);
    return { ...item, stance: "quote", goods: isHistory ? { ...item.goods, counts: [] } : item.goods };
  });
}

function isBesideQuestion({ stance, goods, sentence }: Item, questions: ReadonlyArray<Statement>): boolean {
  const isIdle = (stance === undefined || stance === "interest") && goods.mention.sort === "listed";
  return (
    isIdle && goods.counts.length === 0 && questions.some(({ paragraph }) => paragraph === sentence.paragraph)
  );
}

function asksOfNothingNamed({ cues, skeleton }: Statement): boolean {
  return cues.some(({ stance, start }) => stance === "quote" && !skeleton.includes("ITEM", start));
}
