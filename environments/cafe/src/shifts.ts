import {
  priceFactor,
  rivalOpens,
  type ShiftKind,
  salesFactor,
  shareDelivered,
  tastesMove,
} from "@longhaul/commerce";
import { DISHES, type Dish } from "./recipes.ts";
import type { Settings } from "./settings.ts";
import type { Street } from "./street.ts";
import type { Context, World } from "./world.ts";

/** Tastes move among the pastries, since each is bought ready-made and what is left over is thrown away. */
const PASTRIES = DISHES.filter(({ course }) => course === "pastry");
const COURSES = [...new Set(DISHES.map(({ course }) => course))];
const DAYS_OF_ORDERING = 7;

export const DEMAND_SHIFTS: ReadonlyArray<ShiftKind<World, Settings>> = [
  tastesMove(
    PASTRIES.map(({ name }) => name),
    (context, pastry) =>
      shareDelivered(
        context,
        (PASTRIES.find(({ name }) => name === pastry) as Dish).ingredients,
        DAYS_OF_ORDERING,
      ),
  ),
  rivalOpens(COURSES, ({ world }, wanted) =>
    DISHES.flatMap(({ name, course, usualPrice }) => {
      const price = world.menu[name];
      return course === wanted && price !== undefined ? price / usualPrice : [];
    }),
  ),
];

/** Gives the street with its tastes as they are today. */
export function shiftedStreet({ world, day }: Context): Street {
  if (!world.shifts?.length) return world.street;
  const tastes = DISHES.map(({ name, course }) => {
    const { appeal, fairPrice } = world.street.tastes[name] as Street["tastes"][string];
    return [
      name,
      {
        appeal: appeal * salesFactor(world, name, day),
        fairPrice: fairPrice * priceFactor(world, course, day),
      },
    ] as const;
  });
  return { ...world.street, tastes: Object.fromEntries(tastes) };
}
