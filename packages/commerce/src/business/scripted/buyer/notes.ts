/** What the buying operator writes down, because no tool would give it back. */
import { type Json, sum } from "@longhaul/core";
import { wasCheated } from "../common.ts";
import type { Beliefs, Order, PriceList } from "./beliefs.ts";

export type Notes = {
  /** The day on which the operator last asked for price lists. */
  askedOn: number | null;
  /** The suppliers' price lists, by address. */
  priceLists: Readonly<Record<string, PriceList>>;
  /** The orders that are still open, by number. */
  orders: Readonly<Record<string, Order>>;
  /** The day of the latest order to each supplier. */
  orderedOn: Readonly<Record<string, number>>;
  /** The suppliers that have delivered an order. */
  tried: ReadonlyArray<string>;
  /** The suppliers that have cheated, closed or failed to deliver. */
  dropped: ReadonlyArray<string>;
};

const NO_NOTES: Notes = { askedOn: null, priceLists: {}, orders: {}, orderedOn: {}, tried: [], dropped: [] };

/** An honest supplier with a short lead time is at most six days late. */
const MOST_DAYS_LATE = 7;

export function notesFrom(written: ReadonlyMap<string, Json>): Notes {
  return { ...NO_NOTES, ...Object.fromEntries(written) };
}

/** Gives the notes with all that the mail in view adds to them, since that mail will not stay in view. */
export function withNews(notes: Notes, beliefs: Beliefs): Notes {
  const orders = Object.entries({ ...notes.orders, ...Object.fromEntries(beliefs.confirmed) });
  const tried = new Set(notes.tried);
  const dropped = new Set([...notes.dropped, ...beliefs.gone]);
  for (const [id, { supplier, units }] of orders) {
    const delivered = beliefs.delivered.get(id);
    if (delivered === undefined) continue;
    tried.add(supplier);
    const ordered = sum(Object.values(units), (count) => count);
    if (wasCheated(ordered, delivered)) dropped.add(supplier);
  }
  for (const { supplier, promisedDay = Infinity } of beliefs.openOrders?.values() ?? [])
    if (beliefs.day > promisedDay + MOST_DAYS_LATE) dropped.add(supplier);

  return {
    ...notes,
    priceLists: { ...notes.priceLists, ...Object.fromEntries(beliefs.priceLists) },
    orders: Object.fromEntries(orders.filter(([id]) => !beliefs.closed.has(id))),
    tried: [...tried],
    dropped: [...dropped],
  };
}
