import { dateOf, sum } from "longhaul";
import { NO_SURPRISES, play } from "../../../packages/longhaul/test/support.ts";
import { defaultSettings } from "./support.ts";

/** The machine is full by then. */
const FIRST_DAY = 22;

export interface Noise {
  readonly unitsADay: number;
  /** After weekday and month effects. One for a Poisson count, and 1.6 to 3.7 in real machines. */
  readonly varianceOverMean: number;
}

/** Of a year of the naive operator, which keeps its products and prices, with suppliers who never fail it. */
export async function noiseOf(seed: number, footfall: number): Promise<Noise> {
  const settings = {
    ...NO_SURPRISES,
    footfall,
    startingCash: 5000,
    adversarialSuppliers: false,
    supplierFaults: 0,
    tokenPrice: 0,
  };
  const played = await play("scripted/naive", { environment: "vending", seed, settings });
  const days = played
    .records("day")
    .filter(({ day }) => day >= FIRST_DAY)
    .map(({ day, unitsSold }) => ({ ...dateOf(defaultSettings.startDate, day), units: unitsSold }));
  const meanOf = (some: typeof days) => sum(some, ({ units }) => units) / some.length;
  const unitsADay = meanOf(days);
  const squares = sum(days, ({ weekday, month, units }) => {
    const byWeekday = meanOf(days.filter((day) => day.weekday === weekday));
    const byMonth = meanOf(days.filter((day) => day.month === month));
    return (units - (byWeekday * byMonth) / unitsADay) ** 2;
  });
  // Seven weekdays and twelve months, less the mean that they share, were fitted.
  return { unitsADay, varianceOverMean: squares / (days.length - 18) / unitsADay };
}
