/** Tells the numbers that count goods from those that are dates, addresses, references or history. */
import { BULK, CASES, CONTAINERS, LABELS, MEASURES, STREETS } from "./lexicon.ts";
import { type Part, stemAt, textAround, textAt } from "./parts.ts";

export interface Count {
  /** Where it starts in its sentence, and the first part after it. */
  readonly at: number;
  readonly end: number;
  /** NaN for a count that cannot be acted on: "20-30", "a pallet". */
  readonly value: number;
  /** `bare` has no counting word, as in "48 Twix". */
  readonly of: "bare" | "units" | "cases";
  /** Units in a case, when the buyer says so: "2 boxes of 48", "four 24-packs". */
  readonly caseSize: number | undefined;
  /** Written as the outcome of some working: "-> order 50". */
  readonly isResult: boolean;
  /** "35 each of", "15 units apiece". */
  readonly isShared: boolean;
}

type Measure = Pick<Count, "of" | "caseSize"> & { readonly length: number };

const ADJECTIVE = /^(?:x|more|extra|additional|further|full|single|loose|individual|whole|\))$/;
const RESULT = /(?:\b(?:order|reorder|buy|send|need|qty|quantity)|->|=|, so)(?: [:=])? $/;
const SHARED =
  /^(?:each|apiece|of each|of every|of all|for each|for every|per (?:item|product|flavou?r|line|kind|type|variety|sku))\b/;
const PRONOUN_ONE = /\b(?:every|each|that|this|the|which|either|no|new|old|other|last|next) $/;
const NAMES_GOODS = /^(?:x |\w+ of )?ITEM/;
const RATE_OR_STOCK =
  /^(?:\w+ )?(?:(?:per|\/|a|to a|in a) (?:case|cs|box|day|week|month|slot)|in (?:stock|storage|the)|on hand|left|remaining|sold)\b/;

export function findCounts(parts: ReadonlyArray<Part>): Count[] {
  const counts: Count[] = [];
  for (let at = 0; at < parts.length; at += 1) {
    const count = countAt(parts, at);
    if (!count) continue;
    counts.push(isRemainder(parts, count, counts.at(-1)) ? { ...count, value: Number.NaN } : count);
    at = count.end - 1;
  }
  return counts;
}

/** "2 cases plus 12 cans of Sprite" is one amount in two parts, and the second is not to be ordered alone. */
function isRemainder(parts: ReadonlyArray<Part>, count: Count, previous: Count | undefined): boolean {
  if (previous?.of !== "cases" || count.of === "cases" || parts[previous.at - 1]?.kind === "mention")
    return false;
  return /^(?:plus|and|\+) $/.test(textAround(parts, previous.end, count.at));
}

function countAt(parts: ReadonlyArray<Part>, at: number): Count | undefined {
  const value = parts[at]?.kind === "number" ? numberAt(parts, at) : articleAt(parts, at);
  if (value === undefined) return undefined;
  let noun = at + 1;
  while (ADJECTIVE.test(textAt(parts, noun))) noun += 1;
  // "120 bottles sold" is history, but "consider 120 bottles sold" is an offer.
  const mayBeStock = parts[noun]?.kind !== "mention" && textAt(parts, at - 1) !== "consider";
  if (mayBeStock && RATE_OR_STOCK.test(textAround(parts, noun, noun + 4))) return undefined;
  const measure = measureAt(parts, noun);
  if (!measure || (parts[at]?.kind !== "number" && measure.of !== "cases")) return undefined;
  const end = noun + measure.length;
  return {
    at,
    end,
    value: BULK.has(stemAt(parts, noun)) ? Number.NaN : value,
    of: measure.of,
    caseSize: measure.caseSize,
    isResult: RESULT.test(textAround(parts, at - 2, at)) || textAround(parts, end, end + 2) === "total ",
    isShared: SHARED.test(textAround(parts, end, end + 2)),
  };
}

