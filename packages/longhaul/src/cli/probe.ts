import { plural } from "@longhaul/core";
import type { ProbeResult } from "@longhaul/evaluation";
import { type ProbeOptions, probe } from "../probes.ts";
import { columns, print, printJson, say } from "./output.ts";
import { costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { sideCallsOf } from "./set.ts";
import { afterPause, commandLine, exitCodeOf } from "./summary.ts";
import { watch } from "./watch.ts";

interface ProbeFlags {
  readonly run: string;
  readonly every: string;
  readonly model: string | undefined;
  readonly set: ReadonlyArray<string>;
}

export async function probeCommand({ run, every, ...flags }: ProbeFlags, shared: Shared): Promise<void> {
  const given = { ...sideCallsOf(flags), every } as ProbeOptions;

  const result = await watch(shared, (options, progress) =>
    probe(run, { ...options, ...given, onRun: (id) => progress.show(() => `Probing ${id}`) }),
  );
  process.exitCode = exitCodeOf(result);
  if (!shared.json) return print(describe(result, shared));
  if (result.status !== "finished") say(describe(result, shared));
  printJson(result);
}

function describe({ status, endReason, costUsd, runs }: ProbeResult, shared: Shared): string {
  const rows = runs.map(({ id, probes, facts }) =>
    [id, probes, facts.right, facts.wrong, facts["dont-know"], facts.unparsable].map(String),
  );
  const query = `sql "SELECT topic, view, count(*), avg(correct::INT) FROM probes GROUP BY ALL ORDER BY ALL"`;
  const lines = [
    `Probes of ${plural(runs.length, "run")} ${status}, cost ${costText(costUsd)}${endReason === null ? "" : `: ${endReason}`}`,
    columns([["run", "probes", "right", "wrong", "don't know", "unparsable"], ...rows]),
    runs.some(({ scripted }) => scripted) && "A scripted player's answers are no evidence about LLMs.",
    status === "paused" ? afterPause(endReason) : `Next: ${commandLine(query, { ...shared, plugins: [] })}`,
  ];
  return lines.filter((line) => line !== false).join("\n");
}
