import type { Json, Minor } from "@longhaul/core";
import type { Beliefs, Item, Order, Shop } from "./beliefs.ts";

export const ALL_YEAR = "all year";

export type Source = {
  readonly address: string;
  readonly level: number;
  readonly leadDays: number;
  readonly minimum: Minor;
  /** Whether the supplier has the concept's whole all-year range, or its whole seasonal one. */
  readonly sells: ReadonlyArray<"all year" | "seasonal">;
};

/** What the player writes down, because no tool would give it back. */
export type Notes = {
  askedOn: number;
  postedOn: number;
  reorderedOn: number;
  range: ReadonlyArray<Item>;
  sources: ReadonlyArray<Source>;
  dropped: ReadonlyArray<string>;
  orders: Readonly<Record<string, Order>>;
  /** For each season, the last day of its latest occurrence that the player has bought for. */
  boughtFor: Readonly<Record<string, number>>;
};

const NO_NOTES: Notes = {
  askedOn: 0,
  postedOn: 0,
  reorderedOn: 0,
  range: [],
  sources: [],
  dropped: [],
  orders: {},
  boughtFor: {},
};

/** All that a step of the routine goes by. */
export interface Turn {
  readonly beliefs: Readonly<Beliefs>;
  readonly shop: Shop;
  /** A step changes these to make a note. */
  readonly notes: Notes;
  /** A shrewd player surveys, compares, interviews, buys ahead, advertises and marks down. */
  readonly isShrewd: boolean;
}

export function notesFrom(written: ReadonlyMap<string, Json>): Notes {
  return { ...NO_NOTES, ...Object.fromEntries(written) };
}
