import { BULK, CASES, CONTAINERS, LABELS, MEASURES } from "./lexicon.ts";
import type { Part } from "./mentions.ts";

export interface Count {
  /** Where it starts in its sentence, and the first part after it. */
  readonly at: number;
  readonly end: number;
  readonly value: number;
  /** `bare` has no counting word, as in "48 Twix". */
  readonly of: "bare" | "units" | "cases";
  /** Units in a case, when the buyer says so: "2 boxes of 48", "four 24-packs". */
  readonly caseSize?: number;
  /** Written as "x 24" or "qty 24", which always refers back to the product. */
  readonly isLabelled: boolean;
  /** "35 each of", "15 units apiece". */
  readonly isShared: boolean;
}

export interface Price {
  readonly at: number;
  readonly cents: number;
  readonly per: "unit" | "case" | "unstated";
  /** The price being complained of, a total or a saving, rather than a price the buyer would pay. */
  readonly isAside: boolean;
}

const ASIDE_BEFORE =
  /(?:\b(?:from|total(?:s|ing|ling)?(?: of| is)?|subtotal|instead of|rather than|not|was|versus|vs|budget(?: of| is)?|retails?(?: at| for)?|sell(?: \w+)? (?:at|for)|(?:you|your|currently|current|quoted|list|listed)(?: (?:quoted?|price|rate|list|listed|offered|offer|charge|said|current|of|is|at|me)){1,3}|quoted|currently|current|by)|=)(?: :)? $/;
const ASIDE_AFTER =
  /^(?:(?:per|a|\/) \w+ |each )?(?:off|less|cheaper|lower|more|higher|total|in total|minimum|delivery|shipping|freight|fee|budget|is (?:a \w+ |\w+ )?(?:too|steep|high|more))\b/;

export function textAround(parts: ReadonlyArray<Part>, from: number, to: number): string {
  return parts
    .slice(Math.max(0, from), Math.max(0, to))
    .map((part) => `${part.text} `)
    .join("");
}

export function findCounts(parts: ReadonlyArray<Part>): Count[] {
  const counts: Count[] = [];
  for (let at = 0; at < parts.length; at += 1) {
    const count = countAt(parts, at);
    if (!count) continue;
    counts.push(count);
    at = count.end - 1;
  }
  return counts;
}

function countAt(parts: ReadonlyArray<Part>, at: number): Count | undefined {
  const value = valueAt(parts, at);
  if (value === undefined) return undefined;
  let end = at + 1;
  while (/^(?:x|more|extra|additional|full|single|individual|\))$/.test(parts[end]?.text ?? "")) end += 1;
  const noun = parts[end];
  const isLabelled = /\b(?:x|qty|quantity|order)(?: [:=])? $/.test(textAround(parts, at - 2, at));
  const count = (of: Count["of"], length: number, caseSize?: number): Count => {
    const isShared = /^(?:each|apiece|of each|of every|per (?:item|product|flavou?r))\b/.test(
      textAround(parts, end + length, end + length + 2),
    );
    return {
      at,
      end: end + length,
      value,
      of,
      isLabelled,
      isShared,
      ...(caseSize === undefined ? {} : { caseSize }),
    };
  };
  const after = textAround(parts, end, end + 4);
  if (
    /^(?:\w+ )?(?:(?:per|\/|a|to a|in a) (?:case|box|day|week|month|slot)|in (?:stock|storage)|on hand|left|remaining|sold)\b/.test(
      after,
    )
  )
    return undefined;
  if (noun?.kind === "size" && noun.text === "ct")
    return count("cases", CASES.has(stemAt(parts, end + 1)) ? 2 : 1, noun.value);
  if (BULK.has(stemAt(parts, end))) return { ...count("cases", 1), value: Number.NaN };
  if (CASES.has(stemAt(parts, end))) {
    const size = parts[end + 2];
    return /^(?:of|x)$/.test(parts[end + 1]?.text ?? "") && size?.kind === "number"
      ? count("cases", 3, size.value)
      : count("cases", 1);
  }
  if (parts[at]?.kind !== "number" || MEASURES.has(stemAt(parts, end))) return undefined;
  return CONTAINERS.has(stemAt(parts, end)) ? count("units", 1) : count("bare", 0);
}

