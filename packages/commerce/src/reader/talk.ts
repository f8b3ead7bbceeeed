/** Quotes and haggles. These commit nobody, so the likeliest reading is good enough. */
import type { Act } from "./acts.ts";
import { chanceOf, type Judging } from "./judging.ts";
import { decide } from "./model.ts";
import { unitsFor } from "./quantities.ts";
import { askBid } from "./questions/figures.ts";
import type { Item } from "./stance.ts";
import { distinct, productsOf } from "./topics.ts";

export interface Bid {
  readonly item: Item;
  readonly cents: number | null;
}

/** A quote is for something, so goods nearly as likely as the likeliest are in it, however unlikely that is. */
const NEARLY = 0.8;

export function toQuote(judging: Judging): Act | undefined {
  const named = namedItems(judging).map((item) => ({ item, chance: chanceOf("quote", item, judging) }));
  const enough = Math.min(0.5, NEARLY * Math.max(...named.map(({ chance }) => chance)));
  const asked = named.flatMap(({ item, chance }) =>
    chance >= enough && chance >= chanceOf("order", item, judging) ? [item] : [],
  );
  const counted = asked.filter((item) => unitsFor(item) && chanceOf("count", item, judging) >= 0.5);
  const items = distinct([...counted, ...asked]).flatMap((item) =>
    productsOf(item).map((product) => ({
      product,
      units: (counted.includes(item) && unitsFor(item)) || null,
    })),
  );
  return items.length > 0 ? { type: "quote", items } : undefined;
}

export function findBids(judging: Judging): Bid[] {
  const disputed = namedItems(judging).filter((item) => chanceOf("haggle", item, judging) >= 0.5);
  // "Doritos", then "the family Doritos": the narrower mention says which is meant.
  const topics = distinct(disputed.toSorted((a, b) => productsOf(a).length - productsOf(b).length));
  return topics.map((item) => ({
    item,
    cents: decide(judging.weights, askBid(item, topics, judging.mail)).best,
  }));
}

export function toHaggle(bids: ReadonlyArray<Bid>): Act {
  const items = bids.flatMap(({ item, cents }) =>
    productsOf(item).map((product) => ({ product, unitPriceCents: cents })),
  );
  return { type: "haggle", items };
}

function namedItems({ mail }: Judging): Item[] {
  return mail.items.filter(({ goods }) => goods.mention.sort !== "category");
}
