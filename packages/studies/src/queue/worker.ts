import { once, setMaxListeners } from "node:events";
import { BadInput, messageOf } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import type { Host } from "@longhaul/runtime";
import { type Job, WaitingError, Worker } from "bullmq";
import { Connection } from "./connection.ts";
import { buildOf, type Lane, PREFIX, queueName, type Summons } from "./layout.ts";
import { Lease } from "./lease.ts";
import { attend, workerName } from "./presence.ts";
import { playShift } from "./shift.ts";

export interface Work {
  readonly url: string;
  /** Its signal ends the work. Its runs folder is not used. */
  readonly host: Host;
  /** How many runs may wait on their models at once. Scripted ones are played one at a time. */
  readonly inFlight: number;
  readonly onReady: () => void;
  readonly onEnd: (summary: RunSummary) => void;
}

/** Twice BullMQ's default, because a run that moves on loses its calls in flight. */
const LOCK_SECONDS = 60;
const STALL_CHECK_MS = 1000;
/** Machines come and go during a run of hours, but a run that kills its workers must not go round for ever. */
const MOST_STALLS = 5;
/** For calls in flight, and then for the server. Together under the 10 s that `docker stop` allows. */
const GRACE_MS = 7000;
const FAREWELL_MS = 2000;

/** Plays the queue's runs until the host's signal aborts, and then hands back those that it has. */
export async function work({ url, host, inFlight, onReady, onEnd }: Work): Promise<void> {
  const lockDuration = lockMs();
  const warn = (message: string): void => host.warn?.(message);
  const connection = await Connection.open(url, warn);
  const build = buildOf(host);
  const leaving = host.signal ?? new AbortController().signal;
  const gone = new AbortController();
  setMaxListeners(0, gone.signal);

  async function take(job: Job<Summons>, token?: string): Promise<void> {
    // BullMQ counts each hand-over, so a worker that stalled even before its claim has the lower epoch.
    const lease = new Lease(connection, job.data.scope, job.id as string, job.attemptsStarted);
    if (!(await playShift(lease, host, { leaving, gone: gone.signal }, onEnd))) return;
    await connection.until(job.moveToWait(token));
    throw new WaitingError();
  }

  const listen = (lane: Lane, concurrency: number): Worker<Summons> =>
    new Worker<Summons>(queueName(build, lane), take, {
      connection: connection.redis,
      prefix: PREFIX,
      concurrency,
      lockDuration,
      lockRenewTime: lockDuration / 4,
      stalledInterval: STALL_CHECK_MS,
      maxStalledCount: MOST_STALLS,
    }).on("error", (error) => {
      // A dropped connection and a lost run are told in other words.
      if (error.name === "ReplyError") warn(`The queue refused a command: ${messageOf(error)}`);
    });

  const workers = [listen("scripted", 1), listen("served", inFlight)];
  const leave = attend(connection, { role: "worker", name: workerName(), build }, warn);
  onReady();
  if (!leaving.aborted) await once(leaving, "abort");

  leave();
  const isUp = connection.redis.status === "ready";
  const timers = [
    setTimeout(() => gone.abort(), GRACE_MS),
    setTimeout(() => connection.close(), GRACE_MS + FAREWELL_MS),
  ];
  await connection.until(Promise.all(workers.map((worker) => worker.close(!isUp)))).catch(() => {});
  timers.forEach(clearTimeout);
  gone.abort();
  connection.close();
}

function lockMs(): number {
  const seconds = Number(process.env.LONGHAUL_LOCK_SECONDS || LOCK_SECONDS);
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= 3600) return seconds * 1000;
  throw new BadInput({ message: "LONGHAUL_LOCK_SECONDS must be a whole number from 1 to 3600." });
}
