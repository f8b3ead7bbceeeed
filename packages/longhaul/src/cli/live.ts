import { type Json } from "@longhaul/core";
import { COST_LIMIT, parseSets, taskEvents } from "@longhaul/runtime";
import { live } from "../live.ts";
import { print, printJson, say } from "./output.ts";
import { close } from "./play.ts";
import type { Shared } from "./root.ts";
import { describeRun, exitCodeOf } from "./summary.ts";
import { watch } from "./watch.ts";

const asTaskFiled = taskEvents["task-filed"].reader(["id", "purpose"]);

interface LiveFlags {
  readonly environment: string;
  readonly config: string;
  readonly model: string | undefined;
  readonly id: string | undefined;
  readonly set: ReadonlyArray<string>;
}

export async function liveCommand(
  { environment, model, set, ...flags }: LiveFlags,
  shared: Shared,
): Promise<void> {
  const changes: Record<string, Json> = {
    ...(model !== undefined && { model }),
    ...Object.fromEntries(parseSets(set)),
  };
  let isOpen = false;
  const summary = await watch(shared, (options, progress) =>
    live(environment, {
      ...options,
      ...flags,
      changes,
      onRecord(record, run) {
        // Outside working hours nothing else is said until morning.
        if (!isOpen) say(`Run ${run.id} is live. Ctrl-C stops it, and the same command goes on.`);
        isOpen = true;
        const filed = record.type === "event" && asTaskFiled(record);
        if (filed) {
          const { id, purpose } = filed;
          progress.clear();
          say(`${run.id}:${id} awaits a person (${purpose}).`);
        }
        options.onRecord?.(record, run);
      },
    }),
  );
  if (summary.status === "finished") return close(summary, shared);
  process.exitCode = exitCodeOf(summary);
  const first = summary.endReason === COST_LIMIT ? "raise run.limits.costUsd in the file, and " : "";
  (shared.json ? say : print)(describeRun(summary, shared, `${first}give the same command again.`));
  if (shared.json) printJson(summary);
}
