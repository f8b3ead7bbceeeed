/** Gives a stance to goods whose own sentence has none, from what the rest of the mail does. */
import { FULFILMENT, SECOND_THOUGHTS } from "./cues/commitment.ts";
import { ASKS } from "./cues/grammar.ts";
import { ENQUIRY_SUBJECT } from "./cues/prices.ts";
import type { Mail } from "./mail.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { unitsFor } from "./quantities.ts";
import { type Item, withStance } from "./stance.ts";
import { asksPrice, clauseAround, type Statement, takes } from "./statements.ts";
import { isHeadedAsOrder } from "./vetoes.ts";

/** What the mail does besides naming goods. */
export interface Situation {
  /** It chases, pays for, cancels or complains of an earlier order, which it may well restate. */
  readonly concernsOldOrder: boolean;
  readonly haggles: boolean;
  readonly agrees: boolean;
  readonly asksRange: boolean;
}

/** The signs of purpose in a mail, strongest first. */
interface Evidence {
  /** "Please ship these." */
  readonly commits: boolean;
  /** "What would that cost?" */
  readonly asksQuote: boolean;
  /** A subject or a delivery address that suits only an order. */
  readonly arranges: boolean;
  /** "Please confirm the total", which orders end with too. */
  readonly mentionsPrice: boolean;
  readonly asksAnything: boolean;
  readonly isHeadedAsReport: boolean;
}

const REQUEST = phrases`please|(?:can|could|would|will) you|let's|i (?:will|would like)|for me|this time`;
/** "48 Twix, please" can only be an order, whereas "please ... 48 Twix" depends on a verb that is not known. */
const PLAIN_REQUEST = phrases`(?:ITEM|N \w+)(?: [^ ]+){0,6} please(?! [a-z]{3})`;
const ADDITION = phrases`
  also|too|as well|plus|^and|on top|in addition|additionally|along with|finally|lastly|side
`;
/** A clause with one of these describes goods, where one without merely lists them. */
const DESCRIBES = phrases`
  is|are|has|have|had|was|were|would|could|should|can|not|no|seems?|means|makes|fits?|lasts?
`;
const SUMS_UP = phrases`in (?:all|total)|altogether|that (?:is|makes)|to (?:confirm|be clear|summari[sz]e)`;
const RESTATES_QUOTE = phrases`(?:quote|quotation|offer)(?: REF)? (?:of|for|on)|you (?:quoted|offered)`;
/** Said as readily of a late order as of a new one. */
const URGES = phrases`(?:need|want) (?:these|them|it|those|the goods|the items)`;

export function inferStances(items: ReadonlyArray<Item>, mail: Mail, situation: Situation): Item[] {
  if (items.some(({ stance }) => stance === "order")) return besideOrder(items);
  if (situation.concernsOldOrder) return items.map(besideOldOrder);
  const evidence = weigh(mail, situation);
  if (situation.haggles) return items.map((item) => (evidence.commits ? asOffer(item) : item));
  return items.map((item) =>
    item.stance ? reconsidered(item, evidence, situation) : inferred(item, evidence),
  );
}

/** Counted goods belong to the mail's order if they carry on from it. */
function besideOrder(items: ReadonlyArray<Item>): Item[] {
  const ordered = new Set(
    items.flatMap(({ stance, goods }) => (stance === "order" ? goods.mention.candidates : [])),
  );
  let followsOrder = false;
  const joined = (item: Item): Item => {
    const { goods, sentence, source } = item;
    if (!sentence.isRow && (goods.mention.sort !== "listed" || isBackground(item))) return item;
    if (goods.mention.candidates.some((product) => ordered.has(product)))
      return followsOrder ? asRepetition(item) : item;
    const carriesOn = has(source.skeleton, ADDITION) || (!sentence.isRow && !isDescribed(item));
    if (has(source.skeleton, REQUEST) || (carriesOn && (followsOrder || takes(sentence, "order"))))
      return withStance(item, "order");
    // A list that nothing explains may be the other half of the order.
    return sentence.isRow ? inDoubt(item) : item;
  };
  return items.map((item) => {
    if (!isCounted(item)) return item;
    const settled = item.stance ? item : joined(item);
    followsOrder = settled.stance === "order";
    return settled;
  });
}

/** Goods counted again after being ordered: a correction, or a summary that had better agree. */
function asRepetition(item: Item): Item {
  const { skeleton } = item.source;
  if (has(skeleton, SECOND_THOUGHTS)) return withStance(item, "revise");
  return has(skeleton, SUMS_UP) ? withStance(item, "order") : item;
}

