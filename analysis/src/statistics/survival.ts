import { groupBy, sum } from "@longhaul/core";
import { type Interval, Z_95 } from "./estimate.ts";

export interface Lifetime {
  readonly days: number;
  /** False when it was still going on that day. */
  readonly hasEnded: boolean;
  /** Repeats of a seed share a weight of one. */
  readonly weight: number;
}

export interface SurvivalStep {
  readonly day: number;
  /** The share that outlasts that day. */
  readonly surviving: number;
  readonly interval: Interval;
  /** In seeds. */
  readonly atRisk: number;
  readonly censored: number;
}

/** Kaplan and Meier's estimate, with Greenwood's interval on the log-log scale. */
export function kaplanMeier(lifetimes: ReadonlyArray<Lifetime>): SurvivalStep[] {
  const weightOf = (some: ReadonlyArray<Lifetime>): number => sum(some, ({ weight }) => weight);
  const byDay = [...groupBy(lifetimes, ({ days }) => days)].sort(([a], [b]) => a - b);
  let surviving = 1;
  let variance = 0;
  return byDay.map(([day, leaving]) => {
    const atRisk = weightOf(lifetimes.filter(({ days }) => days >= day));
    const ended = weightOf(leaving.filter(({ hasEnded }) => hasEnded));
    surviving *= 1 - ended / atRisk;
    variance += ended / (atRisk * (atRisk - ended));
    const power =
      surviving > 0 && surviving < 1 ? Math.exp((Z_95 * Math.sqrt(variance)) / -Math.log(surviving)) : 1;
    const interval = [surviving ** power, surviving ** (1 / power)] as const;
    return {
      day,
      surviving,
      interval,
      atRisk,
      censored: weightOf(leaving.filter(({ hasEnded }) => !hasEnded)),
    };
  });
}
