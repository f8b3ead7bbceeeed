import type { Count } from "./counts.ts";
import { findGoods, type Goods } from "./goods.ts";
import { toLines } from "./layout.ts";
import { findMentions } from "./mentions.ts";
import { type Part, textAround } from "./parts.ts";
import { type Price, withBarePrices } from "./prices.ts";
import type { ProductIndex } from "./products.ts";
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
const PROSE_WORDS = /^(?:i|you|please|is|are|was|were|would|will|could|what|how|send|ship|do|thanks|\?)$/;

export function toSentences(index: ProductIndex, text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let leadIn: Sentence | undefined;
  for (const line of toLines(text)) {
    const parts = withBarePrices(findMentions(index, tokenise(withNamesForIds(index, line.text))));
    for (const piece of split(parts)) {
      const isRow = line.isRow || looksLikeRow(piece, parts);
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
  for (const part of parts) {
    const piece = pieces.at(-1) ?? [];
    piece.push(part);
    if (/^[.!?]$/.test(part.text) || piece.length >= MAX_PARTS) pieces.push([]);
  }
  return pieces.filter((piece) => piece.some((part) => part.kind !== "mark"));
}

/** Lists often have no bullets: a whole line of goods and figures, with no subject or verb. */
function looksLikeRow(piece: ReadonlyArray<Part>, line: ReadonlyArray<Part>): boolean {
  const opensWithGoods = piece
    .slice(0, 1)
    .some(
      (part) =>
        part.kind === "number" ||
        (part.kind === "mention" && (part.sort !== "stranger" || !piece.some(isListed))) ||
        part.kind === "size" ||
        /^(?:item|product|qty)$/.test(part.text),
    );
  const namesGoods = piece.some(
    (part) =>
      part.kind === "mention" &&
      part.sort !== "category" &&
      (part.sort !== "stranger" || piece.some(({ text }) => /^(?:x|qty|units|cases?)$/.test(text))),
  );
  return (
    piece.length === line.length &&
    opensWithGoods &&
    namesGoods &&
    !piece.some((part) => PROSE_WORDS.test(part.text))
  );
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
  const isVerb = /(?:\b(?:to|will|please|and|i)|->) order $/.test(before);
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
