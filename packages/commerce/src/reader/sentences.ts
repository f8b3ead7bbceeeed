import { type Count, type Price, withBarePrices } from "./amounts.ts";
import { findGoods, type Goods } from "./goods.ts";
import { toLines } from "./layout.ts";
import { findMentions, type Part } from "./mentions.ts";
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
        part.kind === "mention" ||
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

function analyse(parts: ReadonlyArray<Part>, isRow: boolean): Omit<Sentence, "paragraph" | "leadIn"> {
  const found = findGoods(parts, isRow);
  const goodsAt = new Set(found.goods.map(({ at }) => at));
  const words = parts.map((part, at) =>
    part.kind === "mention" && !goodsAt.has(at) ? part.words : placeholder(part),
  );
  let length = 0;
  const offsets = words.map((word) => {
    length += word.length + 1;
    return length - word.length - 1;
  });
  return { ...found, parts, skeleton: words.join(" "), offsets, isRow };
}

function placeholder(part: Part): string {
  if (part.kind === "number") return "N";
  if (part.kind === "money") return "PRICE";
  if (part.kind === "code") return part.text.endsWith("%") ? "PERCENT" : "REF";
  return part.text === "percent" ? "PERCENT" : part.text;
}
