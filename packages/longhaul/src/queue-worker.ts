import { runWorker, type WorkerRequest } from "@longhaul/studies";
import { WORKER_SCRIPT } from "./entry-points.ts";
import { hostFor, type Options } from "./host.ts";

export interface WorkerOptions extends Pick<Options, "warn" | "allowHarness" | "unconfined">, WorkerRequest {
  /** The worker hands its runs back to other workers when this aborts. */
  readonly signal?: AbortSignal;
}

/** Plays the runs of any study on a queue, until its signal aborts. */
export async function worker(options: WorkerOptions): Promise<void> {
  return runWorker(options, await hostFor(options), WORKER_SCRIPT);
}
