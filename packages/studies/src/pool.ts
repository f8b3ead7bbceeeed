import { whenAborted } from "@longhaul/core";
import type { Host } from "@longhaul/runtime";
import { Child, sendToParent } from "@longhaul/runtime/child";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Executor, localExecutor, type Outcome } from "./executor.ts";
import type { Job } from "./plan.ts";

type ToChild = { readonly job: Job } | "interrupt";
type ToParent =
  | { readonly id: string; readonly costUsd: number }
  | { readonly id: string; readonly outcome: Outcome | undefined }
  | { readonly warning: string };

interface PendingRun {
  readonly onSpend: (costUsd: number) => void;
  readonly outcome: Deferred.Deferred<Outcome | undefined>;
}

interface PoolProcess {
  readonly child: Child<ToChild, ToParent>;
  /** The runs that it is playing, by id. */
  readonly runs: Map<string, PendingRun>;
}

export interface PoolOptions {
  readonly size: number;
  /** A module that calls `servePool` when its arguments are `pool`, the runs folder and the plugins. */
  readonly script: URL;
  readonly plugins: ReadonlyArray<string>;
  readonly host: Host;
}

/**
 * Plays in child processes, so that a plugin that crashes one takes only its runs down, and those can be
 * resumed. Processes start when they are needed, and are stopped when the scope closes.
 */
export const poolExecutor = Effect.fnUntraced(function* ({
  size,
  script,
  plugins,
  host,
}: PoolOptions): Effect.fn.Return<Executor, never, Scope.Scope> {
  const processes: PoolProcess[] = [];
  yield* Effect.addFinalizer(() =>
    Effect.forEach(processes, ({ child }) => child.stop, { concurrency: "unbounded" }),
  );
  yield* whenAborted(host.signal).pipe(
    Effect.map(() => processes.forEach(({ child }) => child.send("interrupt"))),
    Effect.forkScoped({ startImmediately: true }),
  );

  function startProcess(): PoolProcess {
    const runs = new Map<string, PendingRun>();
    const child = new Child<ToChild, ToParent>(script, ["pool", host.runsDir, ...plugins], (message) => {
      if ("warning" in message) return host.warn?.(message.warning);
      const run = runs.get(message.id) as PendingRun;
      if ("costUsd" in message) return run.onSpend(message.costUsd);
      runs.delete(message.id);
      Deferred.doneUnsafe(run.outcome, Effect.succeed(message.outcome));
    });
    if (host.signal?.aborted) child.send("interrupt");
    processes.push({ child, runs });
    return { child, runs };
  }

  function leastBusyProcess(): PoolProcess {
    const alive = processes.filter(({ child }) => child.isAlive);
    const [leastBusy] = alive.toSorted((a, b) => a.runs.size - b.runs.size);
    return leastBusy && (leastBusy.runs.size === 0 || alive.length >= size) ? leastBusy : startProcess();
  }

  return {
    play: Effect.fnUntraced(function* (job, onSpend) {
      const outcome = yield* Deferred.make<Outcome | undefined>();
      const { child, runs } = leastBusyProcess();
      runs.set(job.id, { onSpend, outcome });
      child.send({ job });
      const crash = Effect.map(child.exited, (reason) => ({ error: `Its process stopped (${reason}).` }));
      return yield* Effect.raceFirst(Deferred.await(outcome), crash);
    }),
  };
});

/** Runs in a child process of the pool, and plays the runs that the parent sends. */
export function servePool(
  makeHost: (options: Required<Pick<Host, "warn" | "signal">>) => Promise<Host>,
): void {
  const send: (message: ToParent) => void = sendToParent;
  const stop = new AbortController();
  const executor = makeHost({ warn: (warning) => send({ warning }), signal: stop.signal }).then(
    localExecutor,
  );

  async function play(job: Job): Promise<void> {
    const playing = (await executor).play(job, (costUsd) => send({ id: job.id, costUsd }));
    send({ id: job.id, outcome: await Effect.runPromise(playing) });
  }

  process.on("message", (message: ToChild) =>
    message === "interrupt" ? stop.abort() : void play(message.job),
  );
  // A child whose parent has gone must stop spending, because nobody is left to count the cost.
  process.on("disconnect", () => stop.abort());
  // A terminal's Ctrl-C reaches every process. The parent decides what follows from it.
  process.on("SIGINT", () => {});
}
