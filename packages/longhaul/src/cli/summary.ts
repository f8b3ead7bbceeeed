import { plural } from "@longhaul/core";
import { hasWorld, isScripted, playerOf, type RunSummary } from "@longhaul/journal";
import { AWAITS_PERSON, COST_LIMIT, INTERRUPTED } from "@longhaul/runtime";
import { DEFAULT_RUNS } from "../options.ts";
import { EXIT } from "./output.ts";
import { effortOf, moneyOf } from "./progress.ts";
import type { Shared } from "./root.ts";

export function exitCodeOf({ status, endReason }: Pick<RunSummary, "status" | "endReason">): number {
  if (status === "paused") return endReason === INTERRUPTED ? EXIT.interrupted : EXIT.paused;
  return status === "failed" ? EXIT.failed : EXIT.done;
}

/** How a run stands, and what to type next. */
export function describeRun(
  summary: RunSummary,
  shared: Shared,
  next = nextCommand(summary, shared),
): string {
  const { id, status, endReason, environment, model, seed, score, ceiling } = summary;
  const share =
    score !== null && ceiling
      ? `, ${((100 * score) / ceiling).toFixed(1)}% of this seed's ceiling of ${moneyOf(summary, ceiling)}`
      : "";
  const lines = [
    `Run ${id} ${status}${hasWorld(summary) ? ` after ${plural(summary.days, "day")}` : ""}: ${endReason}`,
    `  ${environment}, seed ${seed}, ${playerOf(summary)}${isScripted(model) ? " (a scripted player: no evidence about LLMs)" : ""}`,
    summary.parentRunId !== null && `  A fork of ${summary.parentRunId} after turn ${summary.forkTurn}`,
    score !== null &&
      `  ${status === "finished" ? "Score" : "Score so far"}: ${moneyOf(summary, score)}${share}`,
    ...(summary.seats ?? [])
      .toSorted((a, b) => b.score - a.score)
      .map(
        (each) =>
          `    ${each.seat} (${playerOf(each)}): ${moneyOf(summary, each.score)}${each.censored ? ", cut short by a limit" : ""}`,
      ),
    summary.exploit && "  The score is above the ceiling, so the run is flagged as an exploit.",
    summary.censored && "  A limit came before the last day, so the run is marked as censored.",
    `  ${effortOf(summary)}`,
    `Next: ${next}`,
  ];
  return lines.filter((line) => line !== false).join("\n");
}

/** How to go on with probes or an audit that have paused. */
export function afterPause(endReason: string | null): string {
  return endReason === COST_LIMIT
    ? "Run the same command again to continue, and spend as much again. --set limits.costUsd=N sets how much. A study's budget that is spent must be raised first."
    : "Run the same command again to continue, once the cause is gone.";
}

function nextCommand(summary: RunSummary, given: Shared): string {
  const { id, status, endReason, censored, costUsd } = summary;
  const allowHarness = [summary, ...(summary.seats ?? [])].some(({ harness }) => harness !== undefined);
  const shared = { ...given, allowHarness };
  if (summary.budgetOf !== undefined)
    return `run the study "${summary.budgetOf}" as the warning says, and then ${commandLine(`resume ${id}`, shared)}`;
  if (endReason === COST_LIMIT) {
    const limit =
      costUsd === null
        ? `paidTokens=${2 * (summary.inputTokens + summary.outputTokens)}`
        : `costUsd=${Math.ceil(2 * costUsd) || 1}`;
    return commandLine(`resume ${id} --set limits.${limit}`, shared);
  }
  if (endReason === AWAITS_PERSON) return commandLine("tasks", given);
  if (status !== "finished") return commandLine(`resume ${id}`, shared);
  if (censored)
    return commandLine(`resume ${id} --set limits.${endReason?.replace("-limit", "s")}=null`, shared);
  // A first seat that has left has a reason of its own, which does not say which limit stopped its rivals.
  if (summary.seats?.some((seat) => seat.censored))
    return commandLine(
      `resume ${id} --set limits.turns=null --set limits.messages=null --set limits.tokens=null`,
      shared,
    );
  const query = hasWorld(summary) ? "day, cash, units_sold FROM days" : "turn, calls, text FROM turns";
  return commandLine(`sql "SELECT ${query} WHERE run_id = '${id}'"`, {
    ...shared,
    plugins: [],
    allowHarness: false,
  });
}

/** With the flags that it needs to find the same runs and plugins, and to start the same harnesses. */
export function commandLine(command: string, { runs, plugins, allowHarness, unconfined }: Shared): string {
  const flags = [
    ...(runs === DEFAULT_RUNS ? [] : ["--runs", runs]),
    ...plugins.flatMap((plugin) => ["--plugin", plugin]),
    ...(allowHarness ? ["--allow-harness", ...(unconfined ? ["--unconfined"] : [])] : []),
  ];
  const quoted = flags.map((word) =>
    /^[\w@:./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  );
  return ["longhaul", command, ...quoted].join(" ");
}
