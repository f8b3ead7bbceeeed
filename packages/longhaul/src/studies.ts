import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import { BadInput, integer, type Json, setting, unknownName } from "@longhaul/core";
import { listedCost } from "@longhaul/models";
import { costOf, decode, type Host, type RunSummary, withPath } from "@longhaul/runtime";
import * as studies from "@longhaul/studies";
import * as Predicate from "effect/Predicate";
import { hostFor, type Options } from "./host.ts";

export interface StudyOptions extends Omit<Options, "onRecord"> {
  /** In place of the study's own. Several become a factor. */
  readonly models?: ReadonlyArray<string> | undefined;
  /** Values by path: in the study, such as `seeds`, or else in its base, such as `settings.days`. */
  readonly changes?: Readonly<Record<string, Json>> | undefined;
  /** How many processes play. One for each core when left out. */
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
  readonly earlier: ReadonlyMap<string, RunSummary>;
}

/** Built beside this module, and missing where the source runs unbundled. */
const WORKER = new URL("worker.js", import.meta.url);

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
): Promise<studies.StudyResult> {
  const given = JSON.parse(JSON.stringify({ jobs: options.jobs, inFlight: options.inFlight })) as unknown;
  const { jobs: wanted, inFlight } = decode(roomFields, given, { noun: "option" });
  const { plan, host, plugins, earlier } = await open(source, options, true);
  const warn = (message: string): void => host.warn?.(message);

  // A plugin that is an object cannot be handed to another process.
  const canPool = plugins.every(Predicate.isString) && existsSync(WORKER);
  if (!canPool && (options.jobs ?? 1) > 1)
    warn("The study runs in one process. To use more, give its plugins as files.");
  const jobs = canPool ? wanted : 1;
  const executor =
    jobs > 1
      ? studies.poolExecutor({
          size: jobs,
          entry: WORKER,
          args: [host.runsDir, ...(plugins as string[])],
          warn,
        })
      : studies.localExecutor(host);

  const played = await studies.playStudy({
    plan,
    earlier,
    executor,
    jobs,
    inFlight,
    signal: options.signal,
    onProgress: options.onProgress,
  });
  const result = studies.resultOf(plan, played);
  for (const { name, servedModels } of result.arms) {
    if (servedModels.length > 1)
      warn(`The arm "${name}" was served by several models: ${servedModels.join(", ")}.`);
  }
  return result;
}

/** What a study would take, from its runs so far where it has any. It needs no key and writes nothing. */
export async function forecastStudy(
  source: studies.Study | string,
  options: StudyOptions = {},
): Promise<studies.Forecast> {
  const { plan, earlier } = await open(source, options, false);
  return studies.forecastOf(plan, earlier, ({ model, price }, usage) => {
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
    const plan = studies.planStudy(checked, host.registry, needsModels);
    return {
      plan,
      host,
      plugins,
      earlier: await studies.earlierRuns(plan, host, options.allowChangedPlugins ?? false),
    };
  } catch (cause) {
    throw file && cause instanceof BadInput ? file.blame(cause.message) : cause;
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
