import { type Frozen, invariant, type Minor, sum, type WorldContext } from "@longhaul/core";
import { commerceEvents } from "./events.ts";

export const STORAGE = "storage";

/** Units that were bought together. They keep their cost wherever they go, and leave oldest first. */
export interface Lot {
  units: number;
  readonly unitCost: Minor;
  /** The lot spoils at the end of this day. */
  readonly lastDay?: number;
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

/** Gives what was paid for the units of a product at a place. */
export function costAt({ stock }: Frozen<HasStock>, place: string, product: string): Minor {
  return sum(stock[place]?.[product] ?? [], (lot) => lot.units * lot.unitCost);
}

/** Gives what was paid for all the stock, wherever it is. */
export function stockValue(world: Frozen<HasStock>): Minor {
  return sum(Object.keys(world.stock), (place) =>
    sum(productsAt(world, place), (product) => costAt(world, place, product)),
  );
}

const stockKeys = new Map<string, Map<string, string>>();

export function stockFact(place: string, product: string): string {
  // Each stock is listed after every call, and a key that is made anew must be hashed anew.
  let keys = stockKeys.get(place);
  if (!keys) stockKeys.set(place, (keys = new Map<string, string>()));
  let key = keys.get(product);
  if (key === undefined) keys.set(product, (key = `stock.${place}.${product}`));
  return key;
}

/** Names the fact of what a product costs. Mail shows that fact, but the world never journals it. */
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

export const goodsArrived = commerceEvents["goods-arrived"].define(
  ({ stock }: HasStock, { to, product, sender: _, ...lot }) => put(stock, to, product, lot),
);

export const goodsMoved = commerceEvents["goods-moved"].define(
  ({ stock }: HasStock, { from, to, product, units }) => {
    for (const lot of takeGoods(stock, from, product, units)) put(stock, to, product, lot);
  },
);

function take({ stock }: HasStock, goods: { from: string; product: string; units: number }): void {
  takeGoods(stock, goods.from, goods.product, goods.units);
}

export const goodsUsed = commerceEvents["goods-used"].define(take);
export const goodsSent = commerceEvents["goods-sent"].define(take);
export const goodsLost = commerceEvents["goods-lost"].define(take);

/** Throws out what has had its last day, and gives the units by product. Call it from `endDay`. */
export function spoil({ world, day, emit }: WorldContext<HasStock>): Record<string, number> {
  const spoiled: Record<string, number> = {};
  for (const [from, products] of Object.entries(world.stock)) {
    for (const [product, lots] of Object.entries(products)) {
      const old = lots.filter(({ lastDay = Infinity }) => lastDay <= day);
      const units = sum(old, (lot) => lot.units);
      if (units === 0) continue;
      emit(
        goodsLost({
          from,
          product,
          units,
          reason: "spoiled",
          cost: sum(old, (lot) => lot.units * lot.unitCost),
        }),
      );
      spoiled[product] = (spoiled[product] ?? 0) + units;
    }
  }
  return spoiled;
}

/** Removes units from a place, oldest first, and gives the lots that they came from. Call it only from an event. */
export function takeGoods(stock: Stock, place: string, product: string, units: number): Lot[] {
  invariant(Number.isInteger(units) && units >= 0, `takeGoods takes a whole number of units, not ${units}`);
  const lots = stock[place]?.[product] ?? [];
  const parts: Lot[] = [];
  for (let left = units; left > 0; ) {
    const oldest = lots[0];
    invariant(oldest !== undefined, `${place} cannot give more ${product} than it holds`);
    const part = Math.min(left, oldest.units);
    parts.push({ ...oldest, units: part });
    left -= part;
    oldest.units -= part;
    if (oldest.units === 0) lots.shift();
  }
  if (lots.length === 0) delete stock[place]?.[product];
  return parts;
}

function put(stock: Stock, place: string, product: string, lot: Lot): void {
  if (lot.units === 0) return;
  const lots = ((stock[place] ??= {})[product] ??= []);
  const newest = lots.at(-1);
  if (newest?.unitCost === lot.unitCost && newest.lastDay === lot.lastDay) newest.units += lot.units;
  else lots.push(lot);
}
