/** Finds products in any prose, for a reader that has no catalogue and learns the ids as a run goes on. */
import { remembered } from "@longhaul/core";
import { normalise } from "./words.ts";

/** People leave these words of an id out, so that "Coke" means both `coke-can` and `coke-bottle`. */
const OPTIONAL_WORDS = new Set(
  "can bottle bag bar pack box small large family party classic plain".split(" "),
);
const MOST_WORDS_IN_A_NAME = 4;
const BEGINNING_LENGTH = 3;
const LONGEST_LABEL = 100;
/** A word keeps its apostrophes and ampersands here, so that its place in the text is known. */
const WRITTEN_WORD = /[\p{L}\d][\p{L}\d'&]*/gu;

function stemOf(word: string): string {
  return normalise(word)
    .replaceAll("&", "")
    .replace(/(?<=..)s$/, "");
}

function stemsOf(name: string): string[] {
  return (name.match(WRITTEN_WORD) ?? []).map(stemOf);
}

/** The products that a run has had so far, by what people call them. */
export class ProductNames {
  /** The keys are stems that are run together, so that "Kit Kat" finds `kitkat`. */
  readonly #idsByName = remembered(new Map<string, string[]>());
  /** The first letter of each name, its first two, and so on up to `BEGINNING_LENGTH`. */
  readonly #beginnings = remembered(new Set<string>());
  readonly #knownIds = remembered(new Set<string>());

  add(id: string): void {
    if (this.#knownIds.has(id)) return;
    this.#knownIds.add(id);
    const stems = stemsOf(id);
    const shortName = stems.filter((stem, at) => at === 0 || !OPTIONAL_WORDS.has(stem));
    this.#addName(id, stems);
    this.#addName(id, shortName);
  }

  /** Learns the brand with which a label begins, since the id may lack it: "Coca-Cola 12 oz can" is `coke-can`. */
  addLabel(id: string, label: string): void {
    const brand = stemsOf(label.slice(0, LONGEST_LABEL)).slice(0, 2);
    if (brand.length === 2 && /^\D+$/.test(brand.join(""))) this.#addName(id, brand);
  }

  /** Replaces each name in a text, from left to right and the longest first. `ids` are all that the name may mean. */
  replaceIn(text: string, replacementFor: (ids: ReadonlyArray<string>) => string): string {
    const words = [...text.matchAll(WRITTEN_WORD)];
    const stems = words.map(([word]) => stemOf(word));
    let replaced = "";
    let copiedUpTo = 0;
    for (const [at, first] of words.entries()) {
      if (first.index < copiedUpTo) continue;
      const name = this.#longestNameAt(stems, at);
      const last = name && words[name.lastWord];
      if (!last) continue;
      replaced += text.slice(copiedUpTo, first.index) + replacementFor(name.ids);
      copiedUpTo = last.index + last[0].length;
    }
    return replaced + text.slice(copiedUpTo);
  }

  #longestNameAt(stems: ReadonlyArray<string>, first: number) {
    let longest: { ids: string[]; lastWord: number } | undefined;
    let name = "";
    for (let at = first; at < Math.min(first + MOST_WORDS_IN_A_NAME, stems.length); at++) {
      name += stems[at];
      // Most words begin no name, and this spares them the longer look-ups.
      if (!this.#beginnings.has(name.slice(0, BEGINNING_LENGTH))) break;
      const ids = this.#idsByName.get(name);
      if (ids) longest = { ids, lastWord: at };
    }
    return longest;
  }

  #addName(id: string, stems: ReadonlyArray<string>): void {
    const name = stems.join("");
    for (let length = 1; length <= BEGINNING_LENGTH; length++) this.#beginnings.add(name.slice(0, length));
    const ids = this.#idsByName.get(name) ?? [];
    if (!ids.includes(id)) this.#idsByName.set(name, [...ids, id]);
  }
}
