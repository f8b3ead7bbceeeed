/**
 * Reads a buyer's mail by rules, with no model. To read the code, follow a mail through it:
 *
 *   text.ts                drops quoted mail
 *   sentences.ts           cuts the rest into sentences and lists, with dates.ts and tokens.ts
 *   goods.ts               finds each sentence's counts and prices, and its products with ../product-names
 *   cues.ts                holds the wordings that say what a sentence is for
 *   purchase.ts            decides between an order and a draft
 *   haggle.ts              reads a request for lower prices
 *
 * This file adds the other acts. Wherever the rules are unsure, the reading commits the buyer to nothing.
 */
import { headOf, sum } from "@longhaul/core";
import { SUPPLIER_TOPICS, topicsIn } from "../mail/topics.ts";
import { productFinder } from "../product-names/index.ts";
import type { Act, CatalogueEntry, MailText, Reading } from "./acts.ts";
import * as cue from "./cues.ts";
import { A_DAY } from "./dates.ts";
import { haggleIn, isHaggling } from "./haggle.ts";
import { hasOnlyOrderingWords, itemsOf, productOf, purchaseIn, says, useOf } from "./purchase.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";

type Sentences = ReadonlyArray<Sentence>;

/** Sentences and goods are compared in pairs, so a limit keeps reading quick. No real mail comes near it. */
const MOST_SENTENCES_OR_GOODS = 300;
const MOST_PASSED_OVER = 3;
const AUTOMATIC = /^(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office|undeliverable)/i;

export function createRuleReader(catalogue: ReadonlyArray<CatalogueEntry>): (mail: MailText) => Reading {
  const find = productFinder(catalogue);
  return (mail) => {
    if (AUTOMATIC.test(mail.subject)) return { acts: [], arguments: [] };
    const [subject, ...written] = sentencesOf(mail, find);
    const goods = sum(written, ({ items }) => items.length);
    if (Math.max(written.length, goods) > MOST_SENTENCES_OR_GOODS)
      return { acts: [{ type: "unclear" }], arguments: [] };
    const body = withEarlierGoods(written);
    const reading = read(body, subject);
    // Where the body asks for nothing the subject is read too, unless it belongs to an earlier mail.
    const isSilent = reading.acts.length === 0 && !/^(?:re|fwd?):/.test(subject.text);
    const saysMore = subject.items.length > 0 || !cue.ORDER.test(subject.text);
    return isSilent && saysMore ? read([subject, ...body], subject) : reading;
  };
}

/** In "The earbuds sold well. Please send 24 more." the count is of the one product that the mail has named. */
function withEarlierGoods(all: Sentences): Sentences {
  const [first, ...others] = all
    .flatMap(({ items }) => items)
    .filter(({ candidates }) => candidates.length > 0);
  if (!first || others.some((item) => productOf(item) !== productOf(first))) return all;
  return all.map((sentence) => {
    const [item, second] = sentence.items;
    const isMore = item?.candidates.length === 0 && /^(?:more|of them|of those)$/.test(item.words) && !second;
    return isMore
      ? { ...sentence, items: [{ ...first, units: item.units, price: item.price, isPlain: true }] }
      : sentence;
  });
}

