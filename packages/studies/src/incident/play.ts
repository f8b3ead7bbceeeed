import type { IncidentAnalysis, Trial } from "@longhaul/analysis";
import { messageOf } from "@longhaul/core";
import { runFolder, summarize } from "@longhaul/journal";
import { COST_LIMIT, type Host, INTERRUPTED } from "@longhaul/runtime";
import { type Executor, type Outcome, spentOn } from "../executor.ts";
import { type Job, jobsOf } from "../plan.ts";
import { type Played, playStudy, type Schedule } from "../schedule.ts";
import type { OpenIncident } from "./plan.ts";
import type { Scorer } from "./scorer.ts";

export interface IncidentResult extends IncidentAnalysis {
  /** All that was ever paid in its name, as far as the prices are known. */
  readonly spentUsd: number;
  readonly stoppedBy: Played["stoppedBy"];
}

/** Plays an incident's unfinished trials. Its earlier ones must be as `Scorer.withJudging` gives them. */
export async function playIncident(
  schedule: Schedule,
  { design, scorer }: OpenIncident,
  host: Host,
): Promise<IncidentResult> {
  const { analyseIncident, trialOf } = await import("@longhaul/analysis");
  const { outcomes, stoppedBy } = await playStudy({ ...schedule, executor: judging(schedule, scorer, host) });
  const { plan } = schedule;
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
      // Only its player knows of a pause that its journal could not take.
      const run = summary.status === "running" ? { ...outcome.summary, costUsd: summary.costUsd } : summary;
      trials.push(trialOf({ ...run, ...place }, scorer.scoreOf(summary)));
    }
  }
  const analysis = analyseIncident(design, trials);
  return {
    ...analysis,
    spentUsd: schedule.account.spent.usd,
    stoppedBy: analysis.status === "finished" ? null : stoppedBy,
  };
}

/** Judges each trial as it ends, and counts that in its cost, so that a budget buys whole results. */
function judging({ executor, earlier }: Schedule, scorer: Scorer, host: Host): Executor {
  async function play(job: Job, onSpend: (costUsd: number) => void): Promise<Outcome | undefined> {
    const before = earlier.has(job.id) ? await summarize(runFolder(host.runsDir, job.id)) : undefined;
    const outcome = before?.status === "finished" ? { summary: before } : await executor.play(job, onSpend);
    if (!outcome || "error" in outcome || outcome.summary.status !== "finished") return outcome;
    const { summary } = outcome;
    const pausedBy = await scorer.score(summary);
    onSpend((summary.costUsd ?? 0) + ((await scorer.spentOn(job.id)) ?? 0));
    if (pausedBy === undefined) return outcome;
    if (pausedBy !== COST_LIMIT && pausedBy !== INTERRUPTED) host.warn?.(`The judge paused: ${pausedBy}`);
    return { summary: { ...summary, status: "paused" } };
  }

  return {
    play: (job, onSpend) =>
      play(job, onSpend).catch((cause: unknown) => ({ error: `It cannot be scored. ${messageOf(cause)}` })),
    isUnderway: (job) => executor.isUnderway?.(job) ?? false,
    interrupt: () => executor.interrupt(),
    close: () => executor.close(),
  };
}
