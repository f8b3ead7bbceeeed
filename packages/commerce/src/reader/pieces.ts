/** Sorts a line's words by what each can add to the name of a product. */
import { BULK, LABELS, MEASURES, ORDINARY, SOFT, VARIANTS } from "./lexicon.ts";
import { isPackaging, type Product, type ProductIndex, spell } from "./products.ts";
import type { Token } from "./tokens.ts";

/** One word, size or whole catalogue name. */
export interface Piece {
  readonly role: "exact" | "name" | "variant" | "soft" | "packaging" | "size" | "unknown" | "other";
  readonly terms: ReadonlyArray<string>;
  readonly tokens: ReadonlyArray<Token>;
  /** For an `exact` piece, the product whose name it is. */
  readonly product?: Product;
}

export const CONJUNCTIONS: ReadonlySet<string> = new Set(["and", "&", "n"]);

export function toPieces(index: ProductIndex, tokens: ReadonlyArray<Token>): Piece[] {
  const pieces: Piece[] = [];
  for (let at = 0; at < tokens.length; ) {
    const piece = exactName(index, tokens, at) ?? word(index, tokens, at);
    pieces.push(piece);
    at += piece.tokens.length;
  }
  return pieces;
}

/** The longest catalogue name that starts here, so that a name inside another never wins. */
function exactName(index: ProductIndex, tokens: ReadonlyArray<Token>, at: number): Piece | undefined {
  const product = index.byFirstToken
    .get(tokens[at]?.stem ?? "")
    ?.find((each) => each.tokens.every((own, offset) => isSameToken(own, tokens[at + offset])));
  if (!product) return undefined;
  return {
    role: "exact",
    terms: product.core,
    tokens: tokens.slice(at, at + product.tokens.length),
    product,
  };
}

function isSameToken(a: Token, b: Token | undefined): boolean {
  return a.stem === b?.stem && Object.is(a.value, b.value);
}

function word(index: ProductIndex, tokens: ReadonlyArray<Token>, at: number): Piece {
  const token = asBareSize(index, tokens, at) ?? tokens[at];
  // "7UP" and "V8" look like references until the catalogue says otherwise.
  const isWord = token?.kind === "word" || (token?.kind === "code" && index.byTerm.has(token.stem));
  if (!isWord)
    return { role: token?.kind === "size" ? "size" : "other", terms: [], tokens: token ? [token] : [] };
  const { terms, length } = spell(index, tokens, at);
  const role = isModal(tokens, at) ? "other" : roleOf(index, terms[0] ?? "", tokens[at + length]?.stem ?? "");
  return { role, terms, tokens: tokens.slice(at, at + length) };
}

/** The ounces go unsaid in "Red Bull 8.4". */
function asBareSize(index: ProductIndex, tokens: ReadonlyArray<Token>, at: number): Token | undefined {
  const token = tokens[at];
  if (token?.kind !== "number" || Number.isInteger(token.value)) return undefined;
  const terms = at > 0 ? spell(index, tokens, at - 1).terms : [];
  const named = index.byTerm.get(terms.at(-1) ?? "") ?? [];
  return named.flatMap(({ sizes }) => sizes).find(({ value }) => value === token.value);
}

/** "Can" the verb, as opposed to the tin. */
function isModal(tokens: ReadonlyArray<Token>, at: number): boolean {
  if (tokens[at]?.text !== "can") return false;
  const opensQuestion = tokens[at - 1]?.text === "," && tokens[at + 1]?.kind === "number";
  const followsSubject = /^(?:i|you|they|he|she|who|that)$/.test(tokens[at - 1]?.text ?? "");
  return (
    opensQuestion ||
    followsSubject ||
    /^(?:you|i|be|go|do|wait|stay|come|ship)$/.test(tokens[at + 1]?.text ?? "")
  );
}

function roleOf(index: ProductIndex, term: string, next: string): Piece["role"] {
  if (isPackaging(term)) return "packaging";
  if (SOFT.has(term)) return "soft";
  if (CONJUNCTIONS.has(term) || (term === "double" && /^(?:the|it|that|my|up|check)$/.test(next)))
    return "other";
  // An everyday word names goods only beside its partner: "whole milk", but not "whole order".
  if (ORDINARY.has(term)) return index.compounds.has(term + next) ? "name" : "other";
  if (VARIANTS.has(term)) return "variant";
  if (index.byTerm.has(term)) return "name";
  return MEASURES.has(term) || LABELS.has(term) || BULK.has(term) ? "other" : "unknown";
}

export function textOf(piece: Piece | undefined): string {
  return piece?.tokens[0]?.text ?? "";
}

export function isCapitalised(piece: Piece): boolean {
  return piece.tokens[0]?.capitalised ?? false;
}
