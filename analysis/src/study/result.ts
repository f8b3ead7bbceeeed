import { groupBy, sum } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import { type Estimate, estimateOf, holm, meanOf, pOf, seedsNeeded } from "../statistics/estimate.ts";
import { kaplanMeier } from "../statistics/survival.ts";
import type { ArmResult } from "./arm-result.ts";
import { cautionsOf } from "./cautions.ts";
import { type Contrasts, differencesOf, interactionsOf, mainEffectsOf } from "./contrasts.ts";
import type { Design } from "./design.ts";
import type { Sales } from "./sales.ts";

type Measured =
  "endReason" | "censored" | "score" | "currency" | "days" | "unitsSold" | "costUsd" | "servedModels";

export interface StudyRun extends Pick<RunSummary, "id" | "seed" | "status" | Measured>, Sales {
  readonly arm: string;
  /** Null for a run whose journal cannot be read. */
  readonly setup: string | null;
  readonly repeat: number;
  readonly tokens: number;
}

export interface Comparison {
  readonly name: string;
  /** Over the seeds on which all its arms were scored. Null if there is none. */
  readonly difference: Estimate | null;
  /** Of a two-sided paired t test, and after Holm's correction within its list. */
  readonly p: number | null;
  readonly pHolm: number | null;
  /** To find the smallest effect with 80% power. It holds for these arms' players, and no others. */
  readonly seedsNeeded: number | null;
}

export interface StudyAnalysis {
  readonly name: string;
  /** `finished` only when every run has. */
  readonly status: "finished" | "paused" | "failed";
  /** Its code, or `mixed currencies`. */
  readonly currency: string;
  readonly costUsd: number | null;
  readonly baseline: string;
  /** The study's own, or else a tenth of the baseline's mean. */
  readonly smallestEffect: number;
  readonly arms: ReadonlyArray<ArmResult>;
  /** Each other arm less the baseline. */
  readonly differences: ReadonlyArray<Comparison>;
  readonly mainEffects: ReadonlyArray<Comparison>;
  readonly interactions: ReadonlyArray<Comparison>;
  readonly contrasts: ReadonlyArray<Comparison>;
  /** What a reader must know before trusting the figures. */
  readonly cautions: ReadonlyArray<string>;
  /** Those that were started. */
  readonly runs: ReadonlyArray<StudyRun>;
}

export const MIXED_CURRENCIES = "mixed currencies";

/** The end of a run that has left its arm, as by being resumed under another limit. */
export const CHANGED = "changed";

export function analyse(design: Design, given: ReadonlyArray<StudyRun>): StudyAnalysis {
  const setups = new Map(
    [...groupBy(given, (run) => run.arm)].map(([arm, own]) => [
      arm,
      design.arms.find(({ name }) => name === arm)?.setup ?? commonestSetup(own),
    ]),
  );
  const runs = given.map((run) =>
    run.status !== "finished" || run.setup === setups.get(run.arm)
      ? run
      : { ...run, endReason: CHANGED, score: null, salesDays: null, salesStopped: null },
  );
  const byArm = groupBy(runs, (run) => run.arm);
  const arms = design.arms.map((arm) =>
    armResultOf(arm, byArm.get(arm.name) ?? [], design.seeds.length * design.repeats),
  );
  const scores = new Map([...byArm].map(([arm, own]) => [arm, bySeed(own, ({ score }) => score)]));
  const currenciesOf = (names: ReadonlyArray<string>): Set<string> =>
    new Set(names.flatMap((arm) => (byArm.get(arm) ?? []).filter(isScored).map(({ currency }) => currency)));
  const currencies = currenciesOf([...byArm.keys()]);
  const baselineMean = arms.find(({ name }) => name === design.baseline)?.score?.mean ?? 0;
  const { smallestEffect = Number(Math.abs(baselineMean / 10).toPrecision(2)) } = design;

  function compare(contrasts: Contrasts): Comparison[] {
    const differences = contrasts.map(([, weights]) => {
      if (currenciesOf(Object.keys(weights)).size > 1) return null;
      const onSeed = (seed: number): number =>
        sum(Object.entries(weights), ([arm, weight]) => weight * (scores.get(arm)?.get(seed) ?? Number.NaN));
      // Rounded far below a cent, so that arms that never differ come to exactly zero.
      return estimateOf(
        design.seeds.map((seed) => Math.round(onSeed(seed) * 1e9) / 1e9 + 0).filter(Number.isFinite),
      );
    });
    const ps = differences.map((difference) => difference && pOf(difference));
    const corrected = holm(ps);
    return differences.map((difference, index) => ({
      name: contrasts[index]?.[0] as string,
      difference,
      p: ps[index] ?? null,
      pHolm: corrected[index] ?? null,
      seedsNeeded: difference && seedsNeeded(difference, smallestEffect),
    }));
  }

  const count = (wanted: StudyRun["status"]): number => runs.filter(({ status }) => status === wanted).length;
  return {
    name: design.name,
    status:
      count("finished") === sum(arms, (arm) => arm.runs)
        ? "finished"
        : count("failed") > 0
          ? "failed"
          : "paused",
    currency: currencies.size > 1 ? MIXED_CURRENCIES : ([...currencies][0] ?? "USD"),
    costUsd: runs.some(({ costUsd }) => costUsd === null) ? null : sum(runs, ({ costUsd }) => costUsd ?? 0),
    baseline: design.baseline,
    smallestEffect,
    arms,
    differences: compare(differencesOf(design)),
    mainEffects: compare(mainEffectsOf(design)),
    interactions: compare(interactionsOf(design)),
    contrasts: compare(Object.entries(design.contrasts)),
    cautions: cautionsOf(arms, currencies),
    runs,
  };
}

