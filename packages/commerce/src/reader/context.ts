/** Settles each item's stance in the light of the whole mail. */
import { ORDER, SECOND_THOUGHTS, VETO } from "./cues/commitment.ts";
import { ASKS } from "./cues/grammar.ts";
import { CONDITION } from "./cues/prices.ts";
import { anyHas, has, phrases } from "./phrases.ts";
import { withReferences } from "./references.ts";
import { type Item, toItems } from "./stance.ts";
import { asksPrice, clauseAround, type Stance, type Statement, takes } from "./statements.ts";

export interface Mail {
  readonly subject: ReadonlyArray<Statement>;
  readonly body: ReadonlyArray<Statement>;
  /** A reply's subject was written for an earlier mail, so it says nothing of what this one asks. */
  readonly isReply: boolean;
}

/** What the mail does besides naming goods. */
export interface Situation {
  /** It chases, pays for, cancels or complains of an earlier order, which it may well restate. */
  readonly concernsOldOrder: boolean;
  readonly haggles: boolean;
  readonly agrees: boolean;
  readonly asksRange: boolean;
}

const ORDER_SUBJECT = phrases`
  (?:re)?order|restock(?:ing)?|replenishment|po|purchase|top up|refill|please|stock request
`;
const ENQUIRY_SUBJECT = phrases`quote|quotation|rfq|pricing|prices?|[ie]nquiry|estimate|question|planning|draft`;
/** Arrangements that only a real order needs. */
const FULFILMENT = phrases`
  (?:ship|deliver|send|bill|charge)(?: \w+){0,2} to|(?:delivery|shipping|usual|same) (?:address|place|door)
  (?:bill|invoice|charge) (?:me|my|the|account|acct|it)|(?:on|to) my (?:account|tab)|send (?:me )?(?:the|an) invoice
  (?:next|\w+day's|tomorrow's) (?:van|truck|run|delivery)|and (?:ship|deliver|dispatch)|(?:ship|deliver) (?:it|them|these|asap)
`;
const REQUEST = phrases`please|(?:can|could|would|will) you|let's|i (?:will|would like)|for me|this time`;
const ADDITION = phrases`also|too|as well|plus|^and|on top|in addition|additionally|along with|finally|lastly|side`;
/** A sentence with one of these describes goods, where one without merely lists them. */
const DESCRIBES = phrases`is|are|has|have|had|was|were|would|could|should|can|not|no|seems?|means|makes|fits?`;
const FRESH_ORDER = phrases`
  (?:new|next|fresh|another|additional|second|separate|corrected|revised|replacement) (?:\w+ )?order|instead
  to (?:order|buy|purchase|place|add)|reorder|separately|also|in its place|meantime|meanwhile|week's order
`;
const OWED_GOODS = phrases`
  (?:the|those|these|my) N ITEM|still (?:need|want)|missing|remaining|outstanding|the (?:correct|right|other)
  replacements?(?! order)|(?:no|without) (?:extra )?(?:charge|cost)|free of charge|owed?|to (?:replace|make up)
`;
const RESTATES_QUOTE = phrases`(?:quote|quotation|offer)(?: REF)? (?:of|for|on)|you (?:quoted|offered)`;
/** Said as readily of a late order as of a new one. */
const URGES = phrases`(?:need|want) (?:these|them|it|those|the goods|the items)`;
const EXAMPLES = phrases`such as|like(?= ITEM)|e \. g|for example|etc|including|and the like|or similar|and so on`;
const POINTS_AT_GOODS = phrases`these|those|them|following|above|below|each`;
const CONTINGENT = phrases`^(?:if|otherwise|should|unless|above|at anything)|otherwise|if (?:not|it|they|you)`;

export function settle(mail: Mail, situation: Situation): Item[] {
  const named = namedItems(mail);
  const vetoes = findVetoes(mail, named);
  const items = named.map((item) => withStance(item, checked(item, mail, situation)));
  const ordered = items.filter(({ stance }) => stance === "order");
  const settled = ordered.length > 0 ? joinOrder(items, ordered) : followMail(items, mail, situation);
  const isWithheld = vetoes.length > 0 || isOnlyPricing(mail, items);
  if (!isWithheld) return settled;
  const instead = mail.body.some(asksPrice) || anyHas(vetoes, ENQUIRY_SUBJECT) ? "quote" : "later";
  return settled.map((item) => (item.stance === "order" ? withStance(item, instead) : item));
}