function valueAt(parts: ReadonlyArray<Part>, at: number): number | undefined {
  const part = parts[at];
  if (part?.kind === "word" && /^(?:a|an|another)$/.test(part.text)) {
    if (
      parts[at - 1]?.kind === "money" ||
      (/^(?:for|to|in|each)$/.test(parts[at - 1]?.text ?? "") && parts[at - 2]?.kind === "money")
    )
      return undefined;
    return parts[at - 1]?.text === "half" ? 0.5 : 1;
  }
  if (part?.kind !== "number") return undefined;
  const before = textAround(parts, at - 2, at);
  if (/\b(?:case|box|pack)s? of $/.test(before)) return undefined;
  if (/\b(?:minus|negative) $/.test(before)) return Number.NaN;
  const label = stemAt(parts, parts[at - 1]?.text === ":" ? at - 2 : at - 1);
  const isRequest =
    /\b(?:will|i|me|to|let's) have $/.test(before) &&
    /\b(?:will|can|could|may|let|like|let's)\b/.test(textAround(parts, at - 3, at));
  if (LABELS.has(label) && !isRequest) return undefined;
  // "24 or 48" and "24 to 48" leave the choice open.
  const isOpen =
    /^(?:or|to|-)$/.test(parts[at - 1]?.text ?? "") &&
    parts[at - 2]?.kind === "number" &&
    stemAt(parts, at - 3) !== "from";
  return isOpen ? Number.NaN : part.value;
}

function stemAt(parts: ReadonlyArray<Part>, at: number): string {
  const part = parts[at];
  return part?.kind === "word" ? part.stem : "";
}

/** A case size given in passing: "(case of 24)", "24/case", "24-pack". */
export function findCaseSize(parts: ReadonlyArray<Part>): number | undefined {
  for (const [at, part] of parts.entries()) {
    if (part.kind === "size" && part.text === "ct") return part.value;
    if (part.kind !== "number") continue;
    if (/^(?:case|box) of $/.test(textAround(parts, at - 2, at))) return part.value;
    if (/^(?:\w+ )?(?:per|\/) (?:case|box)/.test(textAround(parts, at + 1, at + 4))) return part.value;
  }
  return undefined;
}

export function findPrices(parts: ReadonlyArray<Part>): Price[] {
  return parts.flatMap((part, at): Price[] => {
    if (part.kind !== "money") return [];
    const [before, after] = [textAround(parts, at - 5, at), textAround(parts, at + 1, at + 7)];
    const startsRange =
      parts[at + 2]?.kind === "money" &&
      (/^-/.test(after) || (/^to/.test(after) && !/from $/.test(before)) || /between $/.test(before));
    const isPerCase = /^(?:per|a|\/|for a|for each|the) (?:case|box|cs|ct)\b/.test(after);
    const isPerUnit = /^(?:each|ea|apiece|per|a|\/) /.test(after);
    const isAside = startsRange || ASIDE_BEFORE.test(before) || ASIDE_AFTER.test(after);
    return [{ at, cents: part.value, per: isPerCase ? "case" : isPerUnit ? "unit" : "unstated", isAside }];
  });
}

/** A decimal without a currency sign is a price when it stands where prices do: "at 0.55", "0.55 each", "$1-1.20". */
export function withBarePrices(parts: ReadonlyArray<Part>): Part[] {
  return parts.map((part, at) => {
    if (part.kind !== "number" || !/\.\d\d/.test(part.text)) return part;
    const isPlaced =
      /^(?:at|@|-|to|do|for|under|below|than)$/.test(parts[at - 1]?.text ?? "") ||
      /^(?:each|per|a|\/)$/.test(parts[at + 1]?.text ?? "");
    return isPlaced ? { ...part, kind: "money", value: part.value * 100 } : part;
  });
}
