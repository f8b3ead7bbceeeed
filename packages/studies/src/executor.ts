import { integer, messageOf, setting } from "@longhaul/core";
import { type JournalRecord, journalPath, type RunSummary, runFolder, summarize } from "@longhaul/journal";
import { type Host, resumeRun, startFork, startRun } from "@longhaul/runtime";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Job } from "./plan.ts";

/** What became of a job. One that could not be opened, or whose process died, has only an error. */
export type Outcome = { readonly summary: RunSummary } | { readonly error: string };

/** The options that say how many runs are played at once. */
export const concurrencyFields = {
  jobs: Schema.optionalKey(integer(1, 1024)),
  inFlight: setting(integer(1, 10_000), 64, ""),
};

/** Plays runs in this process, in a pool or on a queue. It pauses all of them when its host's signal aborts. */
export interface Executor {
  /**
   * Starts a run, or resumes it. It never fails, and gives nothing if it was interrupted before the run
   * began. `onSpend` is told its cost so far after each paid call.
   */
  play(job: Job, onSpend: (costUsd: number) => void): Effect.Effect<Outcome | undefined>;
  /** Whether the run is being played already, so that `play` would only follow it. */
  isUnderway?(job: Job): boolean;
}

export function playJob({ id, input, study, parent, parentUid }: Job, host: Host): Promise<RunSummary> {
  if (journalPath(runFolder(host.runsDir, id)) !== undefined) return resumeRun(id, {}, host);
  return parent ? startFork(input, id, host, { parent, parentUid, study }) : startRun(input, id, host, study);
}

/** What was paid for a run whose job gave only an error. It is null if its journal cannot say. */
export async function spentOn(id: string, { runsDir }: Host): Promise<number | null> {
  const folder = runFolder(runsDir, id);
  if (journalPath(folder) === undefined) return 0;
  return summarize(folder).then(
    ({ costUsd }) => costUsd,
    () => null,
  );
}

/** Plays in this process. */
export function localExecutor(host: Host): Executor {
  return {
    play: (job, onSpend) =>
      Effect.promise((fiberSignal) => {
        // The run pauses if the user interrupts the study, and also if the study itself fails.
        const signal = AbortSignal.any(host.signal ? [host.signal, fiberSignal] : [fiberSignal]);
        const onRecord = (record: JournalRecord, summary: RunSummary): void => {
          if ("costUsd" in record && record.costUsd) onSpend(summary.costUsd ?? 0);
        };
        return playJob(job, { ...host, onRecord, signal });
      }).pipe(
        Effect.map((summary): Outcome => ({ summary })),
        Effect.catchDefect((cause) => Effect.succeed({ error: messageOf(cause) })),
      ),
  };
}
