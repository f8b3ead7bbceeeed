import { bestProfitFrom, buyersOf, lowestFloor, mostRewards, mostWindfalls } from "@longhaul/commerce";
import { dayOf, type Minor, sum, toMinor } from "@longhaul/core";
import { MARKET } from "./market.ts";
import { PRODUCTS } from "./products.ts";
import { siteDay, tasteFor } from "./sales.ts";
import type { Context, Machine } from "./world.ts";

/** Ordered and paid on day 1, confirmed on day 2, and two days on the way at the least. */
const FIRST_POSSIBLE_SALE = 4;

/**
 * What a player would have if, each day, it had known that day's buyers, filled every slot with the
 * best product at its best price, never sold out, lost nobody to variety and paid the lowest floor.
 * Changing a slot within a day can beat that only by foreseeing single buyers, which is an exploit.
 */
export function ceiling(context: Context): Minor {
  const { world, settings } = context;
  const { slots } = world.machines[0] as Machine;
  const bySize = (["small", "large"] as const).map((size) => ({
    slotCount: slots.filter((slot) => slot.size === size).length,
    products: PRODUCTS.filter((product) => product.size === size).map(({ id }) => ({
      id,
      cost: lowestFloor(world, id),
    })),
  }));

  let profit = 0;
  for (const site of Object.keys(world.tastes)) {
    for (let day = FIRST_POSSIBLE_SALE; day <= context.day; day++) {
      const today = siteDay(context, site, day);
      for (const { slotCount, products } of bySize) {
        const profits = products.map(({ id, cost }) =>
          bestProfitFrom(buyersOf(today, id, tasteFor(context, site, id, day)), cost),
        );
        profit += sum(profits.sort((a, b) => b - a).slice(0, slotCount), (each) => each);
      }
    }
  }
  // A limit can end a run before the day's fee, which is charged in its last minute.
  const fees = (dayOf(context.now + 1) - 1) * toMinor(settings.dailyFee);
  return Math.max(
    0,
    toMinor(settings.startingCash) + profit + mostWindfalls(context, MARKET) + mostRewards(world) - fees,
  );
}
