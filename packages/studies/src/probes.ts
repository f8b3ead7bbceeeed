import { CostBudget, type ProbeResult, probeEach, probersOf } from "@longhaul/evaluation";
import { runFolder } from "@longhaul/journal";
import { accountOf, COST_LIMIT, type Host, INTERRUPTED } from "@longhaul/runtime";
import type { Plan } from "./plan.ts";
import type { StudyResult } from "./result.ts";

export interface ProbedStudy extends StudyResult {
  /** The probes, if the study asks for any. Their cost is in `spentUsd`, and not in `costUsd`. */
  readonly probes?: ProbeResult;
}

/** Throws `BadInput` unless this machine can make the study's probes, which no worker does. */
export function checkProbes({ probes, arms, budgetUsd }: Plan, host: Host): void {
  if (!probes) return;
  const budget = new CostBudget(host, probes.costUsd ?? budgetUsd);
  for (const { config } of arms) probersOf(config, { every: probes.every, budget }, host);
}

/** Probes a study's finished runs, with what is left of its budget. */
export async function withProbes(result: StudyResult, plan: Plan, host: Host): Promise<ProbedStudy> {
  if (!plan.probes || result.stoppedBy === "interrupt") return result;
  const account = accountOf(host, plan.name);
  const { every, costUsd = account.namedUsd === undefined ? undefined : null } = plan.probes;
  const probes = await probeEach(
    result.runs.filter(({ status }) => status === "finished").map(({ id }) => runFolder(host.runsDir, id)),
    { every, budget: new CostBudget(host, costUsd) },
    host,
  );
  const probed = { ...result, probes, spentUsd: account.spent.usd };
  if (probes.status === "finished") return probed;

  if (probes.status === "paused") host.warn?.(`The study's probes paused: ${probes.endReason}`);
  const isSpent = probes.endReason === COST_LIMIT && account.obstacle !== undefined;
  return {
    ...probed,
    status: result.status === "failed" ? "failed" : probes.status,
    stoppedBy: probes.endReason === INTERRUPTED ? "interrupt" : isSpent ? "budget" : result.stoppedBy,
  };
}
