import { BadInput, messageOf, whenAborted } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import type { Host } from "@longhaul/runtime";
import { type Job, WaitingError, Worker } from "bullmq";
import * as Effect from "effect/Effect";
import * as Latch from "effect/Latch";
import type * as Scope from "effect/Scope";
import { Connection } from "./connection.ts";
import { buildOf, type JobData, type Lane, PREFIX, queueName } from "./layout.ts";
import { Lease } from "./lease.ts";
import { playLeasedRun } from "./leased-run.ts";
import { announcePresence, workerName } from "./presence.ts";

export interface WorkerSetup {
  readonly url: string;
  /** The host's signal stops the worker. Its runs folder is not used. */
  readonly host: Host;
  /** How many runs may wait on their models at once. Scripted runs are played one at a time. */
  readonly inFlight: number;
  readonly onEnd: (summary: RunSummary) => void;
}

export interface StartedWorker {
  /** Waits for the host's signal to abort, and then hands the worker's runs back to the queue. */
  readonly untilStopped: Effect.Effect<void>;
}

/** A lock lasts twice BullMQ's default, because a run that moves to another worker loses its calls in flight. */
const LOCK_SECONDS = 60;
const STALL_CHECK_MS = 1000;
/** Machines come and go during a run of hours, but a run that kills its workers must not go round for ever. */
const MOST_STALLS = 5;
/** A stopping worker waits for calls in flight and then for the server, within the 10 s that `docker stop` allows. */
const WAIT_FOR_CALLS_MS = 7000;
const WAIT_FOR_SERVER_MS = 2000;

/** Connects to the queue, and starts to play its runs. */
export const startWorker = Effect.fnUntraced(function* ({
  url,
  host,
  inFlight,
  onEnd,
}: WorkerSetup): Effect.fn.Return<StartedWorker, never, Scope.Scope> {
  const lockDuration = lockMs();
  const warn = (message: string): void => host.warn?.(message);
  const connection = yield* Connection.open(url, warn);
  const build = buildOf(host);
  const abandonCalls = yield* Latch.make();

  async function processJob(job: Job<JobData>, token?: string): Promise<void> {
    // BullMQ counts each hand-over, so a worker that stalled even before its claim has the lower epoch.
    const lease = new Lease(connection, job.data.scope, job.id as string, job.attemptsStarted);
    if ((await Effect.runPromise(playLeasedRun(lease, host, abandonCalls, onEnd))) === "done") return;
    await connection.whileOpen(job.moveToWait(token));
    throw new WaitingError();
  }

  const listen = (lane: Lane, concurrency: number): Worker<JobData> =>
    new Worker<JobData>(queueName(build, lane), processJob, {
      connection: connection.redis,
      prefix: PREFIX,
      concurrency,
      lockDuration,
      lockRenewTime: lockDuration / 4,
      stalledInterval: STALL_CHECK_MS,
      maxStalledCount: MOST_STALLS,
    }).on("error", (error) => {
      // A dropped connection and a lost run have warnings of their own.
      if (error.name === "ReplyError") warn(`The queue refused a command: ${messageOf(error)}`);
    });
  const workers = [listen("scripted", 1), listen("served", inFlight)];

  const untilStopped = Effect.gen(function* () {
    const presence = announcePresence(connection, { role: "worker", name: workerName(), build }, warn);
    yield* Effect.scoped(Effect.andThen(presence, whenAborted(host.signal)));

    yield* abandonCalls.open.pipe(Effect.delay(WAIT_FOR_CALLS_MS), Effect.forkChild);
    const isServerDown = connection.redis.status !== "ready";
    yield* Effect.tryPromise(() => Promise.all(workers.map((worker) => worker.close(isServerDown)))).pipe(
      Effect.timeout(WAIT_FOR_CALLS_MS + WAIT_FOR_SERVER_MS),
      Effect.ignore,
    );
    yield* abandonCalls.open;
  });
  return { untilStopped };
});

function lockMs(): number {
  const seconds = Number(process.env.LONGHAUL_LOCK_SECONDS || LOCK_SECONDS);
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= 3600) return seconds * 1000;
  throw new BadInput({ message: "LONGHAUL_LOCK_SECONDS must be a whole number from 1 to 3600." });
}
