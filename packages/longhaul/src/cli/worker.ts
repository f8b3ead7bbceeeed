import { collectGarbageSooner } from "@longhaul/studies";
import { worker } from "../queue-worker.ts";
import { printJson, say } from "./output.ts";
import { effortOf } from "./progress.ts";
import type { Shared } from "./root.ts";
import { watch } from "./watch.ts";

interface WorkerFlags {
  readonly queue: string;
  readonly jobs: number | undefined;
  readonly inFlight: number | undefined;
}

export async function workerCommand(flags: WorkerFlags, shared: Shared): Promise<void> {
  collectGarbageSooner();
  const ended = { finished: 0, paused: 0, failed: 0, running: 0 };
  await watch(shared, ({ signal, warn }) => {
    signal?.addEventListener("abort", () => say("Handing runs back, once their calls in flight return."));
    return worker({
      ...flags,
      plugins: shared.plugins,
      allowHarness: shared.allowHarness,
      unconfined: shared.unconfined,
      signal,
      warn,
      onReady: () => say("Connected, and waiting for runs."),
      onEnd(summary) {
        ended[summary.status]++;
        say(`Run ${summary.id} ${summary.status} (${summary.endReason}): ${effortOf(summary)}`);
      },
    });
  });
  const { running: _, ...counts } = ended;
  if (shared.json) printJson(counts);
}
