import { BadInput, messageOf, sum, whenAborted } from "@longhaul/core";
import { lastDayOf } from "@longhaul/journal";
import type { HarnessPermission, Host } from "@longhaul/runtime";
import { Child, sendToParent } from "@longhaul/runtime/child";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Queue from "effect/Queue";
import type * as Scope from "effect/Scope";
import { type Executor, localExecutor, type Outcome } from "./executor.ts";
import type { Job } from "./plan.ts";
import { localPreparer, type Preparation, type Prepared, type Preparer, prepare } from "./preparation.ts";

interface JobToPlay {
  readonly job: Job;
  readonly harnessPermission: HarnessPermission;
}

type ToChild = JobToPlay | { readonly preparation: Preparation } | "interrupt";
type ToParent =
  | { readonly id: string; readonly costUsd: number }
  | { readonly id: string; readonly outcome: Outcome | undefined }
  | { readonly warning: string };

type Answer = { readonly prepared: Prepared } | { readonly error: string; readonly isBadInput: boolean };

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
      child.send({ job, harnessPermission: host.registry.harnessPermission });
      const crash = Effect.map(child.exited, (reason) => ({ error: `Its process stopped (${reason}).` }));
      return yield* Effect.raceFirst(Deferred.await(outcome), crash);
    }),
  };
});

/** Starting processes takes about as long as a scripted player takes for this many days. */
const DAYS_WORTH_A_POOL = 300;

/** Prepares in child processes, unless there is too little to do. */
export function poolPreparer({ size, script, plugins, host }: PoolOptions): Preparer {
  return async (all, take) => {
    const days = sum(all, ({ config }) => lastDayOf(config) ?? Infinity);
    if (all.length === 1 || days < DAYS_WORTH_A_POOL) return localPreparer(host)(all, take);
    const waiting = all.entries();

    const workInOneProcess = Effect.gen(function* () {
      const answers = yield* Queue.unbounded<Answer>();
      const start = (): Child<ToChild, Answer | { readonly warning: string }> =>
        new Child(
          script,
          ["pool", host.runsDir, ...plugins],
          (message: Answer | { readonly warning: string }) =>
            "warning" in message ? host.warn?.(message.warning) : void Queue.offerUnsafe(answers, message),
        );
      const child = yield* Effect.acquireRelease(Effect.sync(start), ({ stop }) => stop);
      const crash = Effect.map(
        child.exited,
        (reason): Answer => ({
          error: `A process that played the reference stopped (${reason}).`,
          isBadInput: false,
        }),
      );
      for (const [index, preparation] of waiting) {
        child.send({ preparation });
        const answer = yield* Effect.raceFirst(Queue.take(answers), crash);
        if ("prepared" in answer) take(index, answer.prepared);
        else
          return yield* Effect.die(
            answer.isBadInput ? new BadInput({ message: answer.error }) : new Error(answer.error),
          );
      }
    }).pipe(Effect.scoped);

    const processes = Array.from({ length: Math.min(size, all.length) }, () => workInOneProcess);
    await Effect.runPromise(
      Effect.raceFirst(Effect.all(processes, { concurrency: "unbounded" }), whenAborted(host.signal)),
    );
  };
}

/** Runs in a child process of the pool, and does what the parent sends. */
export function servePool(
  makeHost: (options: Required<Pick<Host, "warn" | "signal">>) => Promise<Host>,
): void {
  const send: (message: ToParent | Answer) => void = sendToParent;
  const stop = new AbortController();
  const host = makeHost({ warn: (warning) => send({ warning }), signal: stop.signal });

  async function play({ job, harnessPermission }: JobToPlay): Promise<void> {
    (await host).registry.harnessPermission = harnessPermission;
    const playing = localExecutor(await host).play(job, (costUsd) => send({ id: job.id, costUsd }));
    send({ id: job.id, outcome: await Effect.runPromise(playing) });
  }

  async function answer(preparation: Preparation): Promise<void> {
    try {
      send({ prepared: await prepare(preparation, await host) });
    } catch (cause) {
      send({ error: messageOf(cause), isBadInput: cause instanceof BadInput });
    }
  }

  process.on("message", (message: ToChild) => {
    if (message === "interrupt") stop.abort();
    else void ("job" in message ? play(message) : answer(message.preparation));
  });
  // A child whose parent has gone must stop spending, because nobody is left to count the cost.
  process.on("disconnect", () => stop.abort());
  // A terminal's Ctrl-C reaches every process. The parent decides what follows from it.
  process.on("SIGINT", () => {});
}
