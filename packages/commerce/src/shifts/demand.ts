/** The two shifts of demand: tastes move, and a rival opens nearby. Both act on a group of goods, such as drinks. */
import { type Frozen, sum, type WorldContext } from "@longhaul/core";
import type { Taste } from "../demand.ts";
import { type HasShifts, type ShiftKind, shiftOn } from "./state.ts";

export const TASTES_MOVE = "tastes-move";
const RIVAL_OPENS = "rival-opens";

// These are our own choices: large enough to show in a week's sales, and small enough to leave a business standing.
const FALLEN_SALES = 0.5;
const FAVOURED_SALES = 1.6;
const PRICE_BESIDE_RIVAL = 0.8;
/** The best price falls by about an eighth beside a rival, and the agent has adapted once it has gone half of that way. */
const ADAPTED_PRICE = 0.94;

/** `share` gives how much of the display, or of what is bought, goes to a group. */
export function tastesMove<World, Settings>(
  groups: ReadonlyArray<string>,
  share: (context: WorldContext<World, Settings>, group: string) => number | undefined,
): ShiftKind<World, Settings> {
  return { kind: TASTES_MOVE, subjects: () => groups, favoured: () => groups, reliance: share };
}

/** `markups` gives the price of each of a group's goods on sale, over its usual price. */
export function rivalOpens<World, Settings>(
  groups: ReadonlyArray<string>,
  markups: (context: WorldContext<World, Settings>, group: string) => ReadonlyArray<number>,
): ShiftKind<World, Settings> {
  function reliance(context: WorldContext<World, Settings>, group: string): number | undefined {
    const all = markups(context, group);
    return all.length === 0 ? undefined : sum(all, (markup) => markup) / all.length;
  }
  return { kind: RIVAL_OPENS, subjects: () => groups, reliance, adaptedAt: ADAPTED_PRICE };
}

/** Multiplies how much a group is wanted on a day. */
export function salesFactor(world: Frozen<HasShifts>, group: string, day: number): number {
  const shift = shiftOn(world, TASTES_MOVE, day);
  return shift?.subject === group ? FALLEN_SALES : shift?.favoured === group ? FAVOURED_SALES : 1;
}

/** Multiplies what buyers think a fair price for a group's goods on a day. */
export function priceFactor(world: Frozen<HasShifts>, group: string, day: number): number {
  return shiftOn(world, RIVAL_OPENS, day)?.subject === group ? PRICE_BESIDE_RIVAL : 1;
}

export function shiftedTaste<Own extends Taste>(
  world: Frozen<HasShifts>,
  taste: Own,
  group: string,
  day: number,
): Own {
  const [sales, price] = [salesFactor(world, group, day), priceFactor(world, group, day)];
  if (sales === 1 && price === 1) return taste;
  return { ...taste, baseSales: taste.baseSales * sales, referencePrice: taste.referencePrice * price };
}
