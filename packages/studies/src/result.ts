import { sum } from "@longhaul/core";
import { isScripted, type RunSummary } from "@longhaul/runtime";
import { jobsOf, type Plan } from "./plan.ts";
import type { Played } from "./schedule.ts";
import { type Comparison, compareArms, type Estimate, estimateOf, type SeedScores } from "./statistics.ts";

export interface StudyRun {
  readonly id: string;
  readonly arm: string;
  readonly seed: number;
  readonly repeat: number;
  readonly status: RunSummary["status"] | "not started";
  readonly endReason: string | null;
  readonly censored: boolean;
  readonly score: number | null;
  readonly costUsd: number | null;
}

export interface ArmResult {
  readonly name: string;
  readonly scripted: boolean;
  readonly runs: number;
  /** Finished, and not cut short by a limit. A bankrupt run is scored. */
  readonly scored: number;
  /** How many runs ended in each way, scored or not. */
  readonly ends: Readonly<Record<string, number>>;
  /** Over seeds, each of which counts once however often it was repeated. Null with no scored run. */
  readonly score: Estimate | null;
  /** More than one means that the provider changed the model under the study. */
  readonly servedModels: ReadonlyArray<string>;
}

export interface StudyResult {
  readonly name: string;
  /** `finished` only when every run has. */
  readonly status: "finished" | "paused" | "failed";
  readonly stoppedBy: Played["stoppedBy"];
  readonly currency: string;
  readonly costUsd: number | null;
  readonly baseline: string;
  readonly arms: ReadonlyArray<ArmResult>;
  /** Each other arm less the baseline. */
  readonly differences: ReadonlyArray<Comparison>;
  readonly runs: ReadonlyArray<StudyRun>;
}

export function resultOf(plan: Plan, { outcomes, stoppedBy }: Played): StudyResult {
  const summaries = new Map(
    [...outcomes].flatMap(([id, outcome]) => ("summary" in outcome ? [[id, outcome.summary] as const] : [])),
  );
  const runs = plan.seeds
    .flatMap((seed) => jobsOf(plan, seed))
    .map(({ id, seed, study: { arm, repeat } }): StudyRun => {
      const outcome = outcomes.get(id);
      const unplayed =
        outcome && "error" in outcome
          ? ({ status: "failed", endReason: outcome.error } as const)
          : ({ status: "not started", endReason: null } as const);
      const { status, endReason, censored, score, costUsd } = summaries.get(id) ?? {
        ...unplayed,
        censored: false,
        score: null,
        costUsd: 0,
      };
      return { id, arm, seed, repeat, status, endReason, censored, score, costUsd };
    });

  const byArm = groupBy(runs, (run) => run.arm);
  const scores = new Map([...byArm].map(([arm, own]) => [arm, seedScoresOf(own)]));
  const arms = plan.arms.map(({ name, config }): ArmResult => {
    const own = byArm.get(name) ?? [];
    return {
      name,
      scripted: isScripted(config.model),
      runs: own.length,
      scored: own.filter(isScored).length,
      ends: Object.fromEntries([...groupBy(own, endOf)].map(([end, { length }]) => [end, length])),
      score: estimateOf([...(scores.get(name)?.values() ?? [])]),
      servedModels: [...new Set(own.flatMap(({ id }) => summaries.get(id)?.servedModels ?? []))],
    };
  });
  const isAll = runs.every(({ status }) => status === "finished");
  return {
    name: plan.name,
    status: isAll ? "finished" : runs.some(({ status }) => status === "failed") ? "failed" : "paused",
    stoppedBy: isAll ? null : stoppedBy,
    currency: [...summaries.values()][0]?.currency ?? "USD",
    costUsd: runs.some(({ costUsd }) => costUsd === null) ? null : sum(runs, ({ costUsd }) => costUsd ?? 0),
    baseline: plan.baseline,
    arms,
    differences: compareArms(
      plan.arms.map(({ name }) => name),
      plan.baseline,
      scores,
    ),
    runs,
  };
}

function isScored({ status, censored }: StudyRun): boolean {
  return status === "finished" && !censored;
}

function endOf({ status, endReason, censored }: StudyRun): string {
  return censored ? "censored" : status === "finished" ? (endReason ?? status) : status;
}

function seedScoresOf(runs: ReadonlyArray<StudyRun>): SeedScores {
  const bySeed = groupBy(runs.filter(isScored), (run) => run.seed);
  return new Map(
    [...bySeed].map(([seed, repeats]) => [seed, sum(repeats, ({ score }) => score ?? 0) / repeats.length]),
  );
}

/** `Map.groupBy`, which Node 20 lacks. */
function groupBy<Item, Key>(items: ReadonlyArray<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item))?.push(item);
  }
  return groups;
}
