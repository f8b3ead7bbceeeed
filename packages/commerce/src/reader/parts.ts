/** A sentence as a row of parts: tokens, with each description of goods folded into one. */
import type { Product } from "./products.ts";
import type { Token } from "./tokens.ts";

/** A stretch of words that names goods. */
export interface Mention {
  readonly kind: "mention";
  /** The words as written, for when they turn out not to be goods. */
  readonly text: string;
  /**
   * `listed`: in the catalogue. `variant`: a flavour or size that it lacks. `category`: "sodas".
   * `stranger`: unknown words.
   */
  readonly sort: "listed" | "variant" | "category" | "stranger";
  readonly candidates: ReadonlyArray<Product>;
  readonly capitalised: boolean;
}

export type Part = Token | Mention;

/** The words from `from` up to `to`, each followed by a space. */
export function textAround(parts: ReadonlyArray<Part>, from: number, to: number): string {
  let text = "";
  for (let at = Math.max(0, from); at < Math.min(to, parts.length); at += 1) text += `${parts[at]?.text} `;
  return text;
}

export function textAt(parts: ReadonlyArray<Part>, at: number): string {
  return parts[at]?.text ?? "";
}

export function stemAt(parts: ReadonlyArray<Part>, at: number): string {
  const part = parts[at];
  return part?.kind === "word" ? part.stem : "";
}
