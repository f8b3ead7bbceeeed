import { goodsUsed, STORAGE, unitsAt } from "@longhaul/commerce";
import { defineEvent, type Frozen, type Minor, sum } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { type Dish, dishCalled, INGREDIENTS, ingredientWithId } from "./recipes.ts";
import type { Context, Sale, World } from "./world.ts";

/** Portions by ingredient. */
export type Larder = Record<string, number>;

export function larderOf(world: Frozen<World>): Larder {
  return Object.fromEntries(
    INGREDIENTS.map(({ id, portions }) => [
      id,
      unitsAt(world, STORAGE, id) * portions + (world.opened[id] ?? 0),
    ]),
  );
}

export function servingsOf(
  world: Frozen<World>,
  { equipment, ingredients }: Dish,
  larder = larderOf(world),
): number {
  if (equipment && !world.equipment.includes(equipment)) return 0;
  return Math.min(...ingredients.map((id) => larder[id] ?? 0));
}

/** Gives the cost of a dish, at what was last paid for its ingredients. */
export function costOf({ packCosts }: Frozen<World>, { ingredients }: Dish): Minor {
  return Math.round(sum(ingredients, (id) => (packCosts[id] ?? 0) / ingredientWithId(id).portions));
}

function packsToOpen({ opened }: Frozen<World>, id: string, portions: number): number {
  return Math.max(0, Math.ceil((portions - (opened[id] ?? 0)) / ingredientWithId(id).portions));
}

const prepared = defineEvent(
  "prepared",
  { portions: Schema.Record(Schema.String, Schema.Natural) },
  (world: World, { portions }) => {
    for (const [id, used] of Object.entries(portions)) {
      const added = packsToOpen(world, id, used) * ingredientWithId(id).portions;
      world.opened[id] = (world.opened[id] ?? 0) + added - used;
      world.packCosts[id] = world.stock[STORAGE]?.[id]?.[0]?.unitCost ?? world.packCosts[id] ?? 0;
    }
  },
);

/** A pack leaves the stock when it is opened. */
export function prepare({ world, emit }: Context, orders: ReadonlyArray<Omit<Sale, "unitPrice">>): void {
  const portions: Larder = {};
  for (const { dish, units } of orders)
    for (const id of (dishCalled(dish) as Dish).ingredients) portions[id] = (portions[id] ?? 0) + units;
  const packs = Object.entries(portions).map(([product, used]) => ({
    from: STORAGE,
    product,
    units: packsToOpen(world, product, used),
  }));
  emit(prepared({ portions }));
  for (const pack of packs) if (pack.units > 0) emit(goodsUsed(pack));
}

/** An opened pack of anything perishable does not keep overnight. */
export const kitchenCleared = defineEvent("kitchen-cleared", {}, ({ opened }: World) => {
  for (const { id, shelfLifeDays } of INGREDIENTS) if (shelfLifeDays !== undefined) delete opened[id];
});
