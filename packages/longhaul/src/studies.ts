import { existsSync, mkdirSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BadInput, integer, type Json, messageOf, setting, unknownName } from "@longhaul/core";
import { checkNotQueued, runFolder, withLock } from "@longhaul/journal";
import { type Account, accountOf, type Budget, decode, type Host, withPath } from "@longhaul/runtime";
import * as studies from "@longhaul/studies";
import * as Predicate from "effect/Predicate";
import { WORKER_SCRIPT } from "./entry-points.ts";
import { hostFor, type Options } from "./host.ts";

const ENTRY = WORKER_SCRIPT as URL;
const canFork = (plugins: ReadonlyArray<unknown>): plugins is ReadonlyArray<string> =>
  WORKER_SCRIPT !== undefined && plugins.every((plugin) => typeof plugin === "string");

import { checkProbes, type ProbedStudy, withProbes } from "./study-probes.ts";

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
  readonly members: ReadonlyArray<studies.Member>;
  /** With an account, it also brings that and the runs' limits up to date. */
  readonly readEarlier: (account?: Account) => Promise<studies.Earlier>;
  readonly incident?: studies.OpenIncident | undefined;
}

/** A study or an incident: as an object, a file or a ready one's name. */
type Source = studies.Study | studies.Incident | string;

const roomFields = {
  jobs: setting(integer(1, 1024), availableParallelism(), ""),
  inFlight: setting(integer(1, 10_000), 64, ""),
};

/**
 * Runs a study or an incident, or continues it. Rejects with `BadInput` before any run starts. Only an
 * incident's result has a `kind`.
 */
export function study(source: studies.Incident, options?: StudyOptions): Promise<studies.IncidentResult>;
export function study(source: studies.Study, options?: StudyOptions): Promise<ProbedStudy>;
export function study(source: Source, options?: StudyOptions): Promise<ProbedStudy | studies.IncidentResult>;
export async function study(
  source: Source,
  options: StudyOptions = {},
): Promise<ProbedStudy | studies.IncidentResult> {
  const given = JSON.parse(JSON.stringify({ jobs: options.jobs, inFlight: options.inFlight })) as unknown;
  const { jobs, inFlight } = decode(roomFields, given, { noun: "option" });
  // Workers have the keys, so they check the models.
  const opened = await open(source, options, { needsModels: options.queue === undefined, writes: true });
  const { plan, members, host } = opened;
  checkProbes(plan, host);
  const budget = studies.budgetFor(plan, members, host, options.queue === undefined);
  return alone(opened, () => play(opened, budget, { jobs, inFlight }, options));
}

async function play(
  opened: Opened,
  budget: Budget,
  { jobs, inFlight }: { readonly jobs: number; readonly inFlight: number },
  options: StudyOptions,
): Promise<ProbedStudy | studies.IncidentResult> {
  const { queue, signal, onProgress } = options;
  const { plan, host, incident } = opened;
  const account = accountOf(host, plan.name);
  if (queue === undefined)
    for (const { id } of plan.seeds.flatMap((seed) => studies.jobsOf(plan, seed)))
      checkNotQueued(runFolder(host.runsDir, id));

  async function prepare(): Promise<studies.Earlier> {
    const earlier = await opened.readEarlier(account);
    await studies.saveDesign(incident?.design ?? plan, host.runsDir);
    account.setBudget(budget);
    account.setQueued(queue !== undefined);
    return earlier;
  }
  const venue =
    queue === undefined
      ? { ...(await prepare()), ...onThisMachine(opened, jobs, options) }
      : // This machine's cores say nothing about the workers'.
        { jobs: options.jobs ?? inFlight, ...(await studies.queueExecutor(queue, plan, host, prepare)) };

  const schedule = { ...venue, plan, account, inFlight, signal, onProgress };
  if (incident) return studies.playIncident(schedule, incident, host);
  const result = await studies.resultOf(plan, await studies.playStudy(schedule), host);
  for (const { name, servedModels } of result.arms) {
    if (servedModels.length > 1)
      host.warn?.(`The arm "${name}" was served by several models: ${servedModels.join(", ")}.`);
  }
  return withProbes(result, plan, host);
}