/** The sentences that withhold commitment from the whole mail. */
export function findVetoes(mail: Mail, items: ReadonlyArray<Item>): Statement[] {
  const paragraphsWith = (test: (stance: Stance | undefined) => boolean): Set<number> =>
    new Set(items.filter(({ stance }) => test(stance)).map(({ source }) => source.paragraph));
  const ordering = paragraphsWith((stance) => stance === "order");
  const asking = paragraphsWith(
    (stance) => stance === "quote" || stance === "later" || stance === "interest",
  );
  const refusing = paragraphsWith((stance) => stance === "refuse");
  // "Those two are not an order", in a paragraph of its own goods, leaves an order elsewhere standing.
  const isLocal = ({ paragraph, skeleton }: Statement): boolean =>
    ordering.size > 0 &&
    !ordering.has(paragraph) &&
    (asking.has(paragraph) || (skeleton.endsWith(":") && refusing.has(paragraph)));
  return ownStatements(mail).filter(
    (each) =>
      has(each.skeleton, VETO) &&
      !has(each.skeleton, CONDITION) &&
      !has(each.skeleton, CONTINGENT) &&
      !isLocal(each),
  );
}

export function ownStatements({ subject, body, isReply }: Mail): ReadonlyArray<Statement> {
  return isReply ? body : [...subject, ...body];
}

function namedItems(mail: Mail): Item[] {
  const inBody = toItems(mail.body);
  if (inBody.length > 0) return withReferences(inBody, mail.body);
  // The subject of a reply still says which goods "it" means.
  const inSubject = toItems(mail.subject).map((item) => (mail.isReply ? withStance(item, "report") : item));
  return withReferences(inSubject, [...mail.subject, ...mail.body]);
}

function withStance(item: Item, stance: Stance | undefined): Item {
  return stance === item.stance ? item : { ...item, stance };
}

/** Perhaps ordered: this makes the order `unclear`, and the seller asks. */
function inDoubt(item: Item): Item {
  return { ...item, stance: "order", goods: { ...item.goods, isOpen: true } };
}

function describes({ sentence, goods }: Item): boolean {
  const at = sentence.offsets[goods.at] ?? 0;
  const { start, end } = clauseAround(sentence.skeleton, at, at);
  return has(sentence.skeleton.slice(start, end), DESCRIBES);
}

/** The item's own stance, unless the rest of the mail shows it to be something else. */
function checked(item: Item, mail: Mail, situation: Situation): Stance | undefined {
  const { stance, source, sentence, goods } = item;
  if (stance === "order" && situation.concernsOldOrder) {
    const isAskedFor = has(source.skeleton, ORDER) && source === sentence;
    const isNew = isAskedFor || has(source.skeleton, FRESH_ORDER);
    return isNew && !has(source.skeleton, OWED_GOODS) ? "order" : "report";
  }
  if (goods.counts.length > 0 || !situation.asksRange) return stance;
  // A first enquiry names brands to show what kind of thing it is after.
  const isExample = has(sentence.skeleton, EXAMPLES) || has(source.skeleton, EXAMPLES);
  if (isExample || stance === "order") return "report";
  const isPriced = mail.body.some((each) => asksPrice(each) && has(each.skeleton, POINTS_AT_GOODS));
  return (stance === "interest" || stance === undefined) && !isPriced ? "report" : stance;
}

/** Counted goods with no stance of their own belong to the order if they carry on from it. */
function joinOrder(items: ReadonlyArray<Item>, ordered: ReadonlyArray<Item>): Item[] {
  const products = new Set(ordered.flatMap(({ goods }) => goods.mention.candidates));
  let previous: Item | undefined;
  return items.map((item) => {
    const { goods, source, stance } = item;
    const isKnown = goods.mention.sort === "listed" || item.sentence.isRow;
    const isNew = isKnown && !goods.mention.candidates.some((product) => products.has(product));
    let settled = item;
    if (stance === undefined && goods.counts.length > 0 && isNew) {
      const isBareList = !describes(item) && !item.sentence.isRow;
      const followsOrder = previous?.stance === "order" || takes(item.sentence, "order");
      const carriesOn = followsOrder && (isBareList || has(source.skeleton, ADDITION));
      if (carriesOn || has(source.skeleton, REQUEST)) settled = withStance(item, "order");
      // A list that nothing explains may be the other half of the order.
      else if (item.sentence.isRow) settled = inDoubt(item);
    } else if (stance === undefined && goods.counts.length > 0 && has(source.skeleton, SECOND_THOUGHTS)) {
      settled = withStance(item, isKnown && previous ? "revise" : undefined);
    }
    if (goods.counts.length > 0) previous = settled;
    return settled;
  });
}

