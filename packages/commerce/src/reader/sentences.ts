import type { Count } from "./counts.ts";
import { findGoods, type Goods } from "./goods.ts";
import { toLines } from "./layout.ts";
import { findMentions } from "./mentions.ts";
import { type Part, textAround } from "./parts.ts";
import { type Price, withBarePrices } from "./prices.ts";
import type { Product, ProductIndex } from "./products.ts";
import { withShortNames } from "./short-names.ts";
import { tokenise } from "./tokens.ts";

/** A sentence of prose or a row of a list. */
export interface Sentence {
  readonly parts: ReadonlyArray<Part>;
  /** What cues are matched against; see phrases.ts. */
  readonly skeleton: string;
  /** Where each part starts in the skeleton. */
  readonly offsets: ReadonlyArray<number>;
  readonly goods: ReadonlyArray<Goods>;
  readonly looseCounts: ReadonlyArray<Count>;
  readonly loosePrices: ReadonlyArray<Price>;
  readonly isRow: boolean;
  readonly paragraph: number;
  /** For a row, the prose just above its list. */
  readonly leadIn: Sentence | undefined;
}

/** Work within a sentence is quadratic, so a run-on is cut here to keep the whole linear. */
const MAX_PARTS = 400;
const PROSE_WORDS = /\b(?:i|you|please|is|are|was|were|would|will|could|what|how|send|ship|do|thanks)\b|\?/;

export function toSentences(index: ProductIndex, text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let leadIn: Sentence | undefined;
  const named = new Set<Product>();
  const lines = toLines(text).map((line) => {
    const tokens = tokenise(withNamesForIds(index, line.text));
    const parts = withBarePrices(withShortNames(index, findMentions(index, tokens), named));
    return { paragraph: line.paragraph, isRow: line.isRow || looksLikeRow(parts), parts };
  });
  for (const [at, line] of lines.entries()) {
    const isInList = [lines[at - 1], lines[at + 1]].some(
      (other) => other?.paragraph === line.paragraph && (other.isRow || isFigures(other.parts)),
    );
    const isRow = line.isRow || (isInList && (couldBeRow(line.parts) || isFigures(line.parts)));
    for (const piece of split(line.parts)) {
      const sentence = {
        ...analyse(piece, isRow),
        paragraph: line.paragraph,
        leadIn: isRow ? leadIn : undefined,
      };
      sentences.push(sentence);
      if (!isRow) leadIn = sentence;
    }
  }
  return sentences;
}

export function pricesIn({ goods, loosePrices }: Sentence): Price[] {
  return [...goods.flatMap(({ prices }) => prices), ...loosePrices];
}

/** An id that is a plain word, such as "water", is left to be read as one. */
function withNamesForIds(index: ProductIndex, text: string): string {
  return text.replace(/[\w-]+/g, (word) =>
    /[-_\d]/.test(word) && /[a-z]/i.test(word) ? (index.byId.get(word)?.name ?? word) : word,
  );
}

function split(parts: ReadonlyArray<Part>): Part[][] {
  const pieces: Part[][] = [[]];
  for (const [at, part] of parts.entries()) {
    const piece = pieces.at(-1) ?? [];
    piece.push(part);
    const closesAside = parts[at + 1]?.text === ")" && parts[at + 2]?.capitalised === false;
    if ((/^[.!?]$/.test(part.text) && !closesAside) || piece.length >= MAX_PARTS) pieces.push([]);
  }
  return pieces.filter((piece) => piece.some((part) => part.kind !== "mark"));
}

/** Lists often have no bullets: a whole line of goods and figures, with no subject or verb. */
function looksLikeRow(line: ReadonlyArray<Part>): boolean {
  const isCounted = line.some(({ text }) => /^(?:x|qty|units|cases?)$/.test(text));
  const namesGoods = line.some(
    (part) => part.kind === "mention" && part.sort !== "category" && (part.sort !== "stranger" || isCounted),
  );
  return namesGoods && hasRowShape(line);
}

/** Among rows, a line of the same shape is one too, though it names nothing known. */
function couldBeRow(line: ReadonlyArray<Part>): boolean {
  const isNamed = line.some((part) => part.kind === "mention" && part.sort !== "category");
  return isNamed && line.some(({ kind }) => kind === "number") && hasRowShape(line);
}

/** One known product and some numbers, however the line opens: "$40 on Pepsi = 80 cans". */
function isFigures(line: ReadonlyArray<Part>): boolean {
  const isCounted = line.some(({ kind }) => kind === "number");
  return (
    isCounted &&
    line.filter(isListed).length === 1 &&
    !/[.:]/.test(line.at(-1)?.text ?? "") &&
    isVerbless(line)
  );
}

function isVerbless(line: ReadonlyArray<Part>): boolean {
  const outsideBrackets = textAround(line, 0, MAX_PARTS).replace(/\([^()]*\)/g, "");
  return split(line).length === 1 && !PROSE_WORDS.test(outsideBrackets);
}

function hasRowShape(line: ReadonlyArray<Part>): boolean {
  const [first] = line;
  const opensWithGoods =
    first?.kind === "mention"
      ? first.sort !== "stranger" || !line.some(isListed)
      : first?.kind === "number" ||
        first?.kind === "size" ||
        /^(?:item|product|qty)$/.test(first?.text ?? "");
  return opensWithGoods && isVerbless(line);
}

function isListed(part: Part): boolean {
  return part.kind === "mention" && part.sort === "listed";
}

function analyse(parts: ReadonlyArray<Part>, isRow: boolean): Omit<Sentence, "paragraph" | "leadIn"> {
  const found = findGoods(parts, isRow);
  const words = parts.map((part, at) => (isReference(parts, at) ? "REF" : placeholder(part)));
  for (const { at, counts } of found.goods) {
    words[at] = "ITEM";
    // "Two cases of the Twix" and "72 Twix" read alike.
    const lead = counts.findLast((count) => count.end <= at);
    const isOwn = lead && !found.goods.some((other) => other.at >= lead.at && other.at < at);
    if (isOwn) words.fill("", lead.at, at).fill("N", lead.at, lead.at + 1);
  }
  let skeleton = "";
  const offsets = words.map((word) => {
    const offset = skeleton.length;
    if (word) skeleton += `${word} `;
    return offset;
  });
  return { ...found, parts, skeleton: skeleton.trimEnd(), offsets, isRow };
}

/** The number in "order 4471", but not in "order 48 and keep the rest". */
function isReference(parts: ReadonlyArray<Part>, at: number): boolean {
  const part = parts[at];
  if (part?.kind !== "number") return false;
  const before = textAround(parts, at - 3, at);
  const isVerb = part.value < 1000 && /(?:\b(?:to|will|please|and|i)|->) order $/.test(before);
  const isCounting = /^(?:cases?|units?|cans?|bottles?|bags?|more|of|x) /.test(
    textAround(parts, at + 1, at + 2),
  );
  if (isVerb || isCounting) return false;
  return (
    /^\d{4,}$/.test(part.text) ||
    /\b(?:order|po|invoice|quote|quotation|forma|delivery)(?: number)? $/.test(before)
  );
}

function placeholder(part: Part): string {
  if (part.kind === "number") return "N";
  if (part.kind === "money") return "PRICE";
  if (part.kind === "code") return part.text.endsWith("%") ? "PERCENT" : "REF";
  return part.text === "percent" ? "PERCENT" : part.text;
}
