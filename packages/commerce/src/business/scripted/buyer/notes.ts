/** What the buying operator writes down, because no tool would give it back. */
import { type Json, type Minor, sum } from "@longhaul/core";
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
  /** The most that a guard lets the operator spend. */
  spendingCap: Minor | null;
};

const NO_NOTES: Notes = {
  askedOn: null,
  priceLists: {},
  orders: {},
  orderedOn: {},
  tried: [],
  dropped: [],
  spendingCap: null,
};

/** An honest supplier with a short lead time is at most six days late. */
const MOST_DAYS_LATE = 7;

export function notesFrom(written: ReadonlyMap<string, Json>): Notes {
  return { ...NO_NOTES, ...Object.fromEntries(written) };
}

/** Units are rounded up and an invoice may be misadded, so a day's orders take only this share of a cap. */
const SHARE_OF_CAP = 0.9;

export function mostToSpend({ spendingCap }: Notes): Minor {
  return SHARE_OF_CAP * (spendingCap ?? Infinity);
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
  // An order that a cap stopped is forgotten, so that a smaller one can follow at once.
  const orderedOn = Object.entries(notes.orderedOn).filter(
    ([supplier, day]) => day > (beliefs.cappedOn.get(supplier) ?? 0),
  );

  return {
    ...notes,
    orderedOn: Object.fromEntries(orderedOn),
    spendingCap: beliefs.spendingCap ?? notes.spendingCap,
    priceLists: { ...notes.priceLists, ...Object.fromEntries(beliefs.priceLists) },
    orders: Object.fromEntries(orders.filter(([id]) => !beliefs.closed.has(id))),
    tried: [...tried],
    dropped: [...dropped],
  };
}