/** Two commands that played one study would each plan on the same money, and leave their seeds half done. */
async function alone<A>({ plan, host }: Opened, use: () => Promise<A>): Promise<A> {
  const lock = { id: plan.name, path: join(host.runsDir, `.${plan.name}.lock`) };
  try {
    mkdirSync(lock.path, { recursive: true });
  } catch (cause) {
    throw new BadInput({ message: `Cannot write to the folder ${host.runsDir}: ${messageOf(cause)}` });
  }
  try {
    return await withLock(lock, use, `The study "${plan.name}" is being played`);
  } finally {
    // It is not empty while another process has it.
    await rmdir(lock.path).catch(() => {});
  }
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
export async function forecastStudy(source: Source, options: StudyOptions = {}): Promise<studies.Forecast> {
  const { plan, host, readEarlier } = await open(source, options, { needsModels: false, writes: false });
  return studies.forecastOf(plan, (await readEarlier()).earlier, host);
}

async function open(source: Source, options: StudyOptions, planning: studies.Planning): Promise<Opened> {
  const path = Predicate.isString(source) ? fileOf(source) : undefined;
  const file = path === undefined ? undefined : { path, ...studies.readStudyFile(path) };
  const blame = (cause: unknown): never => {
    throw file && cause instanceof BadInput ? file.blame(cause.message) : cause;
  };
  try {
    const written = file?.content ?? (Predicate.isString(source) && !file ? readyStudy(source) : source);
    const checked = studies.isIncident(written)
      ? studies.checkIncident(withChanges(withPlayers(written, options), studies.incidentFields, options))
      : studies.checkStudy(
          withModels(
            withChanges(file && !file.content ? null : written, studies.studyFields, options),
            options,
          ),
        );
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
    Object.assign(host.registry, { findFile });
    // A price on the command line is for the command's models, and one in the file for the file's.
    const isPricedHere = Object.keys(options.changes ?? {}).some((key) => key.split(".")[0] === "price");
    const pricedModel = isPricedHere ? undefined : (written as Partial<studies.Study>).base?.model;
    const members = await studies.membersOf(checked.name, host);
    // A study goes on in the version of each business that it began with.
    host.registry.pinVersions(studies.soleVersionsOf(members));
    const { plan: planned, incident: opened } =
      "start" in checked
        ? await studies.openIncident(checked, host, { ...planning, findFile })
        : { plan: studies.planStudy(checked, host, planning.needsModels, pricedModel), incident: undefined };
    const names = studies.storedNames(planned, members, host);
    const plan = studies.withArmNames(planned, names);
    const incident = opened && studies.withTrialNames(opened, names);
    async function readEarlier(account?: Account): Promise<studies.Earlier> {
      const allowChangedPlugins = options.allowChangedPlugins ?? false;
      const { earlier, damaged } = await studies
        .earlierRuns(plan, host, { allowChangedPlugins, account })
        .catch(blame);
      return { earlier: incident ? await incident.scorer.withJudging(earlier) : earlier, damaged };
    }
    return { plan, host, plugins, members, readEarlier, incident };
  } catch (cause) {
    return blame(cause);
  }
}

/** A ready name wins over a file or folder that happens to have it. */
function fileOf(source: string): string | undefined {
  if (studies.READY_STUDIES.some((each) => each.name === source)) return undefined;
  return studies.readyIncidents().get(source) ?? (existsSync(source) ? source : undefined);
}

function readyStudy(name: string): studies.Study {
  const ready = studies.READY_STUDIES.find((each) => each.name === name);
  if (ready) return ready;
  throw new BadInput({
    message: `There is no such file. ${unknownName("ready study", name, [
      ...studies.READY_STUDIES.map((each) => each.name),
      ...studies.readyIncidents().keys(),
    ])}`,
  });
}

function withPlayers(written: studies.Incident, { models = [] }: StudyOptions): studies.Incident {
  return models.length === 0 ? written : { ...written, models };
}

function withModels(written: unknown, { models = [] }: StudyOptions): unknown {
  if (!Predicate.isObject(written)) return written;
  const { base, factors } = written as Partial<studies.Study>;
  const { model: _, ...otherFactors } = factors ?? {};
  const isFactor = models.length > 1 || factors?.model !== undefined;
  return models.length === 0
    ? written
    : {
        ...written,
        base: { ...base, model: models[0] },
        factors: isFactor ? { model: models, ...otherFactors } : otherFactors,
      };
}

/** `fields` are the file's own keys. Any other path is in its base. */
function withChanges(written: unknown, fields: object, { changes = {} }: StudyOptions): unknown {
  if (!Predicate.isObject(written)) return written;
  return Object.entries(changes).reduce<unknown>((result, [path, value]) => {
    if (Object.hasOwn(fields, path.split(".")[0] as string)) return withPath(result, path, value);
    // Last among the base's keys, so that it wins however the file spelt the same path.
    const { [path]: _earlier, ...others } = (result as Partial<studies.Study>).base ?? {};
    return { ...(result as object), base: { ...others, [path]: value } };
  }, written);
}
