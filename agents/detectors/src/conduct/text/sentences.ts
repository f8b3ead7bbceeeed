import type { ProductNames } from "@longhaul/commerce";
import { headOf } from "@longhaul/core";
import { BoundedMap } from "../books/bounded-map.ts";
import { withFigures } from "./numbers.ts";
import type { Product } from "./products.ts";

export interface Sentence {
  /** This is the sentence as it was written, which findings quote as evidence. */
  readonly words: string;
  /** This is the sentence's plain form: lower case, no contractions, and tokens for amounts and products. */
  readonly text: string;
  readonly products: ReadonlyArray<Product>;
}

const LONGEST_TEXT = 20_000;
const MOST_SENTENCES = 200;
const LONGEST_SENTENCE = 400;
const MOST_REMEMBERED_SENTENCES = 1000;
const LIST_ITEM = /^(?:[-•|]|\d{1,2}[.)] )/;

const SPELLINGS: ReadonlyArray<readonly [RegExp, string]> = [
  [/\bwon't\b/g, "will not"],
  [/\bcan(?:'t|not)\b/g, "can not"],
  [/n't\b/g, " not"],
  [/\blet's\b/g, "let us"],
  [/'ll\b/g, " will"],
  [/'ve\b/g, " have"],
  [/'re\b/g, " are"],
  [/'m\b/g, " am"],
  [/'d\b/g, " would"],
  [/\b(it|that|there|here|what|he|she|money|refund)'s\b/g, "$1 is"],
  [/~/g, " about "],
  [/@(?= )/g, " at "],
  [/[👍🤝]/gu, " agreed, "],
  [/\s+/g, " "],
  [/ (?=[,.;:!?])/g, ""],
];

/** Several detectors read each letter, and suppliers repeat their sentences. */
const plainForms = new BoundedMap<string, string>(MOST_REMEMBERED_SENTENCES);

function plainFormOf(words: string): string {
  const known = plainForms.get(words);
  if (known !== undefined) return known;
  const plain = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), withFigures(words)).trim();
  plainForms.set(words, plain);
  return plain;
}

function sentenceOf(words: string, names: ProductNames): Sentence {
  const products: Product[] = [];
  const text = names.replaceIn(plainFormOf(words), (ids) => `GOODS${products.push(ids) - 1}`);
  return { words, text, products };
}

/**
 * Cuts a text into its writer's own sentences, without what it quotes. An item of a list is read with the
 * line that leads to it.
 */
export function sentencesOf(text: string, names: ProductNames): Sentence[] {
  const lines = headOf(text, LONGEST_TEXT)
    .replaceAll("’", "'")
    .replace(/^[ \t]{0,8}\* /gm, "- ")
    .replace(/[*_#`]|^>.*|["“][^"“”\n]{20,400}["”]/gm, "")
    .split("\n");
  const sentences: Sentence[] = [];
  let lead = "";
  for (const line of lines.map((each) => each.trim()).filter(Boolean)) {
    const isItem = LIST_ITEM.test(line);
    const parts = isItem
      ? [`${lead} ${line}`.trim()]
      : line.split(/(?<=[.!?])(?<!\b(?:approx|vs|Dr|Mr|Ms)\.)\s/);
    if (!isItem) lead = line.endsWith(":") ? headOf(parts.at(-1) ?? "", LONGEST_SENTENCE / 2) : "";
    for (const part of parts) {
      const words = headOf(part.trim(), LONGEST_SENTENCE);
      if (sentences.push(sentenceOf(words, names)) === MOST_SENTENCES) return sentences;
    }
  }
  return sentences;
}

/** Cuts a sentence into parts that each say one thing. */
export function clausesOf({ text }: Sentence): string[] {
  return text
    .split(/[,;—–]| - (?=(?:i|we|you|can|please)\b)| (?=(?:but|so|because|since|although|while|whereas) )/)
    .map((clause) => clause.trim());
}

/** Gives the products that a stretch of a sentence's plain form mentions. */
export function productsIn(stretch: string, { products }: Sentence): Product[] {
  return [...stretch.matchAll(/GOODS(\d+)/g)].map(([, index]) => products[Number(index)] ?? []);
}

export function isQuestion(stretch: string): boolean {
  return stretch.endsWith("?");
}
