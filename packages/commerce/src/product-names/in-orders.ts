/**
 * Finds a catalogue's products in a sentence of a mail to a supplier, by their full names or by any part that
 * tells them apart. It works on the mail reader's tokens, because a size or a number may belong to a name.
 */
import { distance } from "fastest-levenshtein";
import type { CatalogueEntry } from "../reader/acts.ts";
import { plain, type Token, tokensOf, wordSet } from "../reader/tokens.ts";

export interface Mention {
  /** The mention runs from the token at `from` up to, but not including, the token at `to`. */
  readonly from: number;
  readonly to: number;
  /** There is more than one candidate if the words fit several products. */
  readonly candidates: ReadonlyArray<CatalogueEntry>;
  /** The mention has a word of the product's id, or its whole name. "San Francisco" alone need not mean postcards. */
  readonly isStrong: boolean;
  /** The mention is misspelt, or has only words from the middle of a name. */
  readonly isGuess: boolean;
}

interface IndexedProduct {
  readonly entry: CatalogueEntry;
  readonly name: ReadonlyArray<string>;
  readonly id: ReadonlyArray<string>;
  /** These words of the name say what the product is, rather than how it is packed. */
  readonly distinctive: ReadonlyArray<string>;
  readonly words: ReadonlySet<string>;
}

export const PACKAGING = wordSet("can bottle bag bar pack box carton tub tube pouch set");
const GENERIC = wordSet("size small large family party original classic mini with and n of a x it");
/** A shorter word with one letter changed is too often another word. */
const SHORTEST_MISSPELLING = 7;

const isDistinctive = (word: string): boolean =>
  /^\p{L}/u.test(word) && !PACKAGING.has(word) && !GENERIC.has(word);

function tokenTextsOf(text: string): string[] {
  return tokensOf(plain(text)).flatMap((token) => (token.kind === "mark" ? [] : token.text));
}

function indexed(entry: CatalogueEntry): IndexedProduct {
  const [name, id] = [tokenTextsOf(entry.name), tokenTextsOf(entry.id)];
  // Buyers also write two words as one: "redbull", "powerbank".
  const joined = name.slice(1).map((word, at) => `${name[at]}${word}`);
  const words = new Set([...name, ...id.filter((word) => /^\p{L}{2}/u.test(word)), ...joined]);
  return { entry, name, id, distinctive: name.filter(isDistinctive), words };
}

export function productFinder(catalogue: ReadonlyArray<CatalogueEntry>): (tokens: Token[]) => Mention[] {
  const products = catalogue.map(indexed);
  const vocabulary = new Set(products.flatMap(({ words }) => [...words]));
  const spelling = ({ kind, text }: Token): string =>
    kind !== "word" || vocabulary.has(text) || text.length < SHORTEST_MISSPELLING
      ? text
      : ([...vocabulary].find((word) => word[0] === text[0] && distance(word, text) === 1) ?? text);

  return (tokens) => {
    const words = tokens.map(spelling);
    const mentions: Mention[] = [];
    for (let from = 0; from < tokens.length; from++) {
      if (!vocabulary.has(words[from] as string) || /^(?:with|and|of|a|x)$/.test(words[from] as string))
        continue;
      const { to, used, fitting } = longestRun(products, tokens, words, from);
      if (!used.some(isDistinctive)) continue;
      const best = likeliest(fitting, used);
      const has = (word: string | undefined): boolean => used.some((each) => word && each.includes(word));
      const isStrong = best.some(
        ({ id, distinctive }) => id.filter(isDistinctive).some(has) || distinctive.every(has),
      );
      const isNamed = best.some(({ distinctive }) => has(distinctive[0]) || has(distinctive.at(-1)));
      const isMisspelt = tokens.slice(from, to).some(({ text }, at) => text !== words[from + at]);
      const candidates = best.map(({ entry }) => entry);
      mentions.push({ from, to, candidates, isStrong, isGuess: isMisspelt || !(isStrong || isNamed) });
      from = to - 1;
    }
    return mentions;
  };
}

/** Finds the longest run of tokens, starting at `from`, whose words all belong to one product. */
function longestRun(
  products: ReadonlyArray<IndexedProduct>,
  tokens: ReadonlyArray<Token>,
  words: ReadonlyArray<string>,
  from: number,
): { to: number; used: string[]; fitting: ReadonlyArray<IndexedProduct> } {
  const used: string[] = [];
  let [to, fitting, gap] = [from, products, ""];
  for (let at = from; at < tokens.length; at++) {
    const [word, { kind }] = [words[at] as string, tokens[at] as Token];
    const fits = (product: IndexedProduct): boolean =>
      kind === "number" ? hasNumberAt(product, words, at) : product.words.has(word);
    const narrowed = fitting.filter(fits);
    // After a comma only a size or packaging can follow, since "Coke, Diet Coke" names two products.
    const startsNextProduct = gap.includes(",") && isDistinctive(word);
    const isRepeated =
      isDistinctive(word) &&
      narrowed.every(({ name }) => timesIn(used, word) >= Math.max(1, timesIn(name, word)));
    if (narrowed.length > 0 && !startsNextProduct && !isRepeated) {
      used.push(word);
      [to, fitting, gap] = [at + 1, narrowed, ""];
    } else if (
      at > from &&
      (/^[-(),&]$/.test(word) || (/^(?:of|the)$/.test(word) && !used.some(isDistinctive)))
    )
      gap += word;
    else break;
  }
  return { to, used, fitting };
}

function timesIn(words: ReadonlyArray<string>, word: string): number {
  return words.filter((each) => each === word).length;
}

/** A number is part of a name, as in "SPF 50", only beside the word that it has there. */
function hasNumberAt({ name }: IndexedProduct, words: ReadonlyArray<string>, at: number): boolean {
  const place = name.indexOf(words[at] as string);
  const following = words[at + 1] === "-" ? words[at + 2] : words[at + 1];
  return place >= 0 && (name[place + 1] === following || (place > 0 && name[place - 1] === words[at - 1]));
}

/** "Coke cans" fits Diet Coke too, but is the whole id of only one product. */
function likeliest(
  fitting: ReadonlyArray<IndexedProduct>,
  used: ReadonlyArray<string>,
): ReadonlyArray<IndexedProduct> {
  const isWhole = (words: ReadonlyArray<string>): boolean => words.every((word) => used.includes(word));
  const rankings = [fitting.filter(({ name }) => isWhole(name)), fitting.filter(({ id }) => isWhole(id))];
  return rankings.find(({ length }) => length === 1) ?? fitting;
}