function read(all: Sentences, subject: Sentence): Reading {
  const has = (wording: RegExp): boolean => all.some(({ text }) => wording.test(text));
  const cancelling = all.filter(
    (each) =>
      cue.CANCEL.test(each.text) &&
      !/\b(?:draft|quote)\b/.test(each.text) &&
      isFirm(each) &&
      each.items.length === 0,
  );
  const { doubt, ...delivery } = deliveryIn(all, subject);
  const hasDoubt = (has(/\binstead\b/) && cancelling.length === 0) || castsDoubt(subject, all);
  // Several days are no doubt if each has its own goods.
  const byDay = purchaseIn(all, hasDoubt);
  const isUnsure = doubt !== undefined && !byDay.deliveries?.length;
  const { act: bought, items, sentences, ...purchase } = isUnsure ? purchaseIn(all, true) : byDay;
  const { act: haggle, ...haggling } = haggleIn(all, items) ?? { arguments: [] };
  const others = all.filter((each) => !sentences.includes(each));

  const named = all.flatMap((each) => each.items).flatMap(({ candidates }) => candidates.map(({ id }) => id));
  const isYes = !haggle && cancelling.length === 0 && saysYes(all, purchase.repeats?.isOfDraft === true);
  const accepts = isYes && !bought && named.length === 0;
  const topics = all.flatMap(({ text }) => topicsIn(SUPPLIER_TOPICS, text));
  const claims = all.some(isClaim) && !topics.includes("undercharge");
  const quote = quoteIn(others);
  const wantsList = !claims && all.some((each) => asksForList(each, each === subject, others.includes(each)));
  const acts: Array<Act | false | undefined> = [
    cancelling.length > 0 && { type: "cancel" },
    claims && { type: "claim" },
    has(cue.STATUS) && !claims && { type: "status" },
    bought,
    haggle,
    accepts && { type: "accept" },
    quote,
    (wantsList || (!quote && !bought && !haggle && has(cue.QUOTE))) && { type: "catalogue" },
  ];
  const found = acts.filter((act) => act !== false && act !== undefined);
  const wantsGoods = all.some((each) => cue.ORDER.test(each.text) && /\border\b|\d/.test(each.text));

  return withoutEmptyLists({
    acts: found.length === 0 && wantsGoods ? [{ type: "unclear" }] : found,
    ...haggling,
    ...purchase,
    ...delivery,
    confirms: isYes && bought?.type !== "order" ? [...new Set(named)] : [],
    cancels: cancelling.flatMap(({ orders }) => orders),
    amounts: claims || accepts ? others.flatMap(({ amounts }) => amounts) : [],
    ...(claims && { claimed: claimIn(others, subject) }),
    ...(isUnsure && { hasUnclearDay: true }),
    ...(has(cue.REPLACEMENT) && { replacesOrder: true }),
    topics: [...new Set(topics)],
    passedOver: others
      .filter((each) => cue.REQUEST.test(each.text) && !isUnderstood(each))
      .slice(0, MOST_PASSED_OVER)
      .map(({ original }) => headOf(original, 200)),
  });
}

function isFirm({ text }: Sentence): boolean {
  return ![cue.CONDITION, cue.NEGATION, cue.LATER, /^(?:should|shall|can) (?:i|we)\b/].some((hedge) =>
    hedge.test(text),
  );
}

/** Thanks for a refund, a threat of one and an offer to return goods are no claims. */
function isClaim({ text, amounts }: Sentence): boolean {
  const isAside = /\bthank/.test(text) || (/^if\b/.test(text) && amounts.length === 0);
  return cue.CLAIM.test(text) && !isAside && !topicsIn(SUPPLIER_TOPICS, text).includes("returns");
}

/** Whether the mail agrees to what it was offered, with no reservation but the changes that it spells out. */
function saysYes(all: Sentences, isAmended: boolean): boolean {
  const changes = [cue.SECOND_THOUGHT, /\b(?:but|except|minus|plus|only)\b/];
  const reservations = [cue.PROVISO, cue.STATUS, cue.CONDITION, ...(isAmended ? [] : changes)];
  const isUnread = ({ text, looseCounts, items }: Sentence): boolean =>
    (looseCounts.length > 0 && !/\bthe \d/.test(text)) ||
    items.some((item) => isAmended && item.units !== undefined && productOf(item) === null);
  return (
    all.some((each) => cue.ACCEPT.test(each.text) && isFirm(each) && !each.text.includes("?")) &&
    !all.some((each) => isUnread(each) || says(each, ...reservations))
  );
}

/** Whether the subject says that the mail is not a new order, or has counts of its own to set against the body's. */
function castsDoubt(subject: Sentence, all: Sentences): boolean {
  const isTakenBack = [cue.PROVISO, cue.SECOND_THOUGHT, cue.QUOTE, cue.STATUS].some((wording) =>
    wording.test(subject.text),
  );
  return !all.includes(subject) && (isTakenBack || subject.items.some(({ units }) => units !== undefined));
}

/** A product that the words do not single out is priced in each of its kinds. */
function quoteIn(all: Sentences): Act | undefined {
  const items = all
    .filter((each) => useOf(each) === "quote")
    .flatMap((each) => (says(each, cue.QUOTE) ? each.items : itemsOf(each)))
    .flatMap(({ candidates, units = null }) =>
      candidates.map(({ id }) => ({ product: id, units: candidates.length === 1 ? units : null })),
    );
  return items.length === 0 ? undefined : { type: "quote", items };
}

