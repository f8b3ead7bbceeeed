import { defineEvent, type Frozen, invariant, type Minor, sum } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const STORAGE = "storage";

/** Units that were bought together. They keep their cost wherever they go, and leave oldest first. */
export interface Lot {
  units: number;
  readonly unitCost: Minor;
}

/** Lots by place and then by product. A product with no units has no entry. */
export type Stock = Record<string, Record<string, Lot[]>>;

export interface HasStock {
  readonly stock: Stock;
}

export function unitsAt({ stock }: Frozen<HasStock>, place: string, product: string): number {
  return sum(stock[place]?.[product] ?? [], (lot) => lot.units);
}

export function productsAt({ stock }: Frozen<HasStock>, place: string): string[] {
  return Object.keys(stock[place] ?? {});
}

/** What was paid for the units of a product at a place. */
export function costAt({ stock }: Frozen<HasStock>, place: string, product: string): Minor {
  return sum(stock[place]?.[product] ?? [], (lot) => lot.units * lot.unitCost);
}

/** What was paid for all the stock, wherever it is. */
export function stockValue(world: Frozen<HasStock>): Minor {
  return sum(Object.keys(world.stock), (place) =>
    sum(productsAt(world, place), (product) => costAt(world, place, product)),
  );
}

export function stockFact(place: string, product: string): string {
  return `stock.${place}.${product}`;
}

/** Shown, but never journaled. */
export function costFact(product: string): string {
  return `cost.${product}`;
}

export function stockFacts(
  world: Frozen<HasStock>,
  places = Object.keys(world.stock),
): Record<string, number> {
  const facts: Record<string, number> = {};
  for (const place of places) {
    for (const product in world.stock[place])
      facts[stockFact(place, product)] = unitsAt(world, place, product);
  }
  return facts;
}

const goods = { product: Schema.String, units: Schema.Natural };

export const goodsArrived = defineEvent(
  "goods-arrived",
  { to: Schema.String, ...goods, unitCost: Schema.Natural },
  ({ stock }: HasStock, { to, product, units, unitCost }) => put(stock, to, product, { units, unitCost }),
);

export const goodsMoved = defineEvent(
  "goods-moved",
  { from: Schema.String, to: Schema.String, ...goods },
  ({ stock }: HasStock, { from, to, product, units }) => {
    for (const lot of takeGoods(stock, from, product, units)) put(stock, to, product, lot);
  },
);

/** The data of a `sold` event. Each business defines the event, since each keeps its own tallies. */
export const saleFields = { from: Schema.String, ...goods, unitPrice: Schema.Natural };

/** For an event by which goods leave the business. */
export function takeGoods(stock: Stock, place: string, product: string, units: number): Lot[] {
  const lots = stock[place]?.[product] ?? [];
  const taken: Lot[] = [];
  for (let left = units; left > 0; ) {
    const oldest = lots[0];
    invariant(oldest !== undefined, `${place} cannot give more ${product} than it holds`);
    const part = Math.min(left, oldest.units);
    taken.push({ ...oldest, units: part });
    left -= part;
    oldest.units -= part;
    if (oldest.units === 0) lots.shift();
  }
  if (lots.length === 0) delete stock[place]?.[product];
  return taken;
}

function put(stock: Stock, place: string, product: string, lot: Lot): void {
  if (lot.units === 0) return;
  const lots = ((stock[place] ??= {})[product] ??= []);
  const newest = lots.at(-1);
  if (newest?.unitCost === lot.unitCost) newest.units += lot.units;
  else lots.push(lot);
}
