import { productsAt, STORAGE, unitsAt } from "@longhaul/commerce";
import { type Frozen, type Minor, sum } from "@longhaul/core";
import type { World } from "./world.ts";

/** The landlord charges this for each unit and day beyond what the stockroom holds. */
export const OVERFLOW_FEE: Minor = 3;

export function unitsHeld(world: Frozen<World>): number {
  return sum(productsAt(world, STORAGE), (id) => unitsAt(world, STORAGE, id));
}