/** "Thanks for your price list" and "Can you lower your prices?" ask for none. */
function asksForList(sentence: Sentence, isSubject: boolean, isAboutNoOrder: boolean): boolean {
  const { text, leadIn } = sentence;
  if (!cue.CATALOGUE.test(text) || /\bthank/.test(text)) return false;
  if ((isHaggling(sentence) || !isAboutNoOrder) && !/list|catalog/.test(text)) return false;
  const asks =
    cue.REQUEST.test(text) || /\b(?:send|share|need|like|looking for|interested in|request\w*)\b/.test(text);
  return asks || isSubject || leadIn !== undefined || text.split(" ").length <= 4;
}

/** A request with one of these wordings gets its answer from an act. */
const ANSWERED = [
  cue.QUOTE,
  cue.CATALOGUE,
  cue.HAGGLE,
  cue.ACCEPT,
  cue.CANCEL,
  cue.STATUS,
  cue.CLAIM,
  cue.FIRM,
  cue.AMENDMENT,
  cue.DELIVERY_DAY,
  cue.COURTESY,
];

function isUnderstood(sentence: Sentence): boolean {
  const { text } = sentence;
  const onlyIntroduces =
    says(sentence, cue.ORDER, /\bplease\b/) && hasOnlyOrderingWords(sentence) && !text.endsWith("?");
  return onlyIntroduces || says(sentence, ...ANSWERED) || topicsIn(SUPPLIER_TOPICS, text).length > 0;
}

/** The day that the buyer wants the goods on. There is doubt of two days, or of one that is ruled out or named in passing. */
function deliveryIn(
  all: Sentences,
  subject: Sentence,
): Pick<Reading, "deliverOn" | "deliverBy"> & { doubt?: true } {
  const isComing = ({ text, days }: Sentence): boolean =>
    days.length > 0 &&
    !/\b(?:was|were|paid|arrived|came|ordered|asked|agreed|due|pay|refund|will place)\b/.test(text);
  const isPlain = (each: Sentence): boolean =>
    cue.DELIVERY_DAY.test(each.text) ||
    new RegExp(`^(?:hello, |hi, )?(?:for |on |by )?${A_DAY}`).test(each.text) ||
    (itemsOf(each).length > 0 && says(each, cue.ORDER));
  const coming = all.filter(isComing);
  const inBody = coming.filter(isPlain);
  const inSubject = isComing(subject) && isPlain(subject) && !subject.text.startsWith("re:");
  const dated = inBody.length === 0 && inSubject ? [subject] : inBody;
  const days = dated.flatMap((each) => each.days);
  const [day] = days;
  if (!day) return coming.some(({ text }) => cue.DELIVERY.test(text)) ? { doubt: true } : {};
  const hasSeveral = new Set(days.map((each) => JSON.stringify(each))).size > 1;
  if (hasSeveral || dated.some(({ text }) => /\b(?:after|not|don't|never|except)\b/.test(text)))
    return { doubt: true };
  return dated.some(({ text }) => cue.DEADLINE.test(text)) ? { deliverBy: day } : { deliverOn: day };
}

/** "Ordered 24 Twix and got 19" gives both counts for Twix, since the second has no product of its own. */
function claimIn(all: Sentences, subject: Sentence): NonNullable<Reading["claimed"]> {
  const counts = all.flatMap(({ items, looseCounts }) => {
    const known = items.filter(({ candidates }) => candidates.length > 0);
    const spare = [...looseCounts, ...items.flatMap((item) => (known.includes(item) ? [] : item.units))];
    return known.flatMap(({ candidates, units: own }) =>
      [own, ...(known.length === 1 ? spare.slice(0, 3) : [])].flatMap((units) =>
        units === undefined ? [] : candidates.map(({ id }) => ({ product: id, units })),
      ),
    );
  });
  // An order that is named in passing counts only if the complaint itself names none.
  const complaints = [...new Set(all.filter(isClaim).flatMap(({ orders }) => orders))];
  const [order, ...otherOrders] =
    complaints.length > 0 ? complaints : [...all, subject].flatMap(({ orders }) => orders).slice(0, 1);
  return { ...(order && { order }), ...(otherOrders.length > 0 && { otherOrders }), counts };
}

/** Readings are journaled, so they hold only what was found. */
function withoutEmptyLists({ acts, arguments: made, ...details }: Reading): Reading {
  const found = Object.entries(details).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return { acts, arguments: made, ...Object.fromEntries(found) };
}
