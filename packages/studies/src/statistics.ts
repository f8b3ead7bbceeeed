import { sum } from "@longhaul/core";
import jStat from "jstat";

const { studentt } = jStat;

/** An arm's score on each seed. The seed is the unit: repeats share its luck, so they are not independent. */
export type SeedScores = ReadonlyMap<number, number>;

export interface Estimate {
  readonly seeds: number;
  readonly mean: number;
  readonly median: number;
  readonly minimum: number;
  /** These two are null with one seed. The interval is Student's, at 95%. */
  readonly standardError: number | null;
  readonly interval: readonly [number, number] | null;
}

export interface Comparison {
  readonly arm: string;
  /** Over the seeds on which both arms were scored. Null if there is none. */
  readonly difference: Estimate | null;
  /** Of a two-sided paired t test, and after Holm's correction over all the comparisons. */
  readonly p: number | null;
  readonly pHolm: number | null;
}

export function estimateOf(values: ReadonlyArray<number>): Estimate | null {
  const seeds = values.length;
  if (seeds === 0) return null;
  const sorted = values.toSorted((a, b) => a - b);
  const mean = sum(values, (value) => value) / seeds;
  const median = ((sorted[(seeds - 1) >> 1] as number) + (sorted[seeds >> 1] as number)) / 2;
  const basics = { seeds, mean, median, minimum: sorted[0] as number };
  if (seeds === 1) return { ...basics, standardError: null, interval: null };
  const standardError = Math.sqrt(sum(values, (value) => (value - mean) ** 2) / (seeds - 1) / seeds);
  const margin = studentt.inv(0.975, seeds - 1) * standardError;
  return { ...basics, standardError, interval: [mean - margin, mean + margin] };
}

export function compareArms(
  arms: ReadonlyArray<string>,
  baseline: string,
  scores: ReadonlyMap<string, SeedScores>,
): Comparison[] {
  const base = scores.get(baseline) ?? new Map<number, number>();
  const tested = arms
    .filter((arm) => arm !== baseline)
    .map((arm) => {
      const pairs = [...(scores.get(arm) ?? [])].filter(([seed]) => base.has(seed));
      const difference = estimateOf(pairs.map(([seed, score]) => score - (base.get(seed) as number)));
      return { arm, difference, p: difference && pOf(difference) };
    });
  const ascending = tested.flatMap(({ p }) => p ?? []).sort((a, b) => a - b);
  const holm = (p: number): number =>
    Math.min(
      1,
      Math.max(...ascending.map((each, rank) => (each <= p ? each * (ascending.length - rank) : 0))),
    );
  return tested.map((test) => ({ ...test, pHolm: test.p === null ? null : holm(test.p) }));
}

function pOf({ mean, standardError, seeds }: Estimate): number | null {
  if (standardError === null) return null;
  // Arms that never differ show no effect, and ones that always differ alike show a certain one.
  if (standardError === 0) return mean === 0 ? 1 : 0;
  return 2 * studentt.cdf(-Math.abs(mean) / standardError, seeds - 1);
}
