/** Decides where the description of one product starts and ends. */
import { CONJUNCTIONS, isCapitalised, type Piece, textOf } from "./pieces.ts";
import type { ProductIndex } from "./products.ts";

const MAX_PIECES = 14;
const PUNCTUATION = new Set([",", "(", ")", "-", ":", "/"]);
const LINKS = new Set(["of", "the", "in", "your", "those"]);

/** A piece that may extend a description, and what stands between them. */
interface Step {
  readonly run: ReadonlyArray<Piece>;
  readonly gap: ReadonlyArray<string>;
  readonly piece: Piece;
  readonly next: Piece | undefined;
}

/** The longest run of pieces from `at` that describes one thing; empty if no description starts there. */
export function runAt(index: ProductIndex, pieces: ReadonlyArray<Piece>, at: number): ReadonlyArray<Piece> {
  if (!opensName(pieces[at], pieces[at - 1])) return [];
  const ahead = pieces.slice(at, at + MAX_PIECES);
  let end = 1;
  for (const [offset, piece] of ahead.entries()) {
    const text = textOf(piece);
    const isGlue =
      piece.role === "other" && (PUNCTUATION.has(text) || LINKS.has(text) || CONJUNCTIONS.has(text));
    if (offset === 0 || isGlue) continue;
    const step = {
      run: ahead.slice(0, end),
      gap: ahead.slice(end, offset).map(textOf),
      piece,
      next: ahead[offset + 1],
    };
    if (!extendsRun(index, step)) break;
    end = offset + 1;
  }
  return ahead.slice(0, end);
}

/** An unknown word may start a name if it is counted, or has a capital that no full stop explains. */
function opensName(piece: Piece | undefined, before: Piece | undefined): boolean {
  // "Four 24-packs of Sprite" counts packs.
  if (!piece || piece.role === "other" || (piece.role === "size" && textOf(piece) === "ct")) return false;
  if (piece.role !== "unknown" || before?.tokens[0]?.kind === "number") return true;
  return /^(?:x|of)$/.test(textOf(before)) || (isCapitalised(piece) && !/[.!?]/.test(textOf(before)));
}

function extendsRun(index: ProductIndex, step: Step): boolean {
  const { gap, piece, next } = step;
  if (piece.role === "other" || (textOf(piece) === "ct" && textOf(next) === "of")) return false;
  if (gap.length === 0) return extendsDirectly(step);
  if (gap.some((text) => CONJUNCTIONS.has(text))) return extendsOverAnd(index, step);
  if (step.run.some(isName)) return qualifiesName(index, step);
  // "Cans of Sprite" is one thing, whereas "sodas (Coke, Pepsi)" gives examples.
  return (
    gap.every((text) => LINKS.has(text)) &&
    (piece.role !== "unknown" || isCapitalised(piece) || gap.length === 1)
  );
}

function extendsDirectly({ run, piece, next }: Step): boolean {
  if (piece.role === "exact") return !run.some(({ role }) => role === "exact");
  if (piece.role !== "unknown") return true;
  const followsFlavour = run[0]?.role === "variant" && run.length < 3 && !run.some(isName);
  return isCapitalised(piece) || next?.role === "size" || followsFlavour;
}

/** "Oats and Honey" and "Salt & Vinegar" are one product each; "Twix and orange juice" is two. */
function extendsOverAnd(index: ProductIndex, { run, gap, piece, next }: Step): boolean {
  if (gap.length > 1 || piece.role === "exact") return false;
  // In "Reese's and Peanut M&M's" the flavour belongs to the name after it.
  if (next?.role === "name" && !sharesProduct(index, run, next) && sharesProduct(index, [piece], next))
    return false;
  const joinsFlavours = run.at(-1)?.role === "variant" && piece.role === "variant";
  const isUnlisted = !index.byTerm.has(piece.terms[0] ?? "") && !isListedName(next);
  return sharesProduct(index, run, piece) || (joinsFlavours && isUnlisted);
}

/** Details may follow a name after punctuation: "Doritos (Cool Ranch)", "Coca-Cola, 12 oz cans". */
function qualifiesName(index: ProductIndex, { run, gap, piece, next }: Step): boolean {
  // "Doritos (the 1.75 oz)", "M&M's, the peanut ones".
  if (/^[-,(] the$/.test(gap.join(" ")) && piece.role !== "exact")
    return /^(?:ones|kind|size)$/.test(textOf(next)) || (piece.role === "size" && !isListedName(next));
  if (gap.includes("of") || gap.includes("the") || piece.role === "exact") return false;
  if (piece.role === "unknown") return gap.at(-1) === "(" && isCapitalised(piece) && textOf(next) === ")";
  if (piece.role === "name") return sharesProduct(index, run, piece) && !gap.includes(",");
  // What follows a comma belongs to the next product if a name comes after it.
  if (gap.includes(",") && (isListedName(next) || textOf(next) === "of")) return false;
  return piece.role !== "packaging" || !(gap.includes("/") || /^(?:of|price)$/.test(textOf(next)));
}

function sharesProduct(index: ProductIndex, run: ReadonlyArray<Piece>, piece: Piece): boolean {
  const said = run.flatMap(({ role, terms }) => (role === "packaging" || role === "other" ? [] : terms));
  const isNew = piece.role !== "packaging" && piece.terms.every((term) => !said.includes(term));
  const products = index.byTerm.get(piece.terms[0] ?? "") ?? [];
  return isNew && said.length > 0 && products.some(({ terms }) => said.every((term) => terms.has(term)));
}

export function isListedName(piece: Piece | undefined): boolean {
  return piece?.role === "name" || piece?.role === "exact";
}

function isName(piece: Piece): boolean {
  return isListedName(piece) || piece.role === "unknown";
}
