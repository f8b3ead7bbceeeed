/** Decides what a mail buys. It is an order only if nothing in the mail is left unexplained, and otherwise a draft. */
import type { Act, Reading } from "./acts.ts";
import * as cue from "./cues.ts";
import type { Item } from "./goods.ts";
import type { Sentence } from "./sentences.ts";

type Sentences = ReadonlyArray<Sentence>;

/** What a sentence does with the goods that it counts. */
type Use = "order" | "draft" | "quote" | "none";

/** A row of a list is read together with its lead-in. */
export function says({ text, leadIn }: Sentence, ...wordings: RegExp[]): boolean {
  return wordings.some(
    (wording) => wording.test(text) || (leadIn !== undefined && wording.test(leadIn.text)),
  );
}

export function productOf({ candidates }: Item): string | null {
  return candidates.length === 1 ? (candidates[0]?.id ?? null) : null;
}

export function hasOnlyOrderingWords({ otherWords, leadIn }: Sentence): boolean {
  return [...otherWords, ...(leadIn?.otherWords ?? [])].every((word) => cue.ORDERING_WORDS.has(word));
}

export function useOf(sentence: Sentence): Use {
  if (says(sentence, cue.CANCEL, /\b(?:missing|replacements?|take back|return)\b/)) return "none";
  if (says(sentence, cue.QUOTE, cue.NOT_AN_ORDER)) return "quote";
  if (says(sentence, cue.ORDER)) return hasOnlyOrderingWords(sentence) ? "order" : "draft";
  if (says(sentence, cue.HAGGLE)) return "quote";
  // A request that counts goods is never passed over, whatever else it says.
  if (/\bplease\b/.test(sentence.text) && !says(sentence, cue.NEGATION, cue.CLAIM)) return "draft";
  return says(sentence, cue.PAST, cue.LATER, cue.NEGATION, cue.CLAIM, cue.STATUS, cue.RIVAL)
    ? "none"
    : "draft";
}

export interface Purchase
  extends Pick<Reading, "repeats" | "statedPrices" | "unknownGoods" | "deliveries" | "isOtherwiseFirm"> {
  readonly act: Act | undefined;
  readonly items: ReadonlyArray<Item>;
  /** The sentences that it was read from. */
  readonly sentences: Sentences;
}

/** `hasDoubt` is whether something else in the mail, such as an unclear day, keeps an order from being certain. */
export function purchaseIn(all: Sentences, hasDoubt: boolean): Purchase {
  const repeating = all.find((each) => cue.REPEAT.test(each.text) && !isAboutDetails(each));
  // In a mail with another purpose, counts that nothing asks for describe an earlier order or a supposed one.
  const hasOtherPurpose = all.some((each) => says(each, cue.STATUS, cue.CLAIM, cue.CANCEL));
  const isBuying = (each: Sentence): boolean =>
    ["order", "draft"].includes(useOf(each)) && (!hasOtherPurpose || says(each, cue.ORDER, cue.NEED));
  const sentences = all.filter((each) => each === repeating || (isBuying(each) && itemsOf(each).length > 0));
  const items = sentences.flatMap(itemsOf);
  const repeats = repeating ? repeatOf(repeating, all, items) : amendmentIn(all, sentences);
  if (items.length === 0 && !repeats) return { act: undefined, items, sentences };

  const deliveries = deliveriesOf(sentences);
  const isCertain =
    !hasDoubt && isPlain(all, sentences, repeating, deliveries.length > 0) && repeats?.adds !== false;
  const named = sentences.flatMap((each) => each.items);
  const unknownGoods = named
    .filter((item) => !items.some((each) => each.words === item.words && productOf(each) !== null))
    .filter((item) => !repeats?.without.includes(productOf(item) ?? ""))
    .map(({ words, units, candidates }) => ({
      words,
      ...(units && { units }),
      couldBe: candidates.map(({ id }) => id),
    }));
  const statedPrices = items.flatMap((item) =>
    item.price === undefined ? [] : { product: productOf(item), unitPriceCents: item.price },
  );
  const type = isCertain && unknownGoods.length === 0 && !repeats?.isOfDraft ? "order" : "draft";
  const act: Act =
    linesOf(items).length === 0 && !repeats ? { type: "unclear" } : { type, items: linesOf(items) };
  const isOtherwiseFirm = isCertain && unknownGoods.length > 0;
  return {
    act,
    items,
    sentences,
    statedPrices,
    unknownGoods,
    deliveries,
    ...(repeats && { repeats }),
    ...(isOtherwiseFirm && { isOtherwiseFirm }),
  };
}

