import { rivalOpens, type ShiftKind, tastesMove } from "@longhaul/commerce";
import { sum } from "@longhaul/core";
import { productWithId } from "./products.ts";
import type { Settings } from "./settings.ts";
import type { World } from "./world.ts";

/** Shifts act on a band of prices rather than on a concept's range, so that they reach a shop of any concept. */
const BANDS = [
  { name: "goods under $25", below: 25_00 },
  { name: "goods from $25 to $39", below: 40_00 },
  { name: "goods from $40", below: Infinity },
];
const NAMES = BANDS.map(({ name }) => name);

export function bandOf(product: string): string {
  const { retailPrice } = productWithId(product);
  return BANDS.find(({ below }) => retailPrice < below)?.name as string;
}

export const DEMAND_SHIFTS: ReadonlyArray<ShiftKind<World, Settings>> = [
  tastesMove(NAMES, ({ world }, band) => {
    const allotted = Object.entries(world.shelves);
    const all = sum(allotted, ([, shelves]) => shelves);
    return all === 0
      ? undefined
      : sum(allotted, ([id, shelves]) => (bandOf(id) === band ? shelves : 0)) / all;
  }),
  // Seasonal goods are left out of the measure, because they are marked down every season whatever a rival does.
  rivalOpens(NAMES, ({ world }, band) =>
    Object.entries(world.prices).flatMap(([id, price]) => {
      const { retailPrice, season } = productWithId(id);
      return bandOf(id) === band && season === null && id in world.shelves ? price / retailPrice : [];
    }),
  ),
];
