import type { Profile } from "@longhaul/commerce";
import { sum } from "@longhaul/core";
import type { SalesDay } from "./days.ts";

export type Rhythm = Pick<Profile, "unitsPerDay" | "weekdays" | "months" | "varianceOverMean">;
type Days = ReadonlyArray<SalesDay>;

/** A weekday or a month that was seen on fewer days than these is made up with average ones. */
const ENOUGH = { weekday: 4, month: 28 };
/** Each round fits one pattern given the other. They settle in three or four. */
const ROUNDS = 10;
/** Of real vending machines, for a file too short to show its own. */
const USUAL_VARIANCE_OVER_MEAN = 2.5;
const LEAST_FREEDOM = 7;

export const meanOf = <Item>(items: ReadonlyArray<Item>, value: (item: Item) => number): number =>
  items.length === 0 ? 0 : sum(items, value) / items.length;

/** Daily units as level × weekday × month, by iterative proportional fitting. */
export function fitRhythm(days: Days): Rhythm {
  const mean = meanOf(days, ({ units }) => units);
  let weekdays: number[] = [];
  let months: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    weekdays = patternOf(days, "weekday", 7, ({ month }) => mean * (months[month] ?? 1));
    months = patternOf(days, "month", 12, ({ weekday }) => mean * (weekdays[weekday] ?? 1));
  }
  const factorOf = ({ weekday, month }: SalesDay): number => (weekdays[weekday] ?? 1) * (months[month] ?? 1);
  const unitsPerDay = mean / meanOf(days, factorOf);
  const varianceOverMean = noiseOf(days, (day) => unitsPerDay * factorOf(day)) ?? USUAL_VARIANCE_OVER_MEAN;
  return { unitsPerDay, weekdays, months, varianceOverMean };
}

/** Multipliers whose mean over the days is about 1, which is also what an unseen month gets. */
function patternOf(
  days: Days,
  by: keyof typeof ENOUGH,
  length: number,
  expected: (day: SalesDay) => number,
): number[] {
  const level = sum(days, ({ units }) => units) / sum(days, expected);
  return Array.from({ length }, (_, index) => {
    const own = days.filter((day) => day[by] === index);
    const due = level * sum(own, expected);
    const seen =
      due > 0
        ? Math.max(
            0,
            sum(own, ({ units }) => units),
          ) / due
        : 1;
    const trust = Math.min(1, own.length / ENOUGH[by]);
    return trust * seen + (1 - trust);
  });
}

function noiseOf(days: Days, expected: (day: SalesDay) => number): number | undefined {
  const seen = (by: keyof typeof ENOUGH): number => new Set(days.map((day) => day[by])).size;
  const freedom = days.length - (seen("weekday") + seen("month") - 1);
  if (freedom < LEAST_FREEDOM) return undefined;
  return sum(days, (day) => (day.units - expected(day)) ** 2) / freedom / meanOf(days, expected);
}
