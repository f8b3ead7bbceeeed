import { CASES, CATEGORIES, LABELS, MEASURES, ORDINARY, SOFT, STREETS, VARIANTS, BULK } from "./lexicon.ts";
import { isPackaging, type Product, type ProductIndex, resolve, spell } from "./products.ts";
import type { Token } from "./tokens.ts";

/** A stretch of words that names goods. */
export interface Mention {
  readonly kind: "mention";
  readonly text: "ITEM";
  /** `listed`: in the catalogue. `variant`: a flavour or size it lacks. `category`: "sodas". `stranger`: unknown words. */
  readonly sort: "listed" | "variant" | "category" | "stranger";
  readonly candidates: ReadonlyArray<Product>;
  readonly capitalised: boolean;
  /** The words as written, for when a stranger turns out not to be goods. */
  readonly words: string;
}

export type Part = Token | Mention;

/** One word, size or exact name, by what it can add to a description. */
interface Piece {
  readonly role: "exact" | "name" | "variant" | "soft" | "packaging" | "size" | "unknown" | "other";
  readonly terms: ReadonlyArray<string>;
  readonly tokens: ReadonlyArray<Token>;
  readonly product?: Product;
}

const MAX_NAME_PIECES = 14;
const PUNCTUATION = new Set([",", "(", ")", "-", ":", "/"]);
const LINKS = new Set(["of", "the", "in", "your", "those"]);
const CONJUNCTIONS = new Set(["and", "&", "n"]);

/** Replaces each description of goods with a single part, so that "Coke Zero 12 oz" is no longer words or numbers. */
export function findMentions(index: ProductIndex, tokens: ReadonlyArray<Token>): Part[] {
  const pieces = toPieces(index, tokens);
  const parts: Part[] = [];
  for (let at = 0; at < pieces.length; ) {
    const run = takeRun(index, pieces.slice(at, at + MAX_NAME_PIECES), pieces[at - 1]);
    const mention = toMention(index, run);
    parts.push(...(mention ? withCountingWords(mention, run) : run.flatMap((piece) => piece.tokens)));
    at += run.length;
  }
  return parts;
}

function toPieces(index: ProductIndex, tokens: ReadonlyArray<Token>): Piece[] {
  const pieces: Piece[] = [];
  for (let at = 0; at < tokens.length; ) {
    const piece = exactName(index, tokens, at) ?? wordPiece(index, tokens, at);
    pieces.push(piece);
    at += piece.tokens.length;
  }
  return pieces;
}

function exactName(index: ProductIndex, tokens: ReadonlyArray<Token>, at: number): Piece | undefined {
  const product = index.byFirstToken
    .get(tokens[at]?.stem ?? "")
    ?.find((each) =>
      each.tokens.every(
        (own, offset) =>
          (own.stem === tokens[at + offset]?.stem && own.value === (tokens[at + offset]?.value || 0)) ||
          (Number.isNaN(own.value) && own.text === tokens[at + offset]?.text),
      ),
    );
  return (
    product && {
      role: "exact",
      terms: product.core,
      tokens: tokens.slice(at, at + product.tokens.length),
      product,
    }
  );
}

function wordPiece(index: ProductIndex, tokens: ReadonlyArray<Token>, at: number): Piece {
  const token = tokens[at];
  if (token?.kind !== "word" && !(token?.kind === "code" && index.byTerm.has(token.stem))) {
    return { role: token?.kind === "size" ? "size" : "other", terms: [], tokens: tokens.slice(at, at + 1) };
  }
  const { terms, length } = spell(index, tokens, at);
  const isModal = token.text === "can" && /^(?:you|i|be|go|do)$/.test(tokens[at + 1]?.text ?? "");
  return {
    role: isModal ? "other" : roleOf(index, terms[0] ?? ""),
    terms,
    tokens: tokens.slice(at, at + length),
  };
}

function roleOf(index: ProductIndex, term: string): Piece["role"] {
  if (isPackaging(term)) return "packaging";
  if (SOFT.has(term) || CATEGORIES.has(term)) return "soft";
  if (VARIANTS.has(term) && term !== "max") return "variant";
  if (ORDINARY.has(term) || CONJUNCTIONS.has(term)) return "other";
  if (index.byTerm.has(term)) return "name";
  return MEASURES.has(term) || LABELS.has(term) || BULK.has(term) ? "other" : "unknown";
}

/** The longest run from the first piece that describes one thing; at least that piece. */
function takeRun(
  index: ProductIndex,
  pieces: ReadonlyArray<Piece>,
  before: Piece | undefined,
): ReadonlyArray<Piece> {
  const [first] = pieces;
  const isCounted = before?.tokens[0]?.kind === "number" || /^(?:x|of)$/.test(textOf(before));
  if (
    !first ||
    first.role === "other" ||
    (first.role === "unknown" &&
      !isCounted &&
      !(isCapitalised(first) && (!before || !/[.!?]/.test(textOf(before)))))
  )
    return pieces.slice(0, 1);
  let end = 1;
  for (let at = 1; at < pieces.length; at += 1) {
    const piece = pieces[at];
    if (!piece) break;
    const text = textOf(piece);
    if (PUNCTUATION.has(text) || LINKS.has(text) || CONJUNCTIONS.has(text)) continue;
    if (!continues(index, pieces.slice(0, end), pieces.slice(end, at).map(textOf), piece, pieces[at + 1]))
      break;
    end = at + 1;
  }
  return pieces.slice(0, end);
}