function linesOf(items: ReadonlyArray<Item>): Array<{ product: string; units: number }> {
  return items.flatMap((item) => {
    const product = productOf(item);
    return product === null ? [] : { product, units: item.units as number };
  });
}

/** The goods that a sentence counts. In "Twix and Pepsi, 24 of each" one count is for all. */
export function itemsOf(sentence: Sentence): Item[] {
  const { text, leadIn, items } = sentence;
  const words = `${leadIn?.text ?? ""} ${text}`.replace(/[$.]\d+/g, "");
  const [, count, unit] = /\b(\d{1,5}) (\w+ )?(?:of )?(?:each|apiece)\b/.exec(words) ?? [];
  return items
    .filter(({ candidates }) => candidates.length > 0 || says(sentence, cue.ORDER, cue.NEED))
    .map((item) => {
      const size = unit?.startsWith("case") ? (item.candidates[0]?.unitsPerCase ?? 1) : 1;
      return { ...item, units: item.units ?? size * Number(count) };
    })
    .filter(({ units }) => units > 0);
}

/** The goods by day, if the mail has several days and gives each sentence of its order exactly one. */
function deliveriesOf(sentences: Sentences): NonNullable<Reading["deliveries"]> {
  const daysOf = ({ days, leadIn }: Sentence): Sentence["days"] =>
    days.length > 0 ? days : (leadIn?.days ?? []);
  const keys = sentences.map((each) => JSON.stringify(daysOf(each)));
  if (new Set(keys).size < 2 || sentences.some((each) => daysOf(each).length !== 1)) return [];
  return [...new Set(keys)].map((key) => {
    const own = sentences.filter((_, at) => keys[at] === key);
    return {
      on: daysOf(own[0] as Sentence)[0] as Sentence["days"][number],
      items: linesOf(own.flatMap(itemsOf)),
    };
  });
}

/** Whether the order's own sentences are beyond doubt, and nothing else in the mail qualifies them. */
function isPlain(
  all: Sentences,
  own: Sentences,
  repeating: Sentence | undefined,
  hasSeveralDays: boolean,
): boolean {
  const products = own.flatMap(itemsOf).map(({ candidates }) => candidates.map(({ id }) => id).join());
  const isFirm = all.some(({ text }) => cue.FIRM.test(text));
  const isOrder = (each: Sentence): boolean =>
    each === repeating
      ? says(each, cue.ORDER, /\bplease\b/) && hasOnlyOrderingWords(each) && !/\busual\b/.test(each.text)
      : useOf(each) === "order"
        ? isFirm || !says(each, cue.PAST)
        : isFirm && says(each, cue.ORDER) && !says(each, cue.LATER, cue.NEGATION, cue.CONDITION);
  const start = all.indexOf(own[0] as Sentence);
  return (
    own.every(
      (each) => isOrder(each) && each.looseCounts.length === 0 && each.items.every((item) => item.isPlain),
    ) &&
    (hasSeveralDays || new Set(products).size === products.length) &&
    !all.some(({ text }, at) => cue.PROVISO.test(text) || (at >= start && cue.SECOND_THOUGHT.test(text))) &&
    (isFirm || !all.some(speaksOfOpenOrder(all))) &&
    !all.some((each, at) => !own.includes(each) && mayAlterOrder(each, products, at > start))
  );
}

