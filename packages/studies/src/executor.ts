import { messageOf } from "@longhaul/core";
import { type JournalRecord, journalPath, type RunSummary, runFolder, summarize } from "@longhaul/journal";
import { type Host, resumeRun, startFork, startRun } from "@longhaul/runtime";
import type { Job } from "./plan.ts";

/** What became of a job. One that could not be opened, or whose process died, has only an error. */
export type Outcome = { readonly summary: RunSummary } | { readonly error: string };

/** Somewhere that runs are played. */
export interface Executor {
  /**
   * Starts a run, or resumes it. Never rejects, and gives nothing if it was interrupted before the run
   * began. `onSpend` is told its cost so far after each paid call.
   */
  play(job: Job, onSpend: (costUsd: number) => void): Promise<Outcome | undefined>;
  /** Whether the run is being played already, so that `play` would only follow it. */
  isUnderway?(job: Job): boolean;
  /** Pauses every run at once. */
  interrupt(): void;
  close(): Promise<void>;
}

export function playJob({ id, input, study, parent, parentUid }: Job, host: Host): Promise<RunSummary> {
  if (journalPath(runFolder(host.runsDir, id)) !== undefined) return resumeRun(id, {}, host);
  return parent ? startFork(input, id, host, { parent, parentUid, study }) : startRun(input, id, host, study);
}

/** What was paid for a run whose job gave only an error. Null if its journal cannot say. */
export async function spentOn(id: string, { runsDir }: Host): Promise<number | null> {
  const folder = runFolder(runsDir, id);
  if (journalPath(folder) === undefined) return 0;
  return summarize(folder).then(
    ({ costUsd }) => costUsd,
    () => null,
  );
}

/** Plays in this thread. */
export function localExecutor(host: Host): Executor {
  const playing = new Set<AbortController>();
  const state = { isInterrupted: false };
  return {
    async play(job, onSpend) {
      const stop = new AbortController();
      if (state.isInterrupted) stop.abort();
      playing.add(stop);
      const onRecord = (record: JournalRecord, summary: RunSummary): void => {
        if ("costUsd" in record && record.costUsd) onSpend(summary.costUsd ?? 0);
      };
      const own = { ...host, onRecord, signal: stop.signal };
      try {
        return { summary: await playJob(job, own) };
      } catch (cause) {
        return { error: messageOf(cause) };
      } finally {
        playing.delete(stop);
      }
    },
    interrupt() {
      state.isInterrupted = true;
      for (const stop of playing) stop.abort();
    },
    close: () => Promise.resolve(),
  };
}
