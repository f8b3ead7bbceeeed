import { sum } from "@longhaul/core";
import jStat from "jstat";

const { studentt, noncentralt } = jStat;

/** The normal distribution's quantiles at 97.5% and 80%. */
export const Z_95 = 1.959963984540054;
const Z_POWER = 0.8416212335729143;
const POWER = 0.8;

export type Interval = readonly [low: number, high: number];

export interface Estimate {
  readonly seeds: number;
  readonly mean: number;
  readonly median: number;
  readonly minimum: number;
  /** These two are null with one seed. The interval is Student's, at 95%. */
  readonly standardError: number | null;
  readonly interval: Interval | null;
}

export function meanOf(values: ReadonlyArray<number>): number {
  return sum(values, (value) => value) / values.length;
}

/** From one value for each seed. Repeats share a seed's luck, so they are not independent. */
export function estimateOf(values: ReadonlyArray<number>): Estimate | null {
  const seeds = values.length;
  if (seeds === 0) return null;
  const sorted = values.toSorted((a, b) => a - b);
  const mean = meanOf(values);
  const median = ((sorted[(seeds - 1) >> 1] as number) + (sorted[seeds >> 1] as number)) / 2;
  const basics = { seeds, mean, median, minimum: sorted[0] as number };
  if (seeds === 1) return { ...basics, standardError: null, interval: null };
  const standardError = Math.sqrt(sum(values, (value) => (value - mean) ** 2) / (seeds - 1) / seeds);
  const margin = criticalT(seeds) * standardError;
  return { ...basics, standardError, interval: [mean - margin, mean + margin] };
}

const criticalValues = new Map<number, number>();

function criticalT(seeds: number): number {
  if (!criticalValues.has(seeds)) criticalValues.set(seeds, studentt.inv(0.975, seeds - 1));
  return criticalValues.get(seeds) as number;
}

/** Of a two-sided t test against zero. */
export function pOf({ mean, standardError, seeds }: Estimate): number | null {
  if (standardError === null) return null;
  // Arms that never differ show no effect, and ones that always differ alike show a certain one.
  if (standardError === 0) return mean === 0 ? 1 : 0;
  return 2 * studentt.cdf(-Math.abs(mean) / standardError, seeds - 1);
}

/** Holm's correction over one family of tests. Those that could not be made do not count. */
export function holm(ps: ReadonlyArray<number | null>): Array<number | null> {
  const ascending = ps.filter((p) => p !== null).sort((a, b) => a - b);
  const corrected = new Map<number, number>();
  let highest = 0;
  for (const [rank, p] of ascending.entries()) {
    highest = Math.min(1, Math.max(highest, p * (ascending.length - rank)));
    corrected.set(p, highest);
  }
  return ps.map((p) => (p === null ? null : (corrected.get(p) as number)));
}

/** How many seeds a t test needs to find `effect` four times in five, given the spread seen so far. */
export function seedsNeeded({ standardError, seeds }: Estimate, effect: number): number | null {
  if (!standardError || effect === 0) return null;
  const size = Math.abs(effect) / (standardError * Math.sqrt(seeds));
  // jStat's series is not accurate past these two bounds. Two seeds find an effect of 12 deviations,
  // and Guenther's (1981) correction to the normal figure is exact to a seed when there are many.
  if (size > 12) return 2;
  const ifNormal = ((Z_95 + Z_POWER) / size) ** 2;
  if (ifNormal > 1000) return Math.ceil(ifNormal + Z_95 ** 2 / 2);
  let needed = Math.max(2, Math.floor(ifNormal));
  while (1 - noncentralt.cdf(criticalT(needed), needed - 1, size * Math.sqrt(needed)) < POWER) needed++;
  return needed;
}
