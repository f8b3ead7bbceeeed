/** The market's products, as real exports and real suppliers name them. */
import { entriesCalled, type Product } from "@longhaul/commerce";
import { type Minor, toMinor } from "@longhaul/core";
import type { LiveFile } from "./file.ts";

type Names = Pick<LiveFile, "market" | "aliases">;

const PRICE =
  /[$€£] ?(\d{1,7}(?:\.\d\d?)?)(?![\d,]\d)|(?<![\d.,])(\d{1,7}\.\d\d)(?!\d| ?(?:oz|l|ml|kg|g|lb)\b)/i;
const BY_THE_CASE = /^\W*(?:(?:per|a|for an?|for one) )?case\b(?: of (\d+))?/i;
const LONGEST_LINE = 300;
/** Outlook and its like put the earlier mail below this, with no mark on its lines. */
const EARLIER_MAIL = /^(?:-{2,} ?Original Message|From: .*\n(?:Sent|Date): )/im;

/** Gives the one product that a text names, by the owner's name for it, its full name or its id. */
export function productIn(text: string, { market, aliases }: Names): Product | undefined {
  const named = entriesCalled(market?.products ?? [], text, { strictness: "contains-name", aliases });
  return named.length === 1 ? named[0] : undefined;
}

/**
 * Reads a unit price from each line that has one product and a figure. A figure above the retail price is
 * taken for a total, and is left out.
 */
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
