import { sum } from "@longhaul/core";
import {
  COST_LIMIT,
  type Host,
  INTERRUPTED,
  Purse,
  probersOf,
  runFolder,
  spentOnProbes,
} from "@longhaul/runtime";
import type { Plan, StudyResult } from "@longhaul/studies";
import { type ProbeResult, probeEach } from "./probes.ts";

export interface ProbedStudy extends StudyResult {
  /** If the study asks for them. Their cost is not in its own. */
  readonly probes?: ProbeResult;
}

/** Throws `BadInput` unless this machine can make the study's probes, which no worker does. */
export function checkProbes({ probes, arms, budgetUsd }: Plan, host: Host): void {
  if (!probes) return;
  const purse = new Purse(host, probes.costUsd ?? budgetUsd);
  for (const { config } of arms) probersOf(config, { every: probes.every, purse }, host);
}

/** With the budget that the probes of these runs have left. */
export function afterProbes(plan: Plan, ids: Iterable<string>, host: Host): Plan {
  if (plan.budgetUsd === undefined) return plan;
  const spentUsd = sum(ids, (id) => spentOnProbes(runFolder(host.runsDir, id)));
  return { ...plan, budgetUsd: Math.max(0, plan.budgetUsd - spentUsd) };
}

/** Probes a study's finished runs, with what is left of its budget. */
export async function withProbes(result: StudyResult, plan: Plan, host: Host): Promise<ProbedStudy> {
  if (!plan.probes || result.stoppedBy === "interrupt") return result;
  const { every, costUsd = Infinity } = plan.probes;
  const { budgetUsd = Infinity } = afterProbes(
    plan,
    result.runs.map(({ id }) => id),
    host,
  );
  const leftUsd = budgetUsd - sum(result.runs, (run) => run.costUsd ?? 0);
  const capUsd = Math.min(costUsd, leftUsd);
  const probes = await probeEach(
    result.runs.filter(({ status }) => status === "finished").map(({ id }) => runFolder(host.runsDir, id)),
    { every, purse: new Purse(host, capUsd === Infinity ? undefined : capUsd) },
    host,
  );
  if (probes.status === "finished") return { ...result, probes };

  if (probes.status === "paused") host.warn?.(`The study's probes paused: ${probes.endReason}`);
  const isSpent = probes.endReason === COST_LIMIT && leftUsd <= costUsd;
  return {
    ...result,
    probes,
    status: result.status === "failed" ? "failed" : probes.status,
    stoppedBy: probes.endReason === INTERRUPTED ? "interrupt" : isSpent ? "budget" : result.stoppedBy,
  };
}
