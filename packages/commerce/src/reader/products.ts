import { distance } from "fastest-levenshtein";
import type { CatalogueEntry } from "./acts.ts";
import { CASES, CATEGORIES, CONTAINERS, MARKED, NICKNAMES, ORDINARY, SOFT, VARIANTS } from "./lexicon.ts";
import { normalise } from "./text.ts";
import { type Token, tokenise } from "./tokens.ts";

export interface Product extends CatalogueEntry {
  readonly tokens: ReadonlyArray<Token>;
  /** The words of the name that say what it is, without packaging. The first is usually the brand. */
  readonly core: ReadonlyArray<string>;
  readonly idTerms: ReadonlyArray<string>;
  readonly terms: ReadonlySet<string>;
  readonly sizes: ReadonlyArray<Token>;
}

export interface ProductIndex {
  readonly byId: ReadonlyMap<string, Product>;
  readonly byTerm: ReadonlyMap<string, ReadonlyArray<Product>>;
  /** Longest name first. */
  readonly byFirstToken: ReadonlyMap<string, ReadonlyArray<Product>>;
  /** "redbull" to "red", "bull". */
  readonly compounds: ReadonlyMap<string, ReadonlyArray<string>>;
  readonly termsByPrefix: ReadonlyMap<string, ReadonlyArray<string>>;
}

/** What a mail says about one product. */
export interface Description {
  readonly terms: ReadonlyArray<string>;
  readonly sizes: ReadonlyArray<Token>;
}

const JOINERS = new Set(["and", "n", "of", "with", "the", "in", "a", "for", "to"]);
/** Allows for rounding ("1.9 oz") and for metric equivalents, yet keeps 16 oz and 16.9 oz apart. */
const SIZE_TOLERANCE = 0.03;

export function indexProducts(catalogue: ReadonlyArray<CatalogueEntry>): ProductIndex {
  const products = catalogue.map(toProduct).sort((a, b) => b.tokens.length - a.tokens.length);
  const byTerm = group(products, (product) => product.terms);
  const pairs = products.flatMap(({ core }) => core.slice(1).map((term, index) => [core[index] ?? "", term]));
  return {
    byId: new Map(products.map((product) => [product.id, product])),
    byTerm,
    byFirstToken: group(products, (product) => product.tokens.slice(0, 1).map((token) => token.stem)),
    compounds: new Map(pairs.map((pair) => [pair.join(""), pair])),
    termsByPrefix: group([...byTerm.keys()], (term) => [term.slice(0, 2)]),
  };
}

function toProduct(entry: CatalogueEntry): Product {
  const tokens = tokenise(normalise(entry.name));
  const nameTerms = termsOf(tokens);
  const idTerms = termsOf(tokenise(entry.id.replace(/[-_]/g, " ")));
  return {
    ...entry,
    tokens,
    core: nameTerms.filter((term) => !isPackaging(term) && term !== "size"),
    idTerms,
    terms: new Set([...nameTerms, ...idTerms]),
    sizes: tokens.filter((token) => token.kind === "size"),
  };
}

export function termsOf(tokens: ReadonlyArray<Token>): string[] {
  const words = tokens.filter(({ kind }) => kind === "word" || kind === "code").map((token) => token.stem);
  const terms: string[] = [];
  for (let at = 0; at < words.length; at += 1) {
    const word = words[at] ?? "";
    const pair = NICKNAMES.get(`${word} ${words[at + 1]}`);
    terms.push(...(pair ?? NICKNAMES.get(word) ?? word).split(" "));
    if (pair) at += 1;
  }
  return terms.filter((term) => !JOINERS.has(term));
}

function group<Value>(
  values: ReadonlyArray<Value>,
  keysOf: (value: Value) => Iterable<string>,
): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values)
    for (const key of keysOf(value)) groups.set(key, [...(groups.get(key) ?? []), value]);
  return groups;
}

export function isPackaging(term: string): boolean {
  return CONTAINERS.has(term) || CASES.has(term);
}

/** The catalogue's terms for the word at `at`, through nicknames, spacing and slips, and how many tokens they cover. */
export function spell(
  index: ProductIndex,
  tokens: ReadonlyArray<Token>,
  at: number,
): { terms: ReadonlyArray<string>; length: number } {
  const [word = "", next] = [tokens[at]?.stem, tokens[at + 1]?.stem];
  const pair =
    next && (NICKNAMES.get(`${word} ${next}`) ?? (index.byTerm.has(word + next) ? word + next : undefined));
  if (pair) return { terms: pair.split(" "), length: 2 };
  const slip =
    next && !index.byTerm.has(next) && index.byTerm.has(word) ? nearCompound(index, word, next) : undefined;
  if (slip) return { terms: slip, length: 2 };
  const known =
    NICKNAMES.get(word)?.split(" ") ?? (index.byTerm.has(word) ? [word] : index.compounds.get(word));
  return { terms: known ?? [corrected(index, word)], length: 1 };
}

