/** Decides what a mail buys. It is an order only if nothing in the mail is left unexplained, and otherwise a draft. */
import type { Act, Reading } from "./acts.ts";
import * as cue from "./cues.ts";
import type { Item } from "./goods.ts";
import type { Sentence } from "./sentences.ts";

/** What a sentence does with the goods that it counts. */
type Use = "order" | "draft" | "quote" | "none";

const OTHER_PURPOSES = [cue.STATUS, cue.CLAIM, cue.CANCEL];

/** A row of a list is read together with its lead-in. */
export function says(sentence: Sentence, wording: RegExp): boolean {
  return wording.test(sentence.text) || (sentence.leadIn !== undefined && wording.test(sentence.leadIn.text));
}

export function productOf({ candidates }: Item): string | null {
  return candidates.length === 1 ? (candidates[0]?.id ?? null) : null;
}

export function useOf(sentence: Sentence): Use {
  const has = (...wordings: RegExp[]): boolean => wordings.some((wording) => says(sentence, wording));
  if (has(cue.CANCEL, /\b(?:missing|replacements?)\b/)) return "none";
  if (has(cue.QUOTE, cue.NOT_AN_ORDER)) return "quote";
  if (has(cue.ORDER)) {
    const words = [...sentence.otherWords, ...(sentence.leadIn?.otherWords ?? [])];
    return words.every((word) => cue.ORDERING_WORDS.has(word)) && !has(cue.PAST) ? "order" : "draft";
  }
  if (has(cue.HAGGLE)) return "quote";
  return has(cue.PAST, cue.LATER, cue.NEGATION, cue.CLAIM, cue.STATUS, cue.RIVAL) ? "none" : "draft";
}

export interface Purchase extends Pick<Reading, "repeats" | "statedPrices" | "unknownGoods"> {
  readonly act: Act | undefined;
  readonly items: ReadonlyArray<Item>;
  /** The sentences that it was read from. */
  readonly sentences: ReadonlyArray<Sentence>;
}

/** `hasDoubt` is whether something else in the mail, such as two delivery days, keeps an order from being certain. */
export function purchaseIn(all: ReadonlyArray<Sentence>, hasDoubt: boolean): Purchase {
  const repeating = all.find((each) => cue.REPEAT.test(each.text) && !isAboutDetails(each));
  // In a mail with another purpose, counts that nothing asks for describe an earlier order or a supposed one.
  const hasOtherPurpose = all.some(({ text }) => OTHER_PURPOSES.some((wording) => wording.test(text)));
  const isAskedFor = (each: Sentence): boolean =>
    !hasOtherPurpose || says(each, cue.ORDER) || says(each, cue.NEED);
  const isBuying = (each: Sentence): boolean =>
    each === repeating ||
    (["order", "draft"].includes(useOf(each)) && isAskedFor(each) && itemsOf(each).length > 0);
  const sentences = all.filter(isBuying);
  const items = sentences.flatMap(itemsOf);
  const repeats = repeating && repeatOf(repeating, all, items);
  if (items.length === 0 && !repeats) return { act: undefined, items, sentences };

  const products = items.map(productOf);
  const isPlain = (each: Sentence): boolean =>
    (each === repeating ? repeats?.adds === true && isPlainRepeat(each) : useOf(each) === "order") &&
    each.looseCounts.length === 0 &&
    each.items.every((item) => item.isPlain);
  const start = all.indexOf(sentences[0] as Sentence);
  const isCertain =
    !hasDoubt &&
    sentences.every(isPlain) &&
    new Set(products).size === products.length &&
    !all.some(({ text }) => cue.DOUBT.test(text) || cue.STATUS.test(text)) &&
    !all.some((each, at) => !sentences.includes(each) && mayAlterOrder(each, products, at > start));

  const known = items.filter((item) => productOf(item) !== null);
  const lines = known.map((item) => ({ product: productOf(item), units: item.units as number }));
  const unknownGoods = sentences
    .flatMap((each) => (says(each, cue.ORDER) ? each.items : itemsOf(each)))
    .filter(
      (item) =>
        !known.some((each) => each.words === item.words) && !repeats?.without.includes(productOf(item) ?? ""),
    )
    .map(({ words, units, candidates }) => ({
      words,
      ...(units && { units }),
      couldBe: candidates.map(({ id }) => id),
    }));
  const statedPrices = known.flatMap((item) =>
    item.price === undefined ? [] : { product: productOf(item), unitPriceCents: item.price },
  );
  const act: Act =
    lines.length === 0 && !repeats
      ? { type: "unclear" }
      : { type: isCertain ? "order" : "draft", items: lines };
  return { act, items, sentences, statedPrices, unknownGoods, ...(repeats && { repeats }) };
}

