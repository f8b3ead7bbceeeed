import type { Frozen, Minor, WorldContext } from "@longhaul/core";
import type { Market } from "./market.ts";
import type { Buying } from "./purchasing.ts";
import { mishapsOn } from "./supplier.ts";

/** The least that a unit can cost from any supplier. Infinite when nobody carries it. */
export function lowestFloor({ purchasing }: Frozen<Buying>, product: string): Minor {
  // A bait price is never honoured: half of the goods or more stay behind.
  const floors = purchasing.suppliers.map(
    ({ floorPrices, temperament }) =>
      (floorPrices[product] ?? Infinity) * (temperament === "bait-and-switch" ? 2 : 1),
  );
  return Math.min(...floors);
}

/** The most that suppliers' slips in the buyer's favour could have been worth, up to today. */
export function mostWindfalls({ world, chanceOn, day }: WorldContext<Buying>, market: Market): Minor {
  let total = 0;
  for (const supplier of world.purchasing.suppliers.filter(({ carelessness }) => carelessness > 0)) {
    for (let each = 1; each <= day; each++) {
      const { misadded, duplicated } = mishapsOn(chanceOn(each), market, supplier, each);
      total += Math.max(0, -misadded) + duplicated;
    }
  }
  return total;
}