function besideOldOrder(item: Item): Item {
  return !item.stance && has(item.sentence.skeleton, PLAIN_REQUEST) ? withStance(item, "order") : item;
}

/** "Can you do these prices? ... If so, ship them." */
function asOffer(item: Item): Item {
  const isOnTable = isCounted(item) && (item.stance === "haggle" || item.stance === undefined);
  return isOnTable ? { ...item, stance: "order", isOffer: true } : item;
}

function weigh(mail: Mail, { agrees }: Situation): Evidence {
  const { subject, body, all } = mail;
  const commits = (each: Statement): boolean =>
    each.goods.length === 0 && takes(each, "order") && !has(each.skeleton, URGES);
  const mentionsPrice = body.some(asksPrice);
  const isHeadedAsEnquiry = anyHas(subject, ENQUIRY_SUBJECT) && (mentionsPrice || anyHas(body, /\?/));
  return {
    commits: agrees || body.some(commits),
    asksQuote: isHeadedAsEnquiry || all.some((each) => takes(each, "quote")),
    arranges: isHeadedAsOrder(mail) || anyHas(body, FULFILMENT),
    mentionsPrice,
    asksAnything: anyHas(body, ASKS),
    isHeadedAsReport: subject.some((each) => takes(each, "report")),
  };
}

/** Stances that mean something else in a mail that orders nothing outright. */
function reconsidered(
  item: Item,
  { commits, asksQuote, mentionsPrice }: Evidence,
  { agrees }: Situation,
): Item {
  const isTakenUp = isCounted(item) && commits;
  switch (item.stance) {
    case "interest":
      return withStance(item, isTakenUp && !asksQuote && !mentionsPrice ? "order" : "quote");
    case "later":
      return asksQuote ? withStance(item, "quote") : item;
    case "revise":
      return isTakenUp ? withStance(item, "order") : item;
    case "report":
      return isTakenUp && agrees && has(item.source.skeleton, RESTATES_QUOTE)
        ? withStance(item, "order")
        : item;
    default:
      return item;
  }
}

function inferred(item: Item, evidence: Evidence): Item {
  const { goods, sentence, source } = item;
  if (goods.mention.sort === "stranger" && !sentence.isRow) return item;
  if (!isCounted(item) && !sentence.isRow)
    return evidence.asksQuote && !evidence.commits ? withStance(item, "quote") : item;

  const isListed = sentence.isRow || !isDescribed(item);
  if (evidence.commits) return isListed ? withStance(item, "order") : inDoubt(item);
  if (evidence.asksQuote) return withStance(item, "quote");
  const isRequested = isCounted(item) && has(source.skeleton, REQUEST);
  const isPlain = isRequested && has(source.skeleton, PLAIN_REQUEST);
  if (isPlain || (evidence.arranges && isListed && (sentence.isRow || isBareList(sentence))))
    return withStance(item, "order");
  if (evidence.mentionsPrice) return withStance(item, "quote");
  const isAskedFor = isListed && (evidence.asksAnything || sentence.isRow) && !evidence.isHeadedAsReport;
  return isCounted(item) && (isAskedFor || isRequested || evidence.arranges) ? inDoubt(item) : item;
}

/** Perhaps ordered: this makes the order `unclear`, and the seller asks. */
function inDoubt(item: Item): Item {
  return { ...item, stance: "order", goods: { ...item.goods, isOpen: true } };
}

function isCounted(item: Item): boolean {
  return unitsFor(item) !== undefined;
}

function isDescribed({ sentence, goods }: Item): boolean {
  const at = sentence.offsets[goods.at] ?? 0;
  const { start, end } = clauseAround(sentence.skeleton, at, at);
  return has(sentence.skeleton.slice(start, end), DESCRIBES);
}

/** Goods in brackets, or called "the 48 Twix", are already known to both sides. */
function isBackground({ sentence, goods }: Item): boolean {
  return /\([^)]*$|\b(?:the|those|my) N (?:ITEM (?:,|and) N )*$/.test(
    sentence.skeleton.slice(0, sentence.offsets[goods.at]),
  );
}

/** No verb comes before the goods, so none can be doing something else with them. */
function isBareList({ skeleton }: Statement): boolean {
  return /(?:^|[-,:] )(?:(?:just|only|so|and|another|then) )*(?:N ITEM|ITEM [-:x] N)/.test(skeleton);
}
