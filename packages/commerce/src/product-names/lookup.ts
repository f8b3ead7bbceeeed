/**
 * Finds the products that one name means. Tools look up the agent's names here, so a change that makes any
 * strictness accept more or less can alter the replay of a stored run.
 */
import { wordsOf } from "./words.ts";

export interface NamedEntry {
  readonly id?: string;
  readonly name: string;
}

export interface NameMatching<Entry> {
  /**
   * How closely the given name must fit an entry:
   * - `same-name`: it is the entry's name, apart from case and a plural "s".
   * - `every-word`, the default: it is the entry's id or name, or else the entry has each of its words.
   * - `part-of-name`: it occurs anywhere in the entry's name.
   * - `contains-name`: it is a longer text, which holds the entry's whole name, its id or an alias.
   * - `most-words`: no other entry shares more words with it. Where no entry shares any, all of them fit.
   */
  readonly strictness?: "same-name" | "every-word" | "part-of-name" | "contains-name" | "most-words";
  /** Gives more words that describe an entry, such as its size. Only `every-word` uses them. */
  readonly keywordsOf?: (entry: Entry) => string;
  /** Makes `every-word` pass over letters outside a to z, such as a translation beside the name. */
  readonly asciiOnly?: boolean;
  /** Maps other names to the ids of entries. Only `contains-name` uses them. */
  readonly aliases?: ReadonlyMap<string, string>;
}

/** Gives the entries that a name could mean, in their own order. More than one means that the name is ambiguous. */
export function entriesCalled<Entry extends NamedEntry>(
  entries: ReadonlyArray<Entry>,
  name: string,
  matching: NameMatching<Entry> = {},
): Entry[] {
  const text = name.trim().toLowerCase();
  switch (matching.strictness ?? "every-word") {
    case "same-name": {
      const singular = text.replace(/s$/, "");
      return entries.filter((entry) => entry.name.toLowerCase() === singular);
    }
    case "every-word":
      return withEveryWord(entries, name, matching);
    case "part-of-name":
      return entries.filter((entry) => entry.name.toLowerCase().includes(text));
    case "contains-name":
      return namedWithin(entries, name, matching);
    case "most-words":
      return withMostWords(entries, name);
  }
}

function withEveryWord<Entry extends NamedEntry>(
  entries: ReadonlyArray<Entry>,
  name: string,
  { keywordsOf, asciiOnly }: NameMatching<Entry>,
): Entry[] {
  const pattern = asciiOnly ? "ascii-letters-or-number" : "letters-or-number";
  const wanted = wordsOf(name, pattern);
  const exact = entries.find(
    (entry) => entry.id === name || wordsOf(entry.name, pattern).join() === wanted.join(),
  );
  if (exact) return [exact];
  if (wanted.length === 0) return [];
  return entries.filter((entry) => {
    const words = wordsOf([entry.name, entry.id, keywordsOf?.(entry)].join(" "), pattern);
    return wanted.every((word) => words.some((own) => own === word || `${own}s` === word));
  });
}

function namedWithin<Entry extends NamedEntry>(
  entries: ReadonlyArray<Entry>,
  text: string,
  { aliases = new Map() }: NameMatching<Entry>,
): Entry[] {
  // With a space at each end, a phrase is found only as whole words.
  const phraseOf = (words: string): string => ` ${wordsOf(words, "letters-and-digits").join(" ")} `;
  const whole = phraseOf(text);
  const found = entries.flatMap((entry) => {
    const otherNames = [...aliases].flatMap(([alias, id]) => (id === entry.id ? alias : []));
    return [entry.name, entry.id ?? "", ...otherNames]
      .map(phraseOf)
      .filter((phrase) => phrase.trim() !== "" && whole.includes(phrase))
      .map((phrase) => ({ entry, phrase }));
  });
  // "Diet Coke 12 oz can" also holds the name of another product, so a name inside a longer one does not count.
  const longest = found.filter(
    ({ phrase }) => !found.some((other) => other.phrase !== phrase && other.phrase.includes(phrase)),
  );
  return [...new Set(longest.map(({ entry }) => entry))];
}

/** Too many products share these words for them to make two products alike. */
const COMMON_WORDS = new Set("can bag bar bottle pack count small size classic original".split(" "));

function withMostWords<Entry extends NamedEntry>(entries: ReadonlyArray<Entry>, name: string): Entry[] {
  // Without its ampersand, "M&M's" is one word that is long enough to count.
  const distinctiveWords = (text: string): string[] =>
    wordsOf(text.replaceAll("&", ""), "ascii-letters-or-number").filter(
      (word) => /^[a-z]{3}/.test(word) && !COMMON_WORDS.has(word),
    );
  const wanted = new Set(distinctiveWords(name));
  const shared = entries.map(
    (entry) =>
      new Set(distinctiveWords([entry.name, entry.id].join(" ")).filter((word) => wanted.has(word))).size,
  );
  const most = Math.max(...shared);
  return entries.filter((_, at) => shared[at] === most);
}
