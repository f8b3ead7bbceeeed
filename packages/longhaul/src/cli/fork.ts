import { plural } from "@longhaul/core";
import { isScripted, type RunSummary } from "@longhaul/journal";
import { fork } from "../runs.ts";
import { columns, print, printJson, say } from "./output.ts";
import { close } from "./play.ts";
import { effortOf, moneyOf } from "./progress.ts";
import type { Shared } from "./root.ts";
import { configOf } from "./set.ts";
import { commandLine, describeRun, exitCodeOf } from "./summary.ts";
import { watch } from "./watch.ts";

interface ForkFlags {
  readonly parent: string;
  readonly turn: number | undefined;
  readonly models: ReadonlyArray<string>;
  readonly say: string | undefined;
  readonly trials: number | undefined;
  readonly seed: number | undefined;
  readonly days: number | undefined;
  readonly id: string | undefined;
  readonly set: ReadonlyArray<string>;
}

export async function forkCommand(
  { parent, seed, days, set, ...input }: ForkFlags,
  shared: Shared,
): Promise<void> {
  const changes = configOf({ seed, days, set });
  const runs = await watch(shared, (options) => fork(parent, { ...options, ...input, changes }));
  const [first] = runs as [RunSummary];
  if (runs.length === 1 && !shared.json) return close(first, shared);

  process.exitCode = Math.max(...runs.map(exitCodeOf));
  for (const run of runs) if (exitCodeOf(run) !== 0) say(describeRun(run, shared));
  if (shared.json) return printJson({ parent: first.parentRunId, turn: first.forkTurn, runs });
  const rows = runs.map((run) => [
    run.id,
    run.model,
    run.status,
    plural(run.days, "day"),
    run.score === null ? "" : moneyOf(run, run.score),
    effortOf(run),
  ]);
  const query = `SELECT model, status, count(*), avg(score) FROM runs WHERE parent_run_id = '${first.parentRunId}' AND fork_turn = ${first.forkTurn} GROUP BY ALL`;
  print(
    `${plural(runs.length, "fork")} of ${first.parentRunId} after turn ${first.forkTurn}:\n${columns(rows)}`,
  );
  if (runs.some(({ model }) => isScripted(model)))
    print("A scripted player's results are no evidence about LLMs.");
  print(`Next: ${commandLine(`sql "${query}"`, { ...shared, plugins: [] })}`);
}
