/** Runs a study from start to finish: open it, lock it, play its runs, and work out its result. */
import { mkdirSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { BadInput, checkOptions, messageOf } from "@longhaul/core";
import { checkNotQueued, runFolder, withLock } from "@longhaul/journal";
import { accountOf, type Budget } from "@longhaul/runtime";
import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { budgetFor } from "./budget.ts";
import type { Earlier } from "./earlier.ts";
import { concurrencyFields, type Executor, localExecutor } from "./executor.ts";
import { type Forecast, forecastOf } from "./forecast.ts";
import { type HostFactory, type OpenRequest, type OpenStudy, openStudy } from "./open.ts";
import { jobsOf } from "./plan.ts";
import { poolExecutor } from "./pool.ts";
import { checkProbes } from "./probes.ts";
import { playRuns, type StudyProgress } from "./schedule.ts";
import type { AnyResult, StudySource } from "./source.ts";

export interface StudyRequest extends OpenRequest {
  /** A Redis or Valkey server, as `redis://HOST:PORT`. Its workers play in place of this machine. */
  readonly queue?: string | undefined;
  /** How many processes play: one for each core when left out. With a queue, the most scripted runs at once. */
  readonly jobs?: number | undefined;
  /** The most runs at once, over all processes. */
  readonly inFlight?: number | undefined;
  readonly onProgress?: (progress: StudyProgress) => void;
}

/** An executor, with how many scripted runs it can play at once and how the stored runs stood when it opened. */
interface OpenExecutor extends Earlier {
  readonly executor: Executor;
  readonly jobs: number;
}

/**
 * Runs a study, or continues it. Rejects with `BadInput` before any run starts. `workerScript` is what child
 * processes run, and without it all runs are played in this process.
 */
export async function runStudy(
  source: StudySource,
  request: StudyRequest,
  makeHost: HostFactory,
  workerScript: URL | undefined,
): Promise<AnyResult> {
  const { jobs, inFlight } = checkOptions(concurrencyFields, request);
  const { queue, onProgress } = request;
  // With a queue it is the workers that have the keys, so they check the models.
  const needsModels = queue === undefined;
  const study = await openStudy(source, request, makeHost, { needsModels, writes: true });
  const { plan, host, scoring } = study;
  checkProbes(plan, host);
  const budget = budgetFor(plan, study.members, host, needsModels);

  const play = Effect.gen(function* () {
    const opened = yield* queue === undefined
      ? onThisMachine(study, budget, jobs, workerScript)
      : onQueue(study, budget, jobs ?? inFlight, queue);
    const executor = scoring?.wrap(opened.executor, opened.earlier) ?? opened.executor;
    const account = accountOf(host, plan.name);
    return yield* playRuns({ ...opened, executor, plan, account, inFlight, signal: host.signal, onProgress });
  });
  return withStudyLock(study, async () => study.resultOf(await Effect.runPromise(Effect.scoped(play))));
}

/** Works out what a study would take, from its runs so far where it has any. It needs no key and writes nothing. */
export async function forecastStudy(
  source: StudySource,
  request: OpenRequest,
  makeHost: HostFactory,
): Promise<Forecast> {
  const study = await openStudy(source, request, makeHost, { needsModels: false, writes: false });
  return forecastOf(study.plan, (await study.readEarlier()).earlier, study.host);
}

const onThisMachine = Effect.fnUntraced(function* (
  study: OpenStudy,
  budget: Budget,
  wantedJobs: number | undefined,
  script: URL | undefined,
) {
  const { plan, host, plugins } = study;
  for (const { id } of plan.seeds.flatMap((seed) => jobsOf(plan, seed)))
    checkNotQueued(runFolder(host.runsDir, id));
  const earlier = yield* Effect.promise(() => begin(study, budget, false));
  const jobs = wantedJobs ?? availableParallelism();
  // A plugin that is an object cannot be handed to another process.
  if (jobs > 1 && script && plugins.every(Predicate.isString)) {
    const executor = yield* poolExecutor({ size: jobs, script, plugins, host });
    return { ...earlier, executor, jobs } satisfies OpenExecutor;
  }
  if ((wantedJobs ?? 1) > 1)
    host.warn?.("The study runs in one process. To use more, give its plugins as files.");
  return { ...earlier, executor: localExecutor(host), jobs: 1 } satisfies OpenExecutor;
});

const onQueue = Effect.fnUntraced(function* (study: OpenStudy, budget: Budget, jobs: number, url: string) {
  // BullMQ and ioredis are loaded only by whoever uses a queue.
  const { queueExecutor } = yield* Effect.promise(() => import("./queue/coordinator.ts"));
  const opened = yield* queueExecutor(url, study.plan, study.host, () => begin(study, budget, true));
  return { ...opened, jobs } satisfies OpenExecutor;
});

/** Reads how the stored runs stand, and then stores the study's design and budget. */
async function begin(study: OpenStudy, budget: Budget, isQueued: boolean): Promise<Earlier> {
  const account = accountOf(study.host, study.plan.name);
  const earlier = await study.readEarlier(account);
  await study.saveDesign();
  account.setBudget(budget);
  account.setQueued(isQueued);
  return earlier;
}

/** Two commands that played one study would each plan on the same money, and leave their seeds half done. */
async function withStudyLock<A>({ plan, host }: OpenStudy, use: () => Promise<A>): Promise<A> {
  const lock = { id: plan.name, path: join(host.runsDir, `.${plan.name}.lock`) };
  try {
    mkdirSync(lock.path, { recursive: true });
  } catch (cause) {
    throw new BadInput({ message: `Cannot write to the folder ${host.runsDir}: ${messageOf(cause)}` });
  }
  try {
    return await withLock(lock, use, `The study "${plan.name}" is being played`);
  } finally {
    // Removing the folder fails, as it should, while another process has its lock file in it.
    await rmdir(lock.path).catch(() => {});
  }
}