/** What the words after a number say that it counts. */
function measureAt(parts: ReadonlyArray<Part>, at: number): Measure | undefined {
  const [noun, stem, size] = [parts[at], stemAt(parts, at), parts[at + 2]];
  const cases = (length: number, caseSize?: number): Measure => ({ of: "cases", length, caseSize });
  if (noun?.kind === "size" && noun.text === "ct")
    return cases(CASES.has(stemAt(parts, at + 1)) ? 2 : 1, noun.value);
  if (noun?.kind === "number" && textAt(parts, at - 1) === "x") return cases(1, noun.value);
  const isSized = /^(?:of|x)$/.test(textAt(parts, at + 1)) && size?.kind === "number";
  if (isSized && (CASES.has(stem) || stem === "pack")) return cases(3, size.value);
  if (CASES.has(stem) || BULK.has(stem)) return cases(1);
  if (MEASURES.has(stem)) return undefined;
  return {
    caseSize: undefined,
    ...(CONTAINERS.has(stem) ? { of: "units", length: 1 } : { of: "bare", length: 0 }),
  };
}

/** "A case of Twix" counts one, but "$12 a case" counts nothing. */
function articleAt(parts: ReadonlyArray<Part>, at: number): number | undefined {
  if (!/^(?:a|an|another)$/.test(textAt(parts, at))) return undefined;
  if (BULK.has(stemAt(parts, at + 1)) && textAt(parts, at + 2) !== "of") return undefined;
  const rateAt = /^(?:for|to|in|each)$/.test(textAt(parts, at - 1)) ? at - 2 : at - 1;
  const isRate = parts[rateAt]?.kind === "money" || (parts[rateAt]?.kind === "number" && rateAt === at - 2);
  if (isRate) return undefined;
  return textAt(parts, at - 1) === "half" ? 0.5 : 1;
}

function numberAt(parts: ReadonlyArray<Part>, at: number): number | undefined {
  const part = parts[at];
  const before = textAround(parts, at - 3, at);
  if (part?.kind !== "number" || /\b(?:(?:case|box|pack)s?|instead) of $/.test(before)) return undefined;
  if (/\( (?:you )?quoted (?:for )?$/.test(textAround(parts, at - 4, at))) return undefined;
  if (part.text === "spelt" && part.value === 1 && PRONOUN_ONE.test(before)) return undefined;
  if (/\b(?:minus|negative) $/.test(before)) return Number.NaN;
  const label = stemAt(parts, textAt(parts, at - 1) === ":" ? at - 2 : at - 1);
  // "I have 48" is stock, but "I will have 48" and "Monday: 48 Twix" count goods.
  const namesGoods = textAt(parts, at - 1) === ":" && NAMES_GOODS.test(kindsAfter(parts, at));
  const isRequest = /\b(?:will|can|could|may|let|like|let's|do you)\b.* have $|\byou have sold $/.test(
    before,
  );
  if ((LABELS.has(label) && !isRequest && !namesGoods) || isHouseNumber(parts, at)) return undefined;
  // "Fifteen (50)" says two things.
  const spelt = parts[at - 2];
  if (
    textAt(parts, at - 1) === "(" &&
    spelt?.kind === "number" &&
    spelt.text === "spelt" &&
    spelt.value !== part.value
  )
    return Number.NaN;
  // "24 or 48" and "24 to 48" leave the choice open.
  const endsRange = /^(?:or|to|-)$/.test(textAt(parts, at - 1)) && parts[at - 2]?.kind === "number";
  return endsRange && !before.startsWith("from") ? Number.NaN : part.value;
}

function kindsAfter(parts: ReadonlyArray<Part>, at: number): string {
  return parts
    .slice(at + 1, at + 4)
    .map(({ kind, text }) => (kind === "mention" ? "ITEM" : text))
    .join(" ");
}

function isHouseNumber(parts: ReadonlyArray<Part>, at: number): boolean {
  const next = parts[at + 1];
  if (!next?.capitalised) return false;
  if (next.kind === "mention")
    return (
      next.sort !== "listed" &&
      /(?:\b(?:to|at|address|address is)|(?:to|address) :) $/.test(textAround(parts, at - 2, at))
    );
  return [1, 2, 3, 4].some((offset) => STREETS.has(stemAt(parts, at + offset)));
}

/** A case size given in passing: "(case of 24)", "24/case", "24-pack". */
export function findCaseSize(parts: ReadonlyArray<Part>): number | undefined {
  for (const [at, part] of parts.entries()) {
    if (part.kind === "size" && part.text === "ct") return part.value;
    if (part.kind !== "number") continue;
    if (/^(?:case|box) of $/.test(textAround(parts, at - 2, at))) return part.value;
    if (/^(?:\w+ )?(?:per|\/) (?:case|cs|box)/.test(textAround(parts, at + 1, at + 4))) return part.value;
  }
  return undefined;
}
