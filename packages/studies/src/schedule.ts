import { sum } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";
import type { Account } from "@longhaul/runtime";
import type { Executor, Outcome } from "./executor.ts";
import { isAllScripted, type Job, jobsOf, type Plan } from "./plan.ts";

export interface StudyProgress {
  readonly name: string;
  readonly runs: number;
  /** Finished, paused or failed. */
  readonly done: number;
  readonly playing: number;
  readonly spentUsd: number;
  /** At the pace so far. Null until a run has ended. */
  readonly secondsLeft: number | null;
}

export interface Schedule {
  readonly plan: Plan;
  readonly earlier: ReadonlyMap<string, RunSummary>;
  readonly account: Account;
  /** The ids of runs whose journals cannot be read. */
  readonly damaged: ReadonlySet<string>;
  readonly executor: Executor;
  /** How many scripted runs to play at once, which is what the cores limit. */
  readonly jobs: number;
  /** How many runs to play at once, most of which only wait for their model. */
  readonly inFlight: number;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: StudyProgress) => void) | undefined;
}

export interface Played {
  /** By run id. A run that was never started has none. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  readonly stoppedBy: "budget" | "interrupt" | null;
}

/** A seed may cost this much more than the mean so far without taking the study past its budget. */
const SAFETY = 1.1;

/** Plays a study's unfinished runs, seed by seed, and starts no seed that the budget would cut short. */
export async function playStudy({
  plan,
  earlier,
  account,
  damaged,
  executor,
  signal,
  onProgress,
  ...room
}: Schedule): Promise<Played> {
  // A default budget is only a last stop, and does not hold back the start of any seed.
  const budgetUsd = account.namedUsd ?? Infinity;
  const seeds = plan.seeds.map((seed) => jobsOf(plan, seed));
  const costs = new Map([...earlier].map(([id, { costUsd }]) => [id, costUsd ?? 0]));
  const outcomes = new Map<string, Outcome>([...earlier].map(([id, summary]) => [id, { summary }]));
  const isFinished = ({ id }: Job): boolean => earlier.get(id)?.status === "finished";
  const playing = new Map<Job, Promise<void>>();
  /** Runs that have paused or failed have yet to be paid for, like those in flight. Their seeds are no use without them. */
  const held: Job[] = [];
  /** The costs of each arm's finished runs. */
  const paid = new Map(plan.arms.map(({ name }) => [name, { total: 0, runs: 0 }]));
  const tally = {
    done: 0,
    doneBefore: 0,
    startedAt: performance.now(),
  };

  function learnFrom({ id, study }: Job): void {
    const arm = paid.get(study.arm) as { total: number; runs: number };
    arm.total += costs.get(id) ?? 0;
    arm.runs++;
  }
  seeds.flat().filter(isFinished).forEach(learnFrom);
  tally.done = tally.doneBefore = sum(paid.values(), ({ runs }) => runs);

  /** Unknown, and so infinite, until a run of that arm has finished. */
  function stillToPay({ id, study }: Job): number {
    const { total = 0, runs = 0 } = paid.get(study.arm) ?? {};
    if (damaged.has(id)) return 0;
    return runs === 0 ? Infinity : Math.max(0, (SAFETY * total) / runs - (costs.get(id) ?? 0));
  }

  function report(): void {
    const runs = plan.arms.length * plan.seeds.length * plan.repeats;
    const { done, doneBefore, startedAt } = tally;
    const secondsLeft =
      done === doneBefore
        ? null
        : (((performance.now() - startedAt) / 1000) * (runs - done)) / (done - doneBefore);
    onProgress?.({
      name: plan.name,
      runs,
      done,
      playing: playing.size,
      spentUsd: account.spent.usd,
      secondsLeft,
    });
  }

  async function play(job: Job): Promise<void> {
    const outcome = await executor.play(job, (costUsd) => {
      costs.set(job.id, costUsd);
      report();
    });
    if (outcome) outcomes.set(job.id, outcome);
    if (outcome && "summary" in outcome && outcome.summary.status === "finished") learnFrom(job);
    // A damaged run will never be finished, so no money is kept back for it.
    else if (!damaged.has(job.id)) held.push(job);
    playing.delete(job);
    tally.done++;
    report();
  }

  /** Waits while runs in flight might yet change the answer. */
  async function canAfford(jobs: ReadonlyArray<Job>): Promise<boolean> {
    if (budgetUsd === Infinity) return true;
    const isCovered = (): boolean =>
      account.spent.usd + sum([...playing.keys(), ...held, ...jobs], stillToPay) <= budgetUsd;
    while (playing.size > 0 && !isCovered()) await Promise.race(playing.values());
    if (playing.size + held.length > 0) return isCovered();
    // An arm whose cost is unknown is played alone, to find out. The hard limit still holds it.
    return (
      account.spent.usd + sum(jobs, (job) => (stillToPay(job) === Infinity ? 0 : stillToPay(job))) <=
      budgetUsd
    );
  }

  function isFull(job: Job): boolean {
    const scripted = [...playing.keys()].filter(isAllScripted).length;
    return playing.size >= room.inFlight || (isAllScripted(job) && scripted >= room.jobs);
  }

  async function startAll(): Promise<Played["stoppedBy"]> {
    const underway = new Set(seeds.flat().filter((job) => executor.isUnderway?.(job)));
    for (const job of underway) playing.set(job, play(job));
    for (const jobs of seeds
      .map((all) => all.filter((job) => !isFinished(job) && !underway.has(job)))
      .filter(({ length }) => length > 0)) {
      if (!(await canAfford(jobs))) return held.length > 0 ? null : "budget";
      for (const job of jobs) {
        while (isFull(job)) await Promise.race(playing.values());
        if (signal?.aborted) return "interrupt";
        if (isSpent()) return "budget";
        playing.set(job, play(job));
      }
    }
    return null;
  }

  const isSpent = (): boolean => account.obstacle !== undefined;
  const interrupt = (): void => executor.interrupt();
  signal?.addEventListener("abort", interrupt);
  if (signal?.aborted) interrupt();
  try {
    const stoppedBy = await startAll();
    await Promise.all(playing.values());
    return {
      outcomes,
      stoppedBy: signal?.aborted ? "interrupt" : (stoppedBy ?? (isSpent() ? "budget" : null)),
    };
  } finally {
    signal?.removeEventListener("abort", interrupt);
    await executor.close();
  }
}