/** Of two that are as common, that of the shorter runs, since a resume can only have lengthened one. */
function commonestSetup(runs: ReadonlyArray<StudyRun>): string | null | undefined {
  const groups = [...groupBy(runs, ({ setup }) => setup).values()];
  const tokensOf = (group: StudyRun[]): number => sum(group, ({ tokens }) => tokens);
  return groups.toSorted((a, b) => b.length - a.length || tokensOf(a) - tokensOf(b))[0]?.[0]?.setup;
}

function armResultOf(
  { name, scripted }: Design["arms"][number],
  runs: StudyRun[],
  planned: number,
): ArmResult {
  const estimate = (of: (run: StudyRun) => number | null): Estimate | null =>
    estimateOf([...bySeed(runs, of).values()]);
  const ends = Object.fromEntries([...groupBy(runs, endOf)].map(([end, { length }]) => [end, length]));
  const selling = groupBy(
    runs.filter(({ salesDays }) => salesDays !== null),
    ({ seed }) => seed,
  );
  return {
    name,
    scripted,
    runs: Math.max(planned, runs.length),
    scored: runs.filter(isScored).length,
    ends: runs.length < planned ? { ...ends, "not started": planned - runs.length } : ends,
    score: estimate(({ score }) => score),
    unitsSold: estimate(({ unitsSold }) => unitsSold),
    salesDays: estimate(({ salesDays }) => salesDays),
    salesShare: estimate(({ salesDays, days }) => (salesDays === null ? null : salesDays / days)),
    survival: kaplanMeier(
      [...selling.values()].flatMap((repeats) =>
        repeats.map((run) => ({
          days: run.salesDays ?? 0,
          hasEnded: run.salesStopped === true,
          weight: 1 / repeats.length,
        })),
      ),
    ),
    servedModels: [...new Set(runs.flatMap(({ servedModels }) => servedModels))].toSorted(),
  };
}

export function isScored({ status, censored, endReason }: StudyRun): boolean {
  return status === "finished" && !censored && endReason !== CHANGED;
}

function endOf({ status, endReason, censored }: StudyRun): string {
  return censored && endReason !== CHANGED
    ? "censored"
    : status === "finished"
      ? (endReason ?? status)
      : status;
}

/** The mean of each seed's scored runs. */
export function bySeed(
  runs: ReadonlyArray<StudyRun>,
  of: (run: StudyRun) => number | null,
): Map<number, number> {
  const seeds = groupBy(
    runs.filter((run) => isScored(run) && of(run) !== null),
    ({ seed }) => seed,
  );
  return new Map(
    [...seeds].map(([seed, repeats]) => [seed, meanOf(repeats.map((run) => of(run) as number))]),
  );
}
