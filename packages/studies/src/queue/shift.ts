import { appendFile, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@longhaul/core";
import { openJournalPath, type RunSummary, runFolder } from "@longhaul/journal";
import { checkInput, type Entry, type Host } from "@longhaul/runtime";
import { playJob } from "../executor.ts";
import type { Job } from "../plan.ts";
import { repeat } from "./connection.ts";
import type { Lease, Standing } from "./lease.ts";
import { unpackLineage } from "./lineage.ts";
import { workerName } from "./presence.ts";

export interface Departure {
  /** No new call is made once this aborts. */
  readonly leaving: AbortSignal;
  /** Calls in flight are abandoned once this does. */
  readonly gone: AbortSignal;
}

/** How soon a run that is waiting on its model hears that it must stop. */
const WATCH_MS = 500;

/** One worker's part of one run. True when the worker left first, so that another must go on. */
export async function playShift(
  lease: Lease,
  host: Host,
  departure: Departure,
  onEnd: (summary: RunSummary) => void,
): Promise<boolean> {
  if (departure.leaving.aborted) return true;
  const claimed = await lease.claim();
  if (!claimed) return false;
  let runsDir: string | undefined;
  try {
    const job = JSON.parse(claimed.job) as Job;
    // The coordinator has no keys, so it could not ask whether the models have a price.
    checkInput(job.input, host.registry, { costUsd: claimed.budgetUsd });
    runsDir = await mkdtemp(join(tmpdir(), "longhaul-worker-"));
    if (job.parent) await unpackLineage(runsDir, await lease.lineage(job.parent));
    const folder = runFolder(runsDir, job.id);
    await mkdir(folder.path);
    for await (const text of lease.journal()) await appendFile(openJournalPath(folder), text);

    const summary = await playUnder(lease, job, { ...host, runsDir }, departure);
    if (summary === undefined) return false;
    if (summary.status === "paused" && departure.leaving.aborted) return true;
    await lease.end();
    onEnd(summary);
  } catch (cause) {
    host.warn?.(messageOf(cause));
    await lease.end(`Worker ${workerName()}: ${messageOf(cause)}`);
  } finally {
    if (runsDir !== undefined) await rm(runsDir, { recursive: true, force: true });
  }
  return false;
}

/** Undefined when the lease was lost. Rejects when the server refused a command. */
async function playUnder(
  lease: Lease,
  job: Job,
  host: Host,
  { leaving, gone }: Departure,
): Promise<RunSummary | undefined> {
  const stop = new AbortController();
  const state: { isLost: boolean; fault?: Error } = { isLost: false };

  async function heed(asked: Promise<Standing>): Promise<Standing> {
    const standing = await asked.catch((cause: Error): Standing => {
      state.fault ??= cause;
      return "lost";
    });
    state.isLost ||= standing === "lost";
    if (standing === "lost" || standing === "interrupt") stop.abort();
    return standing;
  }

  async function relay(entries: ReadonlyArray<Entry>): Promise<void> {
    // This worker stops, but the run does not.
    if (leaving.aborted && entries[0]?.record.type === "paused") return;
    if (state.isLost || (await heed(lease.append(entries))) === "lost")
      throw new Error("The run is no longer this worker's.");
  }

  const abandon = (): void => stop.abort();
  gone.addEventListener("abort", abandon);
  const unwatch = repeat(WATCH_MS, () => heed(lease.standing()));
  try {
    const summary = await playJob(job, {
      ...host,
      relay,
      signal: stop.signal,
      // Waiting for the server here also lets timers run, so that a scripted run's lock is renewed.
      maySpend: async () => (await heed(lease.standing())) === "go" && !leaving.aborted,
      warn(message) {
        host.warn?.(message);
        lease.warn(message);
      },
    });
    if (state.fault) throw state.fault;
    if (!state.isLost) return summary;
    host.warn?.(`Run ${job.id} was taken from this worker, which has stopped playing it.`);
    return undefined;
  } finally {
    unwatch();
    gone.removeEventListener("abort", abandon);
  }
}