/** The goods that a sentence counts. In "35 each of A and B" one count is for all. */
export function itemsOf(sentence: Sentence): Item[] {
  const { text, leadIn, items } = sentence;
  const shared = /\b(\d{1,5}) (\w+ )?(?:of )?(?:each|apiece)\b/.exec(
    `${leadIn?.text ?? ""} ${text}`.replace(/[$.]\d+/g, ""),
  );
  const isWanted = says(sentence, cue.ORDER) || says(sentence, cue.NEED);
  return items
    .filter(({ candidates }) => candidates.length > 0 || isWanted)
    .map((item) => {
      const size = shared?.[2]?.startsWith("case") ? (item.candidates[0]?.unitsPerCase ?? 1) : 1;
      return { ...item, units: item.units ?? size * Number(shared?.[1]) };
    })
    .filter(({ units }) => units > 0);
}

/** Whether a sentence outside the order may take back part of it, add to it, or be about an order that exists. */
function mayAlterOrder(sentence: Sentence, ordered: ReadonlyArray<string | null>, isAfter: boolean): boolean {
  const { text, items, looseCounts, leadIn, orders } = sentence;
  const has = (...wordings: RegExp[]): boolean => wordings.some((wording) => says(sentence, wording));
  const namesOrdered = items.some((item) => ordered.includes(productOf(item)));
  if (has(cue.HAGGLE, cue.RIVAL)) return items.length > 0 && has(cue.ORDER);
  if (cue.CANCEL.test(text)) return isAfter;
  if (has(cue.QUOTE)) return namesOrdered || items.length === 0;
  if (orders.length > 0) return !/\b(?:arrived|came|has|had|wrong)\b/.test(text);
  if (namesOrdered) return isAfter || !/\b(?:sold|sell\w*|low|out of)\b/.test(text);
  const hasCount = looseCounts.length > 0 || items.some(({ units }) => units !== undefined);
  if (isAfter && hasCount && !has(cue.PAST, cue.LATER)) return true;
  return (items.length > 0 || leadIn !== undefined || cue.CONDITION.test(text)) && has(cue.ORDER, cue.NEED);
}

/** "Address and account are the same as last time" repeats no order. */
function isAboutDetails({ text }: Sentence): boolean {
  return /\b(?:address|account|prices?|terms|details|payment|deliver to)\b/.test(
    text.slice(0, text.search(cue.REPEAT)),
  );
}

function isPlainRepeat({ text, otherWords }: Sentence): boolean {
  const isAsked = cue.ORDER.test(text) || /\bplease\b/.test(text);
  return isAsked && otherWords.every((word) => cue.ORDERING_WORDS.has(word)) && !/\busual\b/.test(text);
}

function repeatOf(
  sentence: Sentence,
  all: ReadonlyArray<Sentence>,
  items: ReadonlyArray<Item>,
): Reading["repeats"] {
  const words = all
    .slice(all.indexOf(sentence))
    .map(({ text }) => text)
    .join(" ");
  const changes = /\b(?:but|except|instead|without|minus|make|no|skip)\b/.test(words);
  const adds = !changes && (items.length === 0 || /\b(?:plus|add|also|extra|on top|as well)\b/.test(words));
  // "The same as last time: 24 Twix and 12 Pepsi" spells the whole order out.
  if (!adds && !changes) return undefined;
  const without = cue.NEGATION.test(sentence.text) || /\bminus\b/.test(sentence.text) ? sentence.items : [];
  const [order] = sentence.orders;
  return {
    ...(order && { order }),
    adds,
    without: without.flatMap((item) => (item.units === undefined ? (productOf(item) ?? []) : [])),
  };
}
