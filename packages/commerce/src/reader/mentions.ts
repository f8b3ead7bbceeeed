/** Folds each description of goods into one part, so that "Coke Zero 12 oz" is no longer words and numbers. */
import { CASES, CATEGORIES, HOMONYMS, KINDS, STREETS } from "./lexicon.ts";
import type { Mention, Part } from "./parts.ts";
import { isCapitalised, type Piece, toPieces } from "./pieces.ts";
import { isPackaging, type Product, type ProductIndex, resolve } from "./products.ts";
import { isListedName, runAt } from "./runs.ts";
import type { Token } from "./tokens.ts";

type Meaning = Pick<Mention, "sort" | "candidates">;

export function findMentions(index: ProductIndex, tokens: ReadonlyArray<Token>): Part[] {
  const pieces = toPieces(index, tokens);
  const parts: Part[] = [];
  for (let at = 0; at < pieces.length; ) {
    const run = runAt(index, pieces, at);
    const meaning =
      run.some(isTelling) && !isEverydayWord(run, pieces[at - 1]) ? meaningOf(index, run) : undefined;
    const end = at + Math.max(1, run.length);
    if (meaning) parts.push(...withCountingWords(toMention(run, meaning), run));
    else for (const piece of pieces.slice(at, end)) parts.push(...piece.tokens);
    at = end;
  }
  return parts;
}

function isTelling({ role }: Piece): boolean {
  return role !== "other" && role !== "packaging" && role !== "size";
}

function isEverydayWord([first, ...rest]: ReadonlyArray<Piece>, before: Piece | undefined): boolean {
  const isAlone = rest.length === 0 && first?.role === "name" && first.terms.length === 1;
  return isAlone && HOMONYMS.has(first.terms[0] ?? "") && before?.tokens[0]?.kind !== "number";
}

function toMention(run: ReadonlyArray<Piece>, { sort, candidates }: Meaning): Mention {
  const text = run.flatMap(({ tokens }) => tokens.map((token) => token.text)).join(" ");
  return { kind: "mention", text, sort, candidates, capitalised: run.filter(isTelling).some(isCapitalised) };
}

function meaningOf(index: ProductIndex, run: ReadonlyArray<Piece>): Meaning | undefined {
  const telling = run.filter(isTelling);
  const exact = run.find(({ product }) => product)?.product;
  const sizes = run.flatMap(({ role, tokens }) => (role === "size" ? tokens : []));
  if (exact && telling.length === 1 && sizes.every(({ text }) => text === "ct"))
    return { sort: "listed", candidates: [exact] };

  const terms = run.flatMap((piece) =>
    piece.role === "other" ? [] : [...piece.terms, ...packagingOf(piece.product)],
  );
  // "24 Pepper Street" orders no Dr Pepper.
  const isStreet = terms.some((term) => STREETS.has(term) && !index.byTerm.has(term));
  if (isStreet && !terms.some(isPackaging) && sizes.length === 0) return undefined;
  const candidates = resolve(index, { terms, sizes: [...sizes, ...(exact?.sizes ?? [])] });
  const isCategory = terms.some((term) => CATEGORIES.has(term));
  if (telling.every(({ role }) => role === "soft")) {
    const isKind = terms.some((term) => KINDS.has(term));
    if (isKind && !isCategory && candidates.length > 0) return { sort: "listed", candidates };
    return isKind || isCategory ? { sort: "category", candidates: [] } : undefined;
  }
  if (candidates.length > 0) return { sort: "listed", candidates };
  if (telling.some(isListedName)) return { sort: "variant", candidates };
  const hasBrand = telling.some((piece) => piece.role === "unknown" && isCapitalised(piece));
  return { sort: isCategory && !hasBrand ? "category" : "stranger", candidates };
}

function packagingOf(product: Product | undefined): string[] {
  return product?.tokens.map(({ stem }) => stem).filter(isPackaging) ?? [];
}

/** Cases and pack sizes say how much rather than what, so they stay outside the mention. */
function withCountingWords(mention: Mention, run: ReadonlyArray<Piece>): Part[] {
  const isOwnSize = (token: Token): boolean =>
    mention.candidates.some(({ sizes }) =>
      sizes.some((own) => own.text === "ct" && own.value === token.value),
    );
  const counting = (pieces: ReadonlyArray<Piece>): Token[] =>
    pieces.flatMap(({ role, tokens }) => {
      if (role === "exact") return [];
      if (role === "packaging") return tokens;
      return tokens.filter((token) => /[()]/.test(token.text) || (token.text === "ct" && !isOwnSize(token)));
    });
  const nameAt = run.findIndex(isTelling);
  const after = counting(run.slice(nameAt)).filter((token) => token.kind !== "word" || CASES.has(token.stem));
  return [...counting(run.slice(0, nameAt)), mention, ...after];
}
