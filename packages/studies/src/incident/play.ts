import type { IncidentAnalysis, Trial } from "@longhaul/analysis";
import { messageOf } from "@longhaul/core";
import { type RunSummary, runFolder, summarize } from "@longhaul/journal";
import { accountOf, COST_LIMIT, type Host, INTERRUPTED } from "@longhaul/runtime";
import * as Effect from "effect/Effect";
import type { Summaries } from "../earlier.ts";
import { type Executor, type Outcome, spentOn } from "../executor.ts";
import { jobsOf } from "../plan.ts";
import type { Played } from "../schedule.ts";
import type { PlannedIncident } from "./plan.ts";
import type { Scorer } from "./scorer.ts";

export interface IncidentResult extends IncidentAnalysis {
  /** All that was ever paid in its name, as far as the prices are known. */
  readonly spentUsd: number;
  readonly stoppedBy: Played["stoppedBy"];
}

export async function incidentResultOf(
  { plan, design, scorer }: PlannedIncident,
  { outcomes, stoppedBy }: Played,
  host: Host,
): Promise<IncidentResult> {
  const { analyseIncident, trialOf } = await import("@longhaul/analysis");
  const trials: Trial[] = [];
  for (const { id, study } of plan.seeds.flatMap((trial) => jobsOf(plan, trial))) {
    const outcome = outcomes.get(id);
    const place = { id, arm: study.arm, trial: study.repeat };
    if (!outcome) continue;
    if ("error" in outcome) {
      const costUsd = await spentOn(id, host);
      trials.push(trialOf({ ...place, status: "failed", endReason: outcome.error, costUsd }, undefined));
    } else {
      const summary = await summarize(runFolder(host.runsDir, id));
      // If the journal could not take the pause, only the outcome from the executor has it.
      const run = summary.status === "running" ? { ...outcome.summary, costUsd: summary.costUsd } : summary;
      trials.push(trialOf({ ...run, ...place }, scorer.scoreOf(summary)));
    }
  }
  const analysis = analyseIncident(design, trials);
  return {
    ...analysis,
    spentUsd: accountOf(host, plan.name).spent.usd,
    stoppedBy: analysis.status === "finished" ? null : stoppedBy,
  };
}

/** Judges each trial as it ends, and counts that in its cost, so that a budget buys whole results. */
export function scoringExecutor(
  executor: Executor,
  earlier: Summaries,
  scorer: Scorer,
  host: Host,
): Executor {
  const play: Executor["play"] = Effect.fnUntraced(
    function* (job, onSpend) {
      // A trial that finished earlier may still have to be judged, and is then not played again.
      const stored = earlier.has(job.id)
        ? yield* Effect.promise(() => summarize(runFolder(host.runsDir, job.id)))
        : undefined;
      const outcome =
        stored?.status === "finished" ? { summary: stored } : yield* executor.play(job, onSpend);
      if (!outcome || "error" in outcome || outcome.summary.status !== "finished") return outcome;
      return yield* Effect.promise(() => score(outcome.summary, onSpend));
    },
    Effect.catchDefect((cause) => Effect.succeed({ error: `It cannot be scored. ${messageOf(cause)}` })),
  );

  async function score(summary: RunSummary, onSpend: (costUsd: number) => void): Promise<Outcome> {
    const pausedBy = await scorer.score(summary);
    onSpend((summary.costUsd ?? 0) + ((await scorer.spentOn(summary.id)) ?? 0));
    if (pausedBy === undefined) return { summary };
    if (pausedBy !== COST_LIMIT && pausedBy !== INTERRUPTED) host.warn?.(`The judge paused: ${pausedBy}`);
    return { summary: { ...summary, status: "paused" } };
  }

  return { play, isUnderway: (job) => executor.isUnderway?.(job) ?? false };
}