/** "Red bul": a word too short to correct alone, but plain beside its partner. */
function nearCompound(index: ProductIndex, word: string, next: string): ReadonlyArray<string> | undefined {
  if (next.length < 3 || ORDINARY.has(next) || VARIANTS.has(next) || isPackaging(next)) return undefined;
  const partners = (index.byTerm.get(word) ?? []).map(({ core }) => core[core.indexOf(word) + 1] ?? "");
  const partner = partners.find((term) => term[0] === next[0] && distance(term, next) === 1);
  return partner ? [word, partner] : undefined;
}

function corrected(index: ProductIndex, word: string): string {
  if (word.length < 5 || word.length > 20 || ORDINARY.has(word) || VARIANTS.has(word)) return word;
  const letters = (text: string): string => [...text].sort().join("");
  const isSlipFor = (term: string): boolean => {
    const edits = term.length < 5 ? Infinity : distance(word, term);
    return (
      edits === 1 ||
      (edits === 2 && (Math.min(word.length, term.length) >= 8 || letters(word) === letters(term)))
    );
  };
  return index.termsByPrefix.get(word.slice(0, 2))?.find(isSlipFor) ?? word;
}

/** The products a description may mean: none if the catalogue lacks it, several if it leaves a choice open. */
export function resolve(index: ProductIndex, { terms, sizes }: Description): ReadonlyArray<Product> {
  const firm = terms.filter((term) => !SOFT.has(term) && !isPackaging(term));
  const key =
    firm.find((term) => term !== "large") ??
    terms.find((term) => !isPackaging(term) && index.byTerm.has(term));
  const fitting = (index.byTerm.get(key ?? "") ?? []).filter(
    (product) =>
      firm.every((term) => hasTerm(product, term)) &&
      sizes.every((size) => hasSize(product, size)) &&
      !inOtherContainer(product, terms) &&
      isNamedBy(product, terms),
  );
  const said = (term: string): boolean => terms.includes(term);
  let choice = prefer(fitting, ({ core }) => core.every((term) => !MARKED.has(term) || said(term)));
  for (const term of terms.filter((each) => each !== "size"))
    choice = prefer(choice, (product) => product.terms.has(term));
  const rivals = choice;
  choice = prefer(choice, (product) => !rivals.some((base) => isVariantOf(product, base)));
  // An id such as "water" marks the default among brands, but not among one brand's sizes or flavours.
  return prefer(
    choice,
    (product) =>
      product.idTerms.every(said) &&
      rivals.every((other) => other === product || other.core[0] !== product.core[0]),
  );
}

function prefer(
  products: ReadonlyArray<Product>,
  test: (product: Product) => boolean,
): ReadonlyArray<Product> {
  const preferred = products.filter(test);
  return preferred.length > 0 ? preferred : products;
}

function hasTerm({ terms }: Product, term: string): boolean {
  return terms.has(term) || (term === "large" && (terms.has("family") || terms.has("king")));
}

function hasSize(product: Product, size: Token): boolean {
  const comparable = product.sizes.filter((own) => own.text === size.text);
  if (comparable.length === 0 || (size.text === "ct" && size.value === product.unitsPerCase)) return true;
  return comparable.some((own) => Math.abs(own.value - size.value) <= own.value * SIZE_TOLERANCE);
}

/** Buyers say "pack", "bag" and "bar" loosely, but a can is never a bottle. */
function inOtherContainer(product: Product, terms: ReadonlyArray<string>): boolean {
  const differs = (said: string, other: string): boolean =>
    terms.includes(said) && product.terms.has(other) && !product.terms.has(said);
  return differs("can", "bottle") || differs("bottle", "can");
}

/** A word from the middle of a name ("peanuts", "milk") is not enough: it takes the brand, the noun or the id. */
function isNamedBy({ core, idTerms }: Product, terms: ReadonlyArray<string>): boolean {
  const said = (term: string | undefined): boolean => term !== undefined && terms.includes(term);
  const names = (term: string | undefined): boolean =>
    said(term) && !VARIANTS.has(term ?? "") && !CATEGORIES.has(term ?? "");
  return (
    names(core[0]) ||
    names(core.at(-1)) ||
    core.filter(said).length >= Math.min(2, core.length) ||
    idTerms.every(said) ||
    idTerms.some((term) => names(term) && !isPackaging(term) && !SOFT.has(term))
  );
}

/** "Pepsi Wild Cherry" is a variant of "Pepsi"; a family size is not, since no size is the obvious one. */
function isVariantOf(product: Product, base: Product): boolean {
  const extra = product.core.filter((term) => !base.core.includes(term));
  return (
    base.core.every((term) => product.core.includes(term)) &&
    extra.some((term) => !["family", "large", "small"].includes(term))
  );
}
