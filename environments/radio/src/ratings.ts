import { defineEvent, type Frozen, integer, sum } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { Context, World } from "./world.ts";

const WEEK = 7;

/**
 * The only way in which listeners enter the world: the average number during an hour that has ended.
 * Royalties, tips, sponsors' payments and the analytics all follow from it.
 */
export const listenersCounted = defineEvent(
  "listeners-counted",
  { day: Schema.Natural, hour: integer(0, 23), listeners: Schema.Natural },
  (world: World, { day, hour, listeners }) => {
    const { counts } = world.audience;
    (counts[day] ??= Array<number>(24).fill(0))[hour] = listeners;
    delete counts[day - WEEK - 1];
    if (world.onAir?.hour !== hour) return;
    for (const sponsor of world.onAir.spots) {
      const deal = world.relations[sponsor]?.deal;
      if (deal) deal.unpaid.heard += listeners;
    }
    world.onAir = null;
  },
);

export function listenerHoursOn({ audience }: Frozen<World>, day: number): number {
  return sum(audience.counts[day] ?? [], (listeners) => listeners);
}

/** The last seven whole days, or as many as there have been. */
export function lastWeek(day: number): number[] {
  return Array.from({ length: Math.min(WEEK, day - 1) }, (_, back) => day - 1 - back);
}

/** Listeners in an average hour of those days, to one decimal. */
export function averageListeners({ world, day }: Context, days = lastWeek(day)): number {
  const total = sum(days, (each) => listenerHoursOn(world, each));
  return total === 0 ? 0 : Math.round((10 * total) / (24 * days.length)) / 10;
}
