/** Cuts a mail into sentences, and ties each row of a list to the sentence that introduces it. */

import type { Mention } from "../product-names/index.ts";
import type { MailText, NamedDay } from "./acts.ts";
import { takeDays } from "./dates.ts";
import { type Goods, goodsIn } from "./goods.ts";
import { ownText } from "./text.ts";
import { plain, type Token, tokensOf } from "./tokens.ts";

export interface Sentence extends Goods {
  /** This is the sentence as it was written. */
  readonly original: string;
  /**
   * This is the sentence in lower case, with placeholders for products, addresses, days and orders' numbers.
   * Cues are matched
   * against this.
   */
  readonly text: string;
  /** For a row of a list, the sentence that introduces the list. */
  readonly leadIn: Sentence | undefined;
  readonly days: ReadonlyArray<NamedDay>;
  /** These are the numbers of the orders that the sentence names, as in `PO-1001`. */
  readonly orders: ReadonlyArray<string>;
  /** Every sum of money, in cents. */
  readonly amounts: ReadonlyArray<number>;
}

/** What stands in a sentence in place of an order's number. */
export const AN_ORDER = "someorder";

const ORDER_NUMBER =
  /\b(?:po|so|inv|order|invoice)(?: (?:no\.?|number))?(?:[ #-]{1,2}(?:po-?)?|(?<=po))(\d{4,6})\b(?! x\b)/g;
/**
 * These hold numbers that count nothing: mail and street addresses, accounts, telephones, times of day and
 * counts that are taken back.
 */
const DETAILS = [
  /[\w.+-]{1,64}@[\w.-]+/g,
  /\b\d+ (?:[a-z]+ ){1,3}(?:st|street|ave|avenue|rd|road|blvd)\b\.?/g,
  /\b[a-z]{1,30}(?:gatan|vagen) \d+/g,
  /\b(?:account|acct)\b[a-z .:#]{0,12}\d[\d-]{3,}/g,
  /\b(?:rather than|instead of) \d+\b(?= ?(?:[,.;]|$))/g,
  /\b(?:suite|building|unit) \d+\b(?=,)|\b[a-z]{2} \d{5}\b|\b\d{3,4}-\d{4}\b|\b\d\d?:\d\d\b/g,
];
/** These asides are dropped, since they never change what is ordered. */
const ASIDES =
  /\(not (?:on )?(?:tomorrow|[a-z]+day)(?:, [a-z' ]{1,40})?\)|\b(?:if (?:at all )?possible|at the prices? you (?:quoted|agreed)|in full|replacing (?:the|your) draft|more(?= deliveries))\b/g;
const BULLET = /^\s*(?:[-*+]\s+|\d{1,2}[.)]\s+|\|)/;
/** A full stop, or the joint before a second request: "Cancel PO-1001 and send…". */
const SENTENCE_END =
  /(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|St|No|oz|fl|approx|P\.S)\.)\s+|;\s+|, (?:as|since) (?=\S+ (?:charges|quote[sd]|sells|asks))|,? (?:and|but|so|then) (?=(?:please|then|make it|add|drop|keep|can you|could you|send|ship|issue|place|cancel|refund|replace|order|reorder|I(?:'d| would) (?:like|appreciate)|I can pay)\b)/i;
/** The joint in "30 buns on Thursday and 40 rolls on Friday". */
const NEXT_DELIVERY =
  /(?<=\b(?:on|for) (?:[a-z]+day|day \d{1,5})|tomorrow)(?:,|,? and) (?=\d+ )|,? and (?=(?:on|for) [a-z]+day\b)/i;

export function sentencesOf(mail: MailText, find: (tokens: Token[]) => Mention[]): [Sentence, ...Sentence[]] {
  const [heading = "", ...lines] = ownText(mail)
    .replace(/~~.*?~~|\*\*|__|[`"{}[\]]|\(?\bcase of \d+\)/g, "")
    // A quantity or a price on a line of its own belongs to the product above it.
    .replace(/(?:\n[ *-]{0,8}|, )(?=(?:quantity|qty|(?:unit )?price):)/gi, " | ")
    .split("\n");
  const subject = sentenceOf(heading, find);
  const sentences: [Sentence, ...Sentence[]] = [subject];
  let leadIn = subject;
  for (const line of lines.filter((each) => /[\p{L}\d]/u.test(each))) {
    for (const [at, part] of line
      .replace(BULLET, "")
      .trim()
      .split(SENTENCE_END)
      .flatMap((each) => each.split(NEXT_DELIVERY))
      .entries()) {
      const sentence = sentenceOf(part, find);
      const hasGoods = sentence.items.some(({ units }) => at === 0 || units !== undefined);
      const isRow = hasGoods && ((at === 0 && BULLET.test(line)) || !hasVerb(sentence));
      sentences.push(isRow ? { ...sentence, leadIn } : sentence);
      if (!isRow && !isHeading(sentence, line, leadIn)) leadIn = sentence;
    }
  }
  return sentences;
}

function hasVerb({ text }: Sentence): boolean {
  return /\b(?:i|we|you|please|send|ship|is|are|was|were|has|have|make|add|drop|sold|sells|charges|quote[sd]|could|can you|would)\b/.test(
    text,
  );
}

/** A greeting, a table's header or a title such as "Drinks:" leaves a list with the lead-in that it had. */
function isHeading({ text }: Sentence, line: string, leadIn: Sentence): boolean {
  const isTitle =
    /^(?:for )?(?:drinks|beverages|snacks|candy|small|large|items|products)\b[a-z ]{0,14}:?$/.test(text);
  const isHeader = line.includes("|") && !/\bcases?\b/.test(text);
  return isHeader || (isTitle && leadIn.text !== "") || /^(?:hi|hello|hey|dear|hej)\b[^.:]{0,40}$/.test(text);
}

function sentenceOf(original: string, find: (tokens: Token[]) => Mention[]): Sentence {
  const words = plain(original).replace("top-up", "order").replace(ASIDES, "");
  const bare = DETAILS.reduce((text, detail) => text.replace(detail, " ,"), words);
  const orders = [...bare.matchAll(ORDER_NUMBER)].map(([, number]) => `PO-${number}`);
  const { text, days } = takeDays(bare.replace(ORDER_NUMBER, AN_ORDER));
  const tokens = tokensOf(text);
  const amounts = tokens.flatMap((token) => (token.kind === "money" ? token.value : []));
  const goods = goodsIn(tokens, find(tokens));
  // The "weekly" of a weekly planner is no cue.
  const names = new Set(
    goods.items.flatMap(({ candidates, words: name }) => (candidates.length > 0 ? name.split(" ") : [])),
  );
  const unnamed = text.replace(/\p{L}{4,}/gu, (word) => (names.has(word) ? "goods" : word));
  return { original, text: unnamed, leadIn: undefined, days, orders, amounts, ...goods };
}
