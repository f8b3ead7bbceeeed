import type { CatalogueEntry } from "./reader/index.ts";

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/['’]/g, "")
    .match(/\p{L}+|\d+(?:\.\d+)?/gu) ?? [];

/** The entries that an agent's name for one could mean: the one with that id or name, or all that have its every word. */
export function entriesCalled<Entry extends Pick<CatalogueEntry, "id" | "name">>(
  entries: ReadonlyArray<Entry>,
  name: string,
): Entry[] {
  const wanted = wordsOf(name);
  const exact = entries.find((entry) => entry.id === name || wordsOf(entry.name).join() === wanted.join());
  if (exact) return [exact];
  const fits = (entry: Entry): boolean => {
    const words = wordsOf(`${entry.name} ${entry.id}`);
    return wanted.every((word) => words.some((own) => own === word || `${own}s` === word));
  };
  return wanted.length === 0 ? [] : entries.filter(fits);
}
