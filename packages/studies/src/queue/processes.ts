/** Spreads one queue worker over several processes, each of which takes runs from the queue by itself. */
import { once } from "node:events";
import { checkOptions, type Plugin, whenAborted } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import type { HarnessPermission, Host } from "@longhaul/runtime";
import { Child, CLEAN_EXIT, sendToParent } from "@longhaul/runtime/child";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { concurrencyFields } from "../executor.ts";

export interface WorkerRequest {
  /** A Redis or Valkey server, as `redis://HOST:PORT`. */
  readonly queue: string;
  /** Each entry is a plugin, a file's path or an installed package's name. */
  readonly plugins?: ReadonlyArray<Plugin | string>;
  /** How many processes play, each one scripted run at a time. It is 1 when left out. */
  readonly jobs?: number | undefined;
  /** The most runs that wait on their models at once, over all processes. */
  readonly inFlight?: number | undefined;
  /** Called once the worker is connected. */
  readonly onReady?: () => void;
  /** Called with each run that finishes, pauses or fails on this worker. */
  readonly onEnd?: (summary: RunSummary) => void;
}

/** A child gets this as a message and not as arguments, so that the URL's password is in no list of processes. */
type ToChild = Pick<WorkerRequest, "queue" | "plugins" | "inFlight"> & {
  readonly harnessPermission: HarnessPermission;
};
type ToParent = { readonly warning: string } | { readonly summary: RunSummary };

/** Plays the runs of any study on a queue, until the host's signal aborts. `script` is what child processes run. */
export async function runWorker(request: WorkerRequest, host: Host, script: URL | undefined): Promise<void> {
  const { queue, plugins = [], onReady, onEnd = () => {} } = request;
  const { jobs: wantedJobs = 1, inFlight } = checkOptions(concurrencyFields, request);
  // A plugin that is an object cannot be handed to another process.
  const canFork = script !== undefined && plugins.every(Predicate.isString);
  if (wantedJobs > 1 && !canFork)
    host.warn?.("The worker runs in one process. To use more, give its plugins as files.");
  const jobs = canFork ? Math.min(wantedJobs, inFlight) : 1;
  const share = Math.floor(inFlight / jobs);

  const superviseChild = Effect.fnUntraced(function* (childScript: URL) {
    const child = new Child<ToChild, ToParent>(childScript, ["queue"], (message) =>
      "warning" in message ? host.warn?.(message.warning) : onEnd(message.summary),
    );
    child.send({ queue, plugins, inFlight: share, harnessPermission: host.registry.harnessPermission });
    yield* Effect.raceFirst(child.exited, whenAborted(host.signal));
    const reason = yield* child.stop;
    if (reason !== CLEAN_EXIT) host.warn?.(`Process ${child.pid} of this worker stopped (${reason}).`);
  });

  // BullMQ and ioredis are loaded only by whoever uses a queue.
  const { startWorker } = await import("./worker.ts");
  const work = Effect.gen(function* () {
    const worker = yield* startWorker({ url: queue, host, inFlight: inFlight - share * (jobs - 1), onEnd });
    onReady?.();
    const children =
      canFork && !host.signal?.aborted ? Effect.replicate(superviseChild(script), jobs - 1) : [];
    yield* Effect.all([...children, worker.untilStopped], { concurrency: "unbounded" });
  });
  await Effect.runPromise(Effect.scoped(work));
}

/** Runs in a child process of a worker, until the parent disconnects or the process is told to stop. */
export async function serveQueue(
  makeHost: (options: Pick<ToChild, "plugins"> & Required<Pick<Host, "warn" | "signal">>) => Promise<Host>,
): Promise<void> {
  const send: (message: ToParent) => void = sendToParent;
  const stop = new AbortController();
  for (const event of ["disconnect", "SIGINT", "SIGTERM"]) process.on(event, () => stop.abort());
  const [request] = (await once(process, "message")) as [ToChild];
  const host = await makeHost({ ...request, signal: stop.signal, warn: (warning) => send({ warning }) });
  host.registry.harnessPermission = request.harnessPermission;
  await runWorker({ ...request, onEnd: (summary) => send({ summary }) }, host, undefined);
  if (process.connected) process.disconnect?.();
}