/** With no goods plainly ordered, those that lack a stance take the one of the mail's other sentences. */
function followMail(items: ReadonlyArray<Item>, mail: Mail, situation: Situation): Item[] {
  if (situation.concernsOldOrder)
    return items.map((item) =>
      item.stance === undefined && isPlainRequest(item.sentence) ? withStance(item, "order") : item,
    );
  const { body } = mail;
  const subject = mail.isReply ? [] : mail.subject;
  const commits =
    situation.agrees ||
    body.some((each) => each.goods.length === 0 && takes(each, "order") && !has(each.skeleton, URGES));
  const isHeadedAsEnquiry = anyHas(subject, ENQUIRY_SUBJECT) && (body.some(asksPrice) || anyHas(body, /\?/));
  const asksQuote = isHeadedAsEnquiry || [...subject, ...body].some((each) => takes(each, "quote"));
  const hasOrderSubject = anyHas(subject, ORDER_SUBJECT) && !anyHas(subject, ENQUIRY_SUBJECT);
  const arranges = hasOrderSubject || anyHas(body, FULFILMENT);
  const reports = subject.some((each) => takes(each, "report"));
  const asks = body.some(asksPrice) || asksQuote;

  return items.map((item): Item => {
    const { goods, sentence, source, stance } = item;
    const isCounted = goods.counts.length > 0;
    if (situation.haggles) {
      const isOffer = commits && isCounted && (stance === "haggle" || stance === undefined);
      return isOffer ? { ...item, stance: "order", isOffer } : item;
    }
    if (stance === "interest") return withStance(item, isCounted && commits && !asks ? "order" : "quote");
    if (stance === "later" && asksQuote) return withStance(item, "quote");
    if (stance === "revise" && isCounted && commits) return withStance(item, "order");
    const isAgreedLine = situation.agrees && isCounted && has(source.skeleton, RESTATES_QUOTE);
    if (stance === "report" && isAgreedLine) return withStance(item, "order");
    if (stance !== undefined || (goods.mention.sort === "stranger" && !sentence.isRow)) return item;
    if (!isCounted && !sentence.isRow) return asksQuote && !commits ? withStance(item, "quote") : item;
    if (commits) return withStance(item, "order");
    if (asksQuote) return withStance(item, "quote");
    const isRequested = isCounted && has(source.skeleton, REQUEST);
    const isListed = sentence.isRow || !describes(item);
    if ((arranges && (isListed || isRequested)) || (isRequested && isPlainRequest(source)))
      return withStance(item, "order");
    if (asks) return withStance(item, "quote");
    const mayBeOrder =
      isCounted &&
      ((sentence.isRow && !reports) || (isListed && anyHas(body, ASKS)) || isRequested || arranges);
    return mayBeOrder ? inDoubt(item) : item;
  });
}

/** "48 Twix, please" can only be an order, whereas "please ... 48 Twix" depends on a verb that is not known. */
function isPlainRequest({ skeleton }: Statement): boolean {
  return /(?:ITEM|N \w+)(?: [^ ]+){0,4} please\b(?! [a-z]{3})/.test(skeleton);
}

/** Under a subject such as "Quote request", "I need 48 Twix. What is your price?" is not yet an order. */
function isOnlyPricing({ subject, body, isReply }: Mail, items: ReadonlyArray<Item>): boolean {
  const wantsQuote = body.some((each) => each.goods.length === 0 && takes(each, "quote"));
  if (!wantsQuote || items.some(({ stance }) => stance === "quote")) return false;
  const own = isReply ? [] : subject;
  if (anyHas(own, ORDER_SUBJECT) && !anyHas(own, ENQUIRY_SUBJECT)) return false;
  const isOnlyNeed = items.every(
    ({ stance, source }) => stance !== "order" || /\bneed\b/.test(source.skeleton),
  );
  return anyHas(own, ENQUIRY_SUBJECT) || (isOnlyNeed && !anyHas(body, FULFILMENT));
}
