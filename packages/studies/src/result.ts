import type { Design, IncidentDesign, StudyAnalysis, StudyRun } from "@longhaul/analysis";
import { BadInput } from "@longhaul/core";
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

/** Of a study's plan, or of an incident. The two would be one in SQL if they shared a name. */
export async function saveDesign(planned: Plan | IncidentDesign, runsDir: string): Promise<void> {
  const { designNames, incidentDesigns, writeDesign } = await import("@longhaul/analysis");
  const isIncident = "trials" in planned;
  if ((isIncident ? designNames : incidentDesigns.names)(runsDir).includes(planned.name))
    throw new BadInput({
      message: `${isIncident ? "A study" : "An incident"} in ${runsDir} has the name "${planned.name}" already. Choose another.`,
    });
  if (isIncident) incidentDesigns.write(runsDir, planned);
  else writeDesign(runsDir, designOf(planned));
}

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
  return {
    ...analysis,
    spentUsd: accountOf(host, plan.name).spent.usd,
    stoppedBy: analysis.status === "finished" ? null : stoppedBy,
  };
}

function designOf({ budgetUsd: _, probes: __, judge: _judge, arms, smallestEffect, ...plan }: Plan): Design {
  return {
    format: 1,
    ...plan,
    arms: arms.map(({ name, levels, config }) => ({
      name,
      levels,
      scripted: isScripted(modelOf(config)),
      setup: setupKey(config),
    })),
    ...(smallestEffect !== undefined && { smallestEffect }),
  };
}
