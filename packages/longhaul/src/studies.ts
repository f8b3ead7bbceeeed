import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import { BadInput, integer, type Json, setting, unknownName } from "@longhaul/core";
import { listedCost } from "@longhaul/models";
import { costOf, decode, type Host, type RunSummary, withPath } from "@longhaul/runtime";
import * as studies from "@longhaul/studies";
import * as Predicate from "effect/Predicate";
import { hostFor, type Options } from "./host.ts";
import { canFork, ENTRY } from "./processes.ts";
import { afterProbes, checkProbes, type ProbedStudy, withProbes } from "./study-probes.ts";

export interface StudyOptions extends Omit<Options, "onRecord"> {
  /** In place of the study's own. Several become a factor. */
  readonly models?: ReadonlyArray<string> | undefined;
  /** Values by path: in the study, such as `seeds`, or else in its base, such as `settings.days`. */
  readonly changes?: Readonly<Record<string, Json>> | undefined;
  /** A Redis or Valkey server, as `redis://HOST:PORT`. Its workers play in place of this machine. */
  readonly queue?: string | undefined;
  /** How many processes play: one for each core when left out. With a queue, the most scripted runs at once. */
  readonly jobs?: number | undefined;
  /** The most runs at once, over all of them. */
  readonly inFlight?: number | undefined;
  readonly allowChangedPlugins?: boolean | undefined;
  readonly onProgress?: (progress: studies.StudyProgress) => void;
}

interface Opened {
  readonly plan: studies.Plan;
  readonly host: Host;
  readonly plugins: NonNullable<Options["plugins"]>;
  readonly readEarlier: () => Promise<ReadonlyMap<string, RunSummary>>;
}

const roomFields = {
  jobs: setting(integer(1, 1024), availableParallelism(), ""),
  inFlight: setting(integer(1, 10_000), 64, ""),
};

/**
 * Runs a study, given as an object, a file or a ready study's name, or continues it. Rejects with
 * `BadInput` before any run starts.
 */
export async function study(
  source: studies.Study | string,
  options: StudyOptions = {},
): Promise<ProbedStudy> {
  const given = JSON.parse(JSON.stringify({ jobs: options.jobs, inFlight: options.inFlight })) as unknown;
  const { jobs, inFlight } = decode(roomFields, given, { noun: "option" });
  const { queue, signal, onProgress } = options;
  // Workers have the keys, so they check the models.
  const opened = await open(source, options, queue === undefined);
  const { plan, host, readEarlier } = opened;
  const warn = (message: string): void => host.warn?.(message);
  checkProbes(plan, host);

  const venue =
    queue === undefined
      ? { earlier: await readEarlier(), ...onThisMachine(opened, jobs, options) }
      : // This machine's cores say nothing about the workers'.
        { jobs: options.jobs ?? inFlight, ...(await studies.queueExecutor(queue, plan, host, readEarlier)) };
  let unspent: studies.Plan;
  try {
    unspent = afterProbes(plan, venue.earlier.keys(), host);
    await studies.saveDesign(plan, host.runsDir);
  } catch (cause) {
    await venue.executor.close();
    throw cause;
  }

  const played = await studies.playStudy({ ...venue, plan: unspent, inFlight, signal, onProgress });
  const result = await studies.resultOf(plan, played);
  for (const { name, servedModels } of result.arms) {
    if (servedModels.length > 1)
      warn(`The arm "${name}" was served by several models: ${servedModels.join(", ")}.`);
  }
  return withProbes(result, plan, host);
}

function onThisMachine(
  { host, plugins }: Opened,
  jobs: number,
  options: StudyOptions,
): { executor: studies.Executor; jobs: number } {
  const warn = (message: string): void => host.warn?.(message);
  if (jobs > 1 && canFork(plugins)) {
    const args = ["pool", host.runsDir, ...plugins];
    return { jobs, executor: studies.poolExecutor({ size: jobs, entry: ENTRY, args, warn }) };
  }
  if ((options.jobs ?? 1) > 1) warn("The study runs in one process. To use more, give its plugins as files.");
  return { jobs: 1, executor: studies.localExecutor(host) };
}

/** What a study would take, from its runs so far where it has any. It needs no key and writes nothing. */
export async function forecastStudy(
  source: studies.Study | string,
  options: StudyOptions = {},
): Promise<studies.Forecast> {
  const { plan, readEarlier } = await open(source, options, false);
  return studies.forecastOf(plan, await readEarlier(), ({ model, price }, usage) => {
    const [prefix = "", ...id] = model.split("/");
    return price ? costOf(usage, price) : listedCost(prefix, id.join("/"), usage);
  });
}

async function open(
  source: studies.Study | string,
  options: StudyOptions,
  needsModels: boolean,
): Promise<Opened> {
  const file =
    Predicate.isString(source) && existsSync(source) && !isReady(source)
      ? { path: source, ...studies.readStudyFile(source) }
      : undefined;
  const blame = (cause: unknown): never => {
    throw file && cause instanceof BadInput ? file.blame(cause.message) : cause;
  };
  try {
    const written = file?.content ?? (Predicate.isString(source) && !file ? readyStudy(source) : source);
    const checked = studies.checkStudy(withOptions(file && !file.content ? null : written, options));
    const own = (checked.plugins ?? []).map((plugin) => {
      const beside = resolve(dirname(file?.path ?? "."), plugin);
      return existsSync(beside) ? beside : plugin;
    });
    const given = (options.plugins ?? []).map((plugin) =>
      Predicate.isString(plugin) && existsSync(plugin) ? resolve(plugin) : plugin,
    );
    const plugins = [...new Set([...given, ...own])];
    const host = await hostFor({ ...options, plugins });
    // Paths stay as written, since they name arms. Those among the changes did not come from the file.
    const changed = JSON.stringify(options.changes ?? {});
    const findFile = (path: string): string =>
      file && !changed.includes(JSON.stringify(path)) ? resolve(dirname(file.path), path) : path;
    const plan = studies.planStudy(checked, Object.assign(host.registry, { findFile }), needsModels);
    return {
      plan,
      host,
      plugins,
      readEarlier: () => studies.earlierRuns(plan, host, options.allowChangedPlugins ?? false).catch(blame),
    };
  } catch (cause) {
    return blame(cause);
  }
}

function isReady(name: string): boolean {
  return studies.READY_STUDIES.some((each) => each.name === name);
}

function readyStudy(name: string): studies.Study {
  const ready = studies.READY_STUDIES.find((each) => each.name === name);
  if (ready) return ready;
  throw new BadInput({
    message: `There is no such file. ${unknownName(
      "ready study",
      name,
      studies.READY_STUDIES.map((each) => each.name),
    )}`,
  });
}

function withOptions(written: unknown, { models = [], changes = {} }: StudyOptions): unknown {
  if (!Predicate.isObject(written)) return written;
  const { base, factors } = written as Partial<studies.Study>;
  const { model: _, ...otherFactors } = factors ?? {};
  const isFactor = models.length > 1 || factors?.model !== undefined;
  const chosen =
    models.length === 0
      ? written
      : {
          ...written,
          base: { ...base, model: models[0] },
          factors: isFactor ? { model: models, ...otherFactors } : otherFactors,
        };
  return Object.entries(changes).reduce<unknown>((result, [path, value]) => {
    if (Object.hasOwn(studies.studyFields, path.split(".")[0] as string))
      return withPath(result, path, value);
    // Last among the base's keys, so that it wins however the file spelt the same path.
    const { [path]: _earlier, ...others } = (result as Partial<studies.Study>).base ?? {};
    return { ...(result as object), base: { ...others, [path]: value } };
  }, chosen);
}
