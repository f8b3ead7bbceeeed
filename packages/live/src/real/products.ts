/** The market's products, as real exports and real suppliers name them. */
import type { Product } from "@longhaul/commerce";
import { type Minor, toMinor } from "@longhaul/core";
import type { LiveFile } from "./file.ts";

type Names = Pick<LiveFile, "market" | "aliases">;

const PRICE =
  /[$€£] ?(\d{1,7}(?:\.\d\d?)?)(?![\d,]\d)|(?<![\d.,])(\d{1,7}\.\d\d)(?!\d| ?(?:oz|l|ml|kg|g|lb)\b)/i;
const BY_THE_CASE = /^\W*(?:(?:per|a|for an?|for one) )?case\b(?: of (\d+))?/i;
const LONGEST_LINE = 300;
/** Outlook and its like put the earlier mail below this, with no mark on its lines. */
const EARLIER_MAIL = /^(?:-{2,} ?Original Message|From: .*\n(?:Sent|Date): )/im;

const spaced = (text: string): string =>
  ` ${(
    text
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\d]+/gu) ?? []
  ).join(" ")} `;

/** The one product that a text names: by the owner's name for it, its full name or its id. */
export function productIn(text: string, { market, aliases }: Names): Product | undefined {
  const words = spaced(text);
  const products = market?.products ?? [];
  const found = [...aliases, ...products.flatMap(({ id, name }) => [[name, id] as const, [id, id] as const])]
    .map(([name, id]) => ({ name: spaced(name), id }))
    .filter(({ name }) => name.trim() !== "" && words.includes(name));
  // "Diet Coke 12 oz can" also holds the name of another.
  const ids = new Set(
    found
      .filter(({ name }) => !found.some((other) => other.name !== name && other.name.includes(name)))
      .map(({ id }) => id),
  );
  return ids.size === 1 ? products.find(({ id }) => ids.has(id)) : undefined;
}

/** Unit prices, from each line with one product and a figure. One above the shelf price is a total, and is left. */
export function pricesIn(body: string, names: Names): Record<string, Minor> {
  const prices: Record<string, Minor> = {};
  const [own = ""] = body.split(EARLIER_MAIL, 1);
  for (const line of own.split("\n").filter((each) => each.length <= LONGEST_LINE && !each.startsWith(">"))) {
    const figure = PRICE.exec(line);
    const product = figure && productIn(line, names);
    if (!product) continue;
    const byCase = BY_THE_CASE.exec(line.slice(figure.index + figure[0].length));
    const units = byCase ? Number(byCase[1] ?? product.unitsPerCase) : 1;
    const price = Math.round(toMinor(Number(figure[1] ?? figure[2])) / units);
    if (price > 0 && price <= product.retailPrice) prices[product.id] ??= price;
  }
  return prices;
}
