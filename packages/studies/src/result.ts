import type { Design, StudyAnalysis, StudyRun } from "@longhaul/analysis";
import { isScripted, modelOf, setupKey } from "@longhaul/journal";
import { accountOf, type Host } from "@longhaul/runtime";
import { spentOn } from "./executor.ts";
import { jobsOf, type Plan } from "./plan.ts";
import type { Played } from "./schedule.ts";

// The analysis is imported on use, since a worker has no need of it or of DuckDB.

export interface StudyResult extends StudyAnalysis {
  /** All that was ever paid in its name, as far as the prices are known: also for forks, probes and runs that it no longer lists. */
  readonly spentUsd: number;
  readonly stoppedBy: Played["stoppedBy"];
}

/** What is known of a run whose job gave only an error, but for its cost. */
const UNKNOWN = {
  setup: null,
  status: "failed",
  censored: false,
  score: null,
  currency: "USD",
  days: 0,
  unitsSold: null,
  salesDays: null,
  salesStopped: null,
  tokens: 0,
  servedModels: [],
} as const;

export async function resultOf(
  plan: Plan,
  { outcomes, stoppedBy }: Played,
  host: Host,
): Promise<StudyResult> {
  const { analyse, salesOf } = await import("@longhaul/analysis");
  const spent = new Map<string, number | null>();
  for (const [id, outcome] of outcomes) if ("error" in outcome) spent.set(id, await spentOn(id, host));
  const runs = plan.seeds
    .flatMap((seed) => jobsOf(plan, seed))
    .flatMap(({ id, seed, study: { arm, repeat } }): StudyRun[] => {
      const outcome = outcomes.get(id);
      if (!outcome) return [];
      const place = { id, arm, seed, repeat };
      if ("error" in outcome)
        return [{ ...place, ...UNKNOWN, endReason: outcome.error, costUsd: spent.get(id) ?? null }];
      const { summary } = outcome;
      const { status, endReason, censored, score, currency, days, unitsSold, costUsd, servedModels } =
        summary;
      const tokens = summary.inputTokens + summary.outputTokens;
      const figures = {
        score,
        currency,
        days,
        unitsSold,
        ...salesOf(summary),
        tokens,
        costUsd,
        servedModels,
      };
      return [{ ...place, setup: summary.setup, status, endReason, censored, ...figures }];
    });
  const analysis = analyse(designOf(plan), runs);
  for (const { name, servedModels } of analysis.arms) {
    if (servedModels.length > 1)
      host.warn?.(`The arm "${name}" was served by several models: ${servedModels.join(", ")}.`);
  }
  return {
    ...analysis,
    spentUsd: accountOf(host, plan.name).spent.usd,
    stoppedBy: analysis.status === "finished" ? null : stoppedBy,
  };
}

export function designOf(plan: Plan): Design {
  const { name, description, baseline, seeds, repeats, contrasts, arms, smallestEffect } = plan;
  return {
    format: 1,
    name,
    description,
    baseline,
    seeds,
    repeats,
    contrasts,
    arms: arms.map((arm) => ({
      name: arm.name,
      levels: arm.levels,
      scripted: isScripted(modelOf(arm.config)),
      setup: setupKey(arm.config),
    })),
    ...(smallestEffect !== undefined && { smallestEffect }),
  };
}
