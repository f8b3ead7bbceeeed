import { BadInput, plural, quote } from "@longhaul/core";
import { COST_LIMIT, decode, INTERRUPTED } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { type ProbeOptions, type ProbeResult, probe } from "../probes.ts";
import { columns, EXIT, print, printJson, say } from "./output.ts";
import { costText } from "./progress.ts";
import type { Shared } from "./root.ts";
import { configOf } from "./set.ts";
import { commandLine } from "./summary.ts";
import { watch } from "./watch.ts";

interface ProbeFlags {
  readonly run: string;
  readonly every: string;
  readonly model: string | undefined;
  readonly set: ReadonlyArray<string>;
}

export async function probeCommand({ run, every, ...flags }: ProbeFlags, shared: Shared): Promise<void> {
  const { limits = {}, model, price, ...others } = configOf(flags);
  const [stray] = Object.keys(others);
  if (stray !== undefined)
    throw new BadInput({
      message: `Only "limits.costUsd" and "price" can be set here, not ${quote(stray)}.`,
    });
  const { costUsd } = decode({ costUsd: Schema.optionalKey(Schema.Unknown) }, limits, {
    noun: "setting",
    prefix: "limits.",
  });
  const given = { every, costUsd, model, price } as ProbeOptions;

  const result = await watch(shared, (options, progress) =>
    probe(run, { ...options, ...given, onRun: (id) => progress.show(() => `Probing ${id}`) }),
  );
  process.exitCode =
    result.endReason === INTERRUPTED
      ? EXIT.interrupted
      : { finished: EXIT.done, paused: EXIT.paused, failed: EXIT.failed }[result.status];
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
    status === "paused"
      ? `Run the same command again to continue${endReason === COST_LIMIT ? ", and spend as much again. --set limits.costUsd=N sets how much" : ""}.`
      : `Next: ${commandLine(query, { ...shared, plugins: [] })}`,
  ];
  return lines.filter((line) => line !== false).join("\n");
}
