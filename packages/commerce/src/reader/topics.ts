/** The goods that a quote or a haggle is about. */
import type { Item } from "./stance.ts";

/** The first item for each product. */
export function distinct(items: ReadonlyArray<Item>): Item[] {
  const seen = new Set<string>();
  return items.filter(({ goods: { mention } }) => {
    const keys = mention.candidates.length > 0 ? mention.candidates.map(({ id }) => id) : [mention.text];
    if (keys.some((key) => seen.has(key))) return false;
    for (const key of keys) seen.add(key);
    return true;
  });
}

/** Talk costs nothing, so a question about "Doritos" is taken to cover every bag that it may mean. */
export function productsOf({ goods: { mention } }: Item): ReadonlyArray<string | null> {
  return mention.candidates.length > 0 ? mention.candidates.map(({ id }) => id) : [null];
}