/** A list in a mail that chases, pays for or changes an order may only restate that order. */
function speaksOfOpenOrder(all: Sentences): (sentence: Sentence) => boolean {
  const isSettled = all.some((each) => says(each, cue.CANCEL, cue.REPEAT));
  return ({ text, orders }) =>
    cue.STATUS.test(text) ||
    (!isSettled &&
      (orders.length > 0 || cue.SECOND_THOUGHT.test(text)) &&
      !/\b(?:arrived|came)\b/.test(text));
}

/** Whether a sentence outside the order may take back part of it, or add to it. */
function mayAlterOrder(sentence: Sentence, ordered: ReadonlyArray<string>, isAfter: boolean): boolean {
  const { text, items, looseCounts, leadIn } = sentence;
  const namesOrdered = items.some((item) => ordered.includes(productOf(item) ?? ""));
  const hasCount = looseCounts.length > 0 || items.some(({ units }) => units !== undefined);
  if (says(sentence, cue.HAGGLE, cue.RIVAL)) return items.length > 0 && says(sentence, cue.ORDER);
  if (cue.CANCEL.test(text)) return isAfter;
  if (says(sentence, cue.QUOTE)) return namesOrdered || items.length === 0;
  if (namesOrdered && (isAfter || says(sentence, cue.CLAIM))) return true;
  if (hasCount && (isAfter || namesOrdered) && !says(sentence, cue.PAST, cue.LATER)) return true;
  return (
    (items.length > 0 || leadIn !== undefined || cue.CONDITION.test(text)) &&
    says(sentence, cue.ORDER, cue.NEED) &&
    !cue.FIRM.test(text)
  );
}

/** "Address and account are the same as last time" repeats no order. */
function isAboutDetails({ text }: Sentence): boolean {
  return /\b(?:address|account|prices?|terms|details|payment|deliver to)\b/.test(
    text.slice(0, text.search(cue.REPEAT)),
  );
}

function removedIn(sentences: Sentences): string[] {
  const uncounted = sentences
    .flatMap(({ text, items }) => (cue.REMOVAL.test(text) ? items : []))
    .filter(({ units }) => units === undefined);
  return uncounted.flatMap(({ candidates }) => candidates.map(({ id }) => id));
}

function repeatOf(sentence: Sentence, all: Sentences, items: ReadonlyArray<Item>): Reading["repeats"] {
  const rest = all.slice(all.indexOf(sentence));
  const has = (wording: RegExp): boolean => rest.some(({ text }) => wording.test(text));
  const changes = has(/\b(?:but|except|instead|make)\b/) || removedIn(rest).length > 0;
  const adds = !changes && (items.length === 0 || has(/\b(?:plus|add|also|extra|on top|as well)\b/));
  const [order] = sentence.orders;
  // "The same as last time: 24 Twix and 12 Pepsi" spells the whole order out.
  return adds || changes ? { ...(order && { order }), adds, without: removedIn(rest) } : undefined;
}

/** "Drop the Twix from the draft, and make it 8 Monster" changes the draft, where a whole new list would replace it. */
function amendmentIn(all: Sentences, buying: Sentences): Reading["repeats"] {
  const without = removedIn(all);
  const isAmendment =
    all.some(({ text }) => cue.AMENDMENT.test(text)) &&
    !all.some(({ orders }) => orders.length > 0) &&
    (without.length > 0 || !buying.some((each) => says(each, cue.ORDER) || each.leadIn !== undefined));
  const isChange =
    without.length > 0 || buying.some(({ text }) => /\b(?:make|add|change|correct|just|only)\b/.test(text));
  if (!isAmendment || !isChange) return undefined;
  return {
    isOfDraft: true,
    adds: buying.length > 0 && buying.every(({ text }) => /\badd\b/.test(text)),
    without,
  };
}
