import type { Account } from "@longhaul/runtime";
import * as Effect from "effect/Effect";
import * as Queue from "effect/Queue";
import { CostEstimate } from "./cost-estimate.ts";
import type { Earlier } from "./earlier.ts";
import type { Executor, Outcome } from "./executor.ts";
import { isAllScripted, type Job, jobsOf, type Plan } from "./plan.ts";

export interface StudyProgress {
  readonly name: string;
  readonly runs: number;
  /** How many runs have finished, paused or failed. */
  readonly done: number;
  readonly playing: number;
  readonly spentUsd: number;
  /** The time left at the pace so far. It is null until a run has ended. */
  readonly secondsLeft: number | null;
}

export interface Schedule extends Earlier {
  readonly plan: Plan;
  readonly account: Account;
  readonly executor: Executor;
  /** How many scripted runs to play at once, which is what the cores limit. */
  readonly jobs: number;
  /** How many runs to play at once, most of which only wait for their model. */
  readonly inFlight: number;
  /** No run is started once this aborts. The executor pauses the runs that are playing. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: StudyProgress) => void) | undefined;
}

export interface Played {
  /** The outcomes by run id. A run that was never started has none. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  readonly stoppedBy: "budget" | "interrupt" | null;
}

/** Plays a study's unfinished runs, seed by seed, and starts no seed that the budget would cut short. */
export const playRuns = Effect.fnUntraced(function* (schedule: Schedule): Effect.fn.Return<Played> {
  const { plan, earlier, damaged, account, executor, signal, onProgress } = schedule;
  const seeds = plan.seeds.map((seed) => jobsOf(plan, seed));
  const all = seeds.flat();
  const finishedBefore = new Set(all.filter(({ id }) => earlier.get(id)?.status === "finished"));
  const estimate = new CostEstimate(schedule);
  for (const job of finishedBefore) estimate.addFinished(job);

  const outcomes = new Map<string, Outcome>([...earlier].map(([id, summary]) => [id, { summary }]));
  const playing = new Set<Job>();
  /** Money is kept back for runs that paused or failed, because their seeds are of no use without them. */
  const unfinished: Job[] = [];
  const ended = yield* Queue.unbounded<readonly [Job, Outcome | undefined]>();
  const startedAt = performance.now();
  let endedCount = 0;

  function reportProgress(): void {
    const done = finishedBefore.size + endedCount;
    const secondsPerRun = (performance.now() - startedAt) / 1000 / endedCount;
    onProgress?.({
      name: plan.name,
      runs: all.length,
      done,
      playing: playing.size,
      spentUsd: account.spent.usd,
      secondsLeft: endedCount === 0 ? null : secondsPerRun * (all.length - done),
    });
  }

  /** Plays a run in a fiber of its own, which puts the outcome in `ended`. */
  const start = Effect.fnUntraced(function* (job: Job) {
    playing.add(job);
    const onSpend = (costUsd: number): void => {
      estimate.setSpent(job, costUsd);
      reportProgress();
    };
    yield* executor.play(job, onSpend).pipe(
      Effect.flatMap((outcome) => Queue.offer(ended, [job, outcome])),
      Effect.onError((cause) => Queue.failCause(ended, cause)),
      Effect.forkChild({ startImmediately: true }),
    );
  });

  /** Takes in the outcomes of runs as they end, until the condition holds or no run is playing. */
  const waitUntil = Effect.fnUntraced(function* (condition: () => boolean) {
    while (playing.size > 0 && !condition()) {
      for (const [job, outcome] of yield* Queue.takeAll(ended)) {
        if (outcome) outcomes.set(job.id, outcome);
        if (outcome && "summary" in outcome && outcome.summary.status === "finished")
          estimate.addFinished(job);
        else if (!damaged.has(job.id)) unfinished.push(job);
        playing.delete(job);
        endedCount++;
        reportProgress();
      }
    }
  });

  function canAfford(jobs: ReadonlyArray<Job>): boolean {
    // A default budget is only a last stop, and does not hold back the start of any seed.
    if (account.namedUsd === undefined) return true;
    const committed = [...playing, ...unfinished];
    // An arm whose cost is unknown is played with no other seed, to find out. The hard limit still holds it.
    const unknownUsd = committed.length === 0 ? 0 : Infinity;
    return account.spent.usd + estimate.remainingUsd([...committed, ...jobs], unknownUsd) <= account.namedUsd;
  }

  function hasRoomFor(job: Job): boolean {
    if (playing.size >= schedule.inFlight) return false;
    return !isAllScripted(job) || [...playing].filter(isAllScripted).length < schedule.jobs;
  }

  /** Starts every run that it may, and gives the reason if it had to leave some out. */
  const startRuns = Effect.fnUntraced(function* (): Effect.fn.Return<Played["stoppedBy"]> {
    const underway = new Set(all.filter((job) => executor.isUnderway?.(job)));
    for (const job of underway) yield* start(job);
    for (const seed of seeds) {
      const jobs = seed.filter((job) => !finishedBefore.has(job) && !underway.has(job));
      if (jobs.length === 0) continue;
      yield* waitUntil(() => canAfford(jobs));
      if (!canAfford(jobs)) return unfinished.length > 0 ? null : "budget";
      for (const job of jobs) {
        yield* waitUntil(() => hasRoomFor(job));
        if (signal?.aborted) return "interrupt";
        if (account.obstacle !== undefined) return "budget";
        yield* start(job);
      }
    }
    return null;
  });

  const stoppedBy = yield* startRuns();
  yield* waitUntil(() => playing.size === 0);
  if (signal?.aborted) return { outcomes, stoppedBy: "interrupt" };
  return { outcomes, stoppedBy: stoppedBy ?? (account.obstacle === undefined ? null : "budget") };
});
