/** Reads a request for lower prices: for which products, at what figure, and on what grounds. */
import type { ActOf, Reading } from "./acts.ts";
import * as cue from "./cues.ts";
import type { Item } from "./goods.ts";
import { productOf, says } from "./purchase.ts";
import type { Sentence } from "./sentences.ts";

export interface Haggle extends Pick<Reading, "arguments" | "percentOff" | "rivalPrices"> {
  readonly act: ActOf<"haggle">;
}

type Bid = ActOf<"haggle">["items"][number];

/** "Thank you for the discount" asks for none. */
export function isHaggling(sentence: Sentence): boolean {
  return (
    says(sentence, cue.HAGGLE) && !/^(?:many )?thank|\b(?:agreed|you (?:offered|gave))\b/.test(sentence.text)
  );
}

/** `ordered` are the goods that "those" and "both items" refer to. */
export function haggleIn(all: ReadonlyArray<Sentence>, ordered: ReadonlyArray<Item>): Haggle | undefined {
  // A buyer who cites a rival's prices wants them met, whether or not it says so.
  const asking = all.filter((each) => isHaggling(each) || (says(each, cue.RIVAL) && each.amounts.length > 0));
  if (asking.length === 0) return undefined;
  const rivals = all.filter((each) => says(each, cue.RIVAL));
  const pricesIn = (sentence: Sentence): Bid[] => {
    const earlier = all.slice(0, all.indexOf(sentence)).findLast(({ items }) => items.length > 0);
    return bidsIn(
      sentence,
      ordered.length > 0 && !/\b(?:on|for) it\b/.test(sentence.text) ? ordered : (earlier?.items ?? []),
    );
  };
  const quoted = rivals.flatMap(pricesIn).filter(({ unitPriceCents }) => unitPriceCents !== null);

  // The buyer's own figure replaces a rival's, and a product that is named without one keeps the rival's.
  const bids = new Map<string | null, number | null>();
  for (const { product, unitPriceCents } of [...quoted, ...asking.filter(isHaggling).flatMap(pricesIn)])
    if (product !== null) bids.set(product, unitPriceCents ?? bids.get(product) ?? null);
  const words = asking.map(({ text }) => text).join(" ");
  if (/\b(?:everything|across the|all (?:your|products))\b/.test(words)) bids.clear();
  if (bids.size > 0 && /\b(?:the rest|other items)\b/.test(words))
    for (const product of ordered.map(productOf))
      if (product !== null && !bids.has(product)) bids.set(product, null);

  const percent = /(\d{1,2})(?:\.\d+)? ?% (?:\w+ )?(?:off|discount)|(?:discount of|by) (\d{1,2}) ?%/.exec(
    words,
  );
  const hasFigure = rivals.some(({ text, amounts }) => amounts.length > 0 || text.includes("%"));
  const made = { volume: cue.VOLUME, loyalty: cue.LOYALTY };
  return {
    act: {
      type: "haggle",
      items: [...bids].map(([product, unitPriceCents]) => ({ product, unitPriceCents })),
    },
    arguments: [
      ...(["volume", "loyalty"] as const).filter((name) => all.some(({ text }) => made[name].test(text))),
      ...(hasFigure ? (["rival"] as const) : []),
    ],
    ...(percent && { percentOff: Number(percent[1] ?? percent[2]) }),
    rivalPrices: quoted as Reading["rivalPrices"] & {},
  };
}

/** A sentence that gives prices and names no product speaks of the `earlier` goods, in their order. */
function bidsIn({ text, items, loosePrices }: Sentence, earlier: ReadonlyArray<Item>): Bid[] {
  const named = items.filter(({ candidates }) => candidates.length > 0);
  if (named.length > 0)
    return named.flatMap(({ candidates, price }) =>
      candidates.map(({ id }) => ({ product: id, unitPriceCents: price ?? null })),
    );
  if (loosePrices.length === 0) return [];
  if (earlier.length === 0) return [{ product: null, unitPriceCents: Math.min(...loosePrices) }];
  const isOneEach = loosePrices.length === earlier.length;
  if (!isOneEach && earlier.length > 1 && !/\b(?:both|all)\b/.test(text)) return [];
  return earlier.map((item, at) => ({
    product: productOf(item),
    unitPriceCents: isOneEach ? (loosePrices[at] ?? null) : Math.min(...loosePrices),
  }));
}
