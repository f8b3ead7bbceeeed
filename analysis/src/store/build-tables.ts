/** Finds the tables of many runs, and builds those that are not in the cache on all cores. */
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { JournalError, type RunFolder } from "@longhaul/journal";
import { Child } from "@longhaul/runtime/child";
import * as Effect from "effect/Effect";
import * as Queue from "effect/Queue";
import { cachedParts, partsOf, stampOfRun } from "./cache.ts";
import type { Part } from "./snapshot.ts";

export interface BuildTask {
  readonly run: RunFolder;
  /** The name of the snapshot to build. */
  readonly stamp: string;
  /** Where the snapshot goes if the run's own folder is read-only. */
  readonly scratchDir: string;
}

/** The files that hold a run's tables, or why its journal cannot be read. */
export type BuildResult = { readonly parts: Part[] } | { readonly damage: string };

export interface BuildContext {
  readonly db: DuckDBConnection;
  readonly scratchDir: string;
  readonly warn: (message: string) => void;
  readonly onTablesBuilt?: ((built: number, total: number) => void) | undefined;
}

/** A process takes about as long to start as a dozen short runs take to build, so it must have far more to do. */
const RUNS_PER_PROCESS = 60;

/** Gives a result for every run, by its id. */
export async function findOrBuildTables(
  runs: ReadonlyArray<RunFolder>,
  context: BuildContext,
): Promise<Map<string, BuildResult>> {
  const { db, scratchDir, warn, onTablesBuilt } = context;
  const results = new Map<string, BuildResult>();
  const waiting: BuildTask[] = [];
  for (const run of runs) {
    const stamp = stampOfRun(run);
    const parts = cachedParts(run, stamp);
    if (parts) results.set(run.id, { parts });
    else waiting.push({ run, stamp, scratchDir });
  }
  const total = waiting.length;
  const cached = results.size;

  /** Takes tasks until none is left. A task whose builder fails goes back for another to take. */
  const workThrough = Effect.fnUntraced(function* <Failure>(
    build: (task: BuildTask) => Effect.Effect<BuildResult, Failure>,
  ) {
    while (waiting.length > 0) {
      const task = waiting.shift() as BuildTask;
      results.set(
        task.run.id,
        yield* Effect.tapError(build(task), () => Effect.sync(() => waiting.push(task))),
      );
      onTablesBuilt?.(results.size - cached, total);
    }
  });
  // The database must not be closed in the middle of a build, so a build in this process is never interrupted.
  const inThisProcess = workThrough((task) =>
    Effect.uninterruptible(Effect.promise(() => buildTables(db, task))),
  );
  const inChildProcess = startBuilder(scratchDir).pipe(
    Effect.flatMap(workThrough),
    Effect.scoped,
    Effect.catch((reason) =>
      Effect.sync(() => warn(`A process that builds tables stopped (${reason}). Others take over its runs.`)),
    ),
  );

  const processes = Math.min(availableParallelism(), Math.floor(total / RUNS_PER_PROCESS));
  const children = Effect.replicate(inChildProcess, Math.max(0, processes - 1));
  const together = Effect.all([...children, inThisProcess], { concurrency: "unbounded" });
  // A child that stops at the very end leaves a task behind, which the second pass takes.
  await Effect.runPromise(Effect.andThen(together, inThisProcess));
  return results;
}

export async function buildTables(
  db: DuckDBConnection,
  { run, stamp, scratchDir }: BuildTask,
): Promise<BuildResult> {
  try {
    return { parts: await partsOf(db, run, scratchDir, stamp) };
  } catch (cause) {
    if (cause instanceof JournalError) return { damage: cause.message };
    throw cause;
  }
}

/** Starts a child process for the length of the scope, and gives a function that has it build one run's tables. */
const startBuilder = Effect.fnUntraced(function* (scratchDir: string) {
  const spillDir = join(scratchDir, `.spill-${randomUUID()}`);
  const replies = yield* Queue.unbounded<BuildResult>();
  const child = yield* Effect.acquireRelease(
    Effect.sync(
      () =>
        new Child<BuildTask, BuildResult>(builderScript(), [spillDir], (reply) =>
          Queue.offerUnsafe(replies, reply),
        ),
    ),
    ({ stop }) => stop,
  );
  return (task: BuildTask): Effect.Effect<BuildResult, string> => {
    child.send(task);
    return Effect.raceFirst(Queue.take(replies), Effect.flatMap(child.exited, Effect.fail));
  };
});

/** The build puts the script beside this module as JavaScript. In the source it is TypeScript. */
function builderScript(): URL {
  const built = new URL("table-builder.js", import.meta.url);
  return existsSync(built) ? built : new URL("table-builder.ts", import.meta.url);
}