function continues(
  index: ProductIndex,
  run: ReadonlyArray<Piece>,
  gap: ReadonlyArray<string>,
  piece: Piece,
  next: Piece | undefined,
): boolean {
  if (piece.role === "other") return false;
  const isNamed = run.some(({ role }) => role === "name" || role === "exact" || role === "unknown");
  const joinsName = next !== undefined && ["name", "exact"].includes(next.role);
  if (gap.length === 0) {
    if (piece.role === "unknown")
      return (
        isCapitalised(piece) ||
        next?.role === "size" ||
        (!isNamed && run.length < 3 && run[0]?.role === "variant")
      );
    return !(piece.role === "exact" && run.some(({ role }) => role === "exact"));
  }
  if (gap.some((text) => CONJUNCTIONS.has(text))) {
    // "Oats and Honey" and "Salt & Vinegar" are one product; "Twix and orange juice" is two.
    return (
      gap.length === 1 &&
      piece.role !== "exact" &&
      (sharesProduct(index, run, piece) ||
        (run.at(-1)?.role === "variant" &&
          piece.role === "variant" &&
          !joinsName &&
          !index.byTerm.has(piece.terms[0] ?? "")))
    );
  }
  // "Cans of Sprite" or "20 oz bottles of the Dasani".
  if (!isNamed && gap.every((text) => LINKS.has(text)))
    return piece.role !== "unknown" || isCapitalised(piece) || gap.length === 1;
  if (gap.includes("of") || gap.includes("the") || piece.role === "exact") return false;
  if (piece.role === "unknown")
    return isNamed && gap.at(-1) === "(" && isCapitalised(piece) && textOf(next) === ")";
  if (piece.role === "name") return sharesProduct(index, run, piece) && !gap.includes(",");
  // What follows a comma belongs to the next product if a name comes after it.
  if (gap.includes(",") && (joinsName || textOf(next) === "of")) return false;
  return (
    isNamed &&
    !(piece.role === "packaging" && (gap.includes("/") || textOf(next) === "of" || textOf(next) === "price"))
  );
}

function sharesProduct(index: ProductIndex, run: ReadonlyArray<Piece>, piece: Piece): boolean {
  const said = run.flatMap(({ role, terms }) => (role === "packaging" || role === "other" ? [] : terms));
  const isNew = piece.role !== "packaging" && piece.terms.every((term) => !said.includes(term));
  const products = index.byTerm.get(piece.terms[0] ?? "") ?? [];
  return (
    isNew && said.length > 0 && products.some((product) => said.every((term) => product.terms.has(term)))
  );
}

function toMention(index: ProductIndex, run: ReadonlyArray<Piece>): Mention | undefined {
  const telling = run.filter(({ role }) => role !== "other" && role !== "packaging" && role !== "size");
  if (telling.length === 0) return undefined;
  const mention = (sort: Mention["sort"], candidates: ReadonlyArray<Product> = []): Mention => ({
    kind: "mention",
    text: "ITEM",
    sort,
    candidates,
    capitalised: telling.some(isCapitalised),
    words: run.flatMap(({ tokens }) => tokens.map((token) => token.text)).join(" "),
  });
  const exact = run.find((piece) => piece.product)?.product;
  const sizes = run.flatMap(({ role, tokens }) => (role === "size" ? tokens : []));
  if (exact && telling.length === 1 && sizes.every((size) => size.text === "ct"))
    return mention("listed", [exact]);
  if (
    run.some(
      ({ tokens }) =>
        !exact && STREETS.has(tokens[0]?.stem ?? "") && !index.byTerm.has(tokens[0]?.stem ?? ""),
    )
  )
    return undefined;

  const terms = run.flatMap(({ role, terms, product }) =>
    role === "other"
      ? []
      : [...terms, ...(product?.tokens ?? []).map((token) => token.stem).filter(isPackaging)],
  );
  const isVague = telling.every((piece) => piece.role === "soft");
  const candidates = resolve(index, { terms, sizes: [...sizes, ...(exact?.sizes ?? [])] });
  if (
    isVague &&
    (candidates.length === 0 ||
      terms.every((term) => CATEGORIES.has(term) || isPackaging(term) || term === "potato"))
  )
    return terms.some((term) => CATEGORIES.has(term)) ? mention("category") : undefined;
  if (candidates.length > 0) return mention("listed", candidates);
  if (telling.some(({ role }) => role === "name" || role === "exact")) return mention("variant");
  return mention("stranger");
}

/** Cases and pack sizes say how much rather than what, so they stay outside the mention. */
function withCountingWords(mention: Mention, run: ReadonlyArray<Piece>): Part[] {
  const isOwnSize = (token: Token): boolean =>
    mention.candidates.some(({ sizes }) =>
      sizes.some((own) => own.text === "ct" && own.value === token.value),
    );
  const counting = (pieces: ReadonlyArray<Piece>): Token[] =>
    pieces.flatMap(({ role, tokens }) =>
      tokens.filter(
        (token) =>
          role !== "exact" &&
          (role === "packaging" || /[()]/.test(token.text) || (token.text === "ct" && !isOwnSize(token))),
      ),
    );
  const nameAt = run.findIndex(({ role }) => role !== "packaging" && role !== "size" && role !== "other");
  return [
    ...counting(run.slice(0, nameAt)),
    mention,
    ...counting(run.slice(nameAt)).filter((token) => token.kind !== "word" || CASES.has(token.stem)),
  ];
}

function textOf(piece: Piece | undefined): string {
  return piece?.tokens[0]?.text ?? "";
}

function isCapitalised(piece: Piece): boolean {
  return piece.tokens[0]?.capitalised ?? false;
}
