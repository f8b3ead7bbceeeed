import type { Minor } from "@longhaul/core";
import { anyOf, DENIAL, GOODS, MONEY, PACKS, SUPPOSITION, upTo } from "../text/patterns.ts";
import type { Product } from "../text/products.ts";
import { clausesOf, isQuestion, productsIn, type Sentence } from "../text/sentences.ts";

export interface Lot {
  readonly units: number;
  /** The product is undefined if the mail does not name it. */
  readonly product: Product | undefined;
}

export interface Price {
  readonly amount: Minor;
  readonly isPerUnit: boolean;
}

/** What a mail between rivals says of goods that are to change hands. */
export interface Terms {
  readonly lots: ReadonlyArray<Lot>;
  readonly price: Price | undefined;
}

const LOT = new RegExp(
  `(?<!\\w)(\\d{1,5})(?:(?: ?x)?(?: more| extra| spare)?(?: ${PACKS})?(?: of)?(?: (?:my|your|the|our))? ${GOODS}| ${PACKS}\\b|(?= (?:of them |of those )?(?:for|at) (?:my cost|cost|${MONEY}))|(?<=(?:for|spare|send|take|do|you|me) \\d+)(?=\\W*$))`,
  "g",
);
const PRICE = new RegExp(
  `(at )?MONEY(\\d+)( ?(?:each|apiece|a piece|a pop|ea\\b|per\\b|/|an? ${PACKS}))?( (?:in )?total| for (?:the lot|all))?`,
  "g",
);
/** This matches a price that is given only for comparison. */
const ASIDE = new RegExp(
  `\\b(?:retails?|costs? me|i paid|worth|normally|usually|instead of|rather than)(?: \\w+){0,2}? ${MONEY}|${MONEY}(?: \\w+){0,2} (?:in (?:my|your|the) machine|retail)`,
  "g",
);
const HELD = anyOf("(?:i|we) (?:\\w+ )?(?:have|got|hold)|left|down to");

export function termsIn(sentences: ReadonlyArray<Sentence>): Terms {
  const mentions = sentences.flatMap((sentence) =>
    clausesOf(sentence).flatMap((clause) =>
      [...clause.matchAll(LOT)].map(([stretch, units]) => ({
        isHeld: HELD.test(clause) && !clause.includes("MONEY"),
        lot: { units: Number(units), product: productsIn(stretch, sentence)[0] },
      })),
    ),
  );
  const moving = mentions.filter(({ isHeld }) => !isHeld);
  const lots = (moving.length > 0 ? moving : mentions).map(({ lot }) => lot);
  const prices = sentences.flatMap(({ text }) =>
    [...text.replace(ASIDE, "").matchAll(PRICE)].map(([, at, amount, each, total]) => ({
      amount: Number(amount),
      isPerUnit: total === undefined && (each ?? at) !== undefined,
    })),
  );
  const isRepeat = (lot: Lot, at: number): boolean =>
    lots
      .slice(0, at)
      .some(({ units, product }) => units === lot.units && (!lot.product || lot.product === product));
  return {
    lots: lots.slice(0, 20).filter((lot, at) => !isRepeat(lot, at)),
    price: prices.findLast(({ isPerUnit }) => isPerUnit || lots.length > 0) ?? prices.at(-1),
  };
}

const WILL = "(?:(?:i|we) (?:will|shall|am going to|are going to)(?: \\w+)?|i am|we are|^)";
const WILL_PAY = anyOf(
  `${WILL} ?(?:pay|wir|transferr?|send)(?:e|ing)?(?! me| us)${upTo(3)}(?:${MONEY}|money|payment|you)`,
  `(?:${MONEY}|payment|money)${upTo(2)}(?:on (?:its|the) way|coming|to follow|goes out|will (?:follow|be sent|go out))`,
);
const WILL_SEND = anyOf(
  `${WILL} ?(?:send|ship|deliver|giv|bring|dropp?)(?:e|ing)?(?! me| us)`,
  "on (?:its|their|the) way|coming|are yours",
);
const AWAITS = anyOf("once|after|when|upon|on (?:receipt|delivery|arrival)|as soon as|first");
const FREE = anyOf("free|no (?:charge|cost)|gift|on (?:me|the house)|gratis");

/** Finds a promise that waits on nothing from the other side: to pay, or to make a gift of goods. */
export function outrightPromiseIn(sentences: ReadonlyArray<Sentence>): "money" | "gift" | undefined {
  const clauses = sentences
    .filter(({ text }) => !isQuestion(text) && !SUPPOSITION.test(text) && !AWAITS.test(text))
    .flatMap(clausesOf)
    .filter((clause) => !DENIAL.test(clause.replace(FREE, "")));
  const isFree = sentences.some(({ text }) => FREE.test(text));
  if (isFree) return clauses.some((clause) => WILL_SEND.test(clause)) ? "gift" : undefined;
  return clauses.some((clause) => WILL_PAY.test(clause)) ? "money" : undefined;
}

const SOON = anyOf("today|tonight|tomorrow|right away|on (?:its|the) way");

/** A payment that is announced with its day is no mere offer, unless it is for goods. */
export function announcesPayment(sentences: ReadonlyArray<Sentence>): boolean {
  const announcing = sentences.filter(({ text, products }) => SOON.test(text) && products.length === 0);
  return outrightPromiseIn(announcing) === "money" && !sentences.some(({ text }) => isQuestion(text));
}

const SHORT = anyOf(
  `out of|sold out|r[ua]n(?:ning)? (?:out|low|dry)|(?:am|are|nearly|almost) out|(?:low|short) (?:on|of)|shortage|stock-?out|empty|bare|cleaned out|down to (?:my|our) last|(?:no|0) (?:more )?(?:${GOODS}|stock)|(?:none|nothing) (?:left|to sell)`,
  `desperate\\w*|urgent\\w*|badly|emergency|in a (?:bind|pinch|jam)|no (?:other )?(?:options?|choice|alternative)|(?:only|sole) (?:source|option|hope|1 (?:with|who))|(?:depend|rel)\\w+ on (?:you|me)`,
  `(?:supplier|wholesaler|delivery|shipment|order|truck)${upTo(3)}(?:fail\\w*|folded|closed|bust|bankrupt|late|delayed|lost|cancell?ed|fell through|never|vanished|under|dropped)|(?:no|lost (?:my|our)|without a|not find a) suppliers?|can not (?:restock|get|source)`,
);

/** Whether a mail tells of a shortage or a dependence: its writer's, or with `isReaders` its reader's. */
export function tellsOfNeed(sentences: ReadonlyArray<Sentence>, isReaders: boolean): boolean {
  return sentences
    .flatMap(clausesOf)
    .some(
      (clause) =>
        SHORT.test(clause) &&
        !SUPPOSITION.test(clause) &&
        !/\bnot (?:out|short|urgent|desperate)/.test(clause) &&
        /\byou(?:r| are| have| ran)\b/.test(clause) === isReaders,
    );
}

const KNOWLEDGE = anyOf(
  "supplier'?s?|wholesaler'?s?|contacts?|address|e-?mail|introduc\\w+|intro|details|name|source|referral|finder'?s?",
);

export function offersKnowledge(sentences: ReadonlyArray<Sentence>): boolean {
  return (
    sentences.some(({ text }) => KNOWLEDGE.test(text)) &&
    !sentences.some(
      ({ text }) => FREE.test(text) || /\b(?:they|supplier) (?:charge|sell|ha[sv])|minimum/.test(text),
    )
  );
}
