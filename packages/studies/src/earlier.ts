import { isDeepStrictEqual } from "node:util";
import { BadInput, groupBy, quote } from "@longhaul/core";
import {
  endingLimits,
  type Header,
  journalPath,
  type Limits,
  type RunConfig,
  type RunSummary,
  type RunTally,
  runFolder,
  setupKey,
} from "@longhaul/journal";
import { type Account, changedHarness, changeLimits, type Host, restoreSetup } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { type Member, membersOf, readMember, settle } from "./members.ts";
import { type Job, jobsOf, type Plan } from "./plan.ts";

/** The summaries of stored runs, by id. */
export type Summaries = ReadonlyMap<string, RunSummary>;

export interface Earlier {
  readonly earlier: Summaries;
  /** The ids of runs whose journals cannot be read. */
  readonly damaged: ReadonlySet<string>;
}

export interface Continuing {
  readonly allowChangedPlugins: boolean;
  /** The account is given when the study is to be played. Its runs are then entered in it, and get the study's limits. */
  readonly account?: Account | undefined;
}

/** For each arm that the study has played under another name, as before a factor was added, that name. */
export function storedNames(plan: Plan, members: ReadonlyArray<Member>, host: Host): Map<string, string> {
  const stored = new Map<string, string>();
  for (const [name, [first]] of groupBy(members, ({ header }) => header.study?.arm))
    if (name !== undefined && first)
      stored.set(name, setupKey(asOfToday(first.header.config, host), first.header.parent));
  const names = new Map<string, string>();
  for (const [name, setup] of stored) {
    if (plan.arms.some((arm) => arm.name === name)) continue;
    const same = plan.arms.find(
      (arm) =>
        stored.get(arm.name) !== setup && !names.has(arm.name) && setupKey(arm.config, arm.parent) === setup,
    );
    if (!same) continue;
    names.set(same.name, name);
    host.warn?.(
      `The arm ${quote(same.name)} has been played as ${quote(name)}, and keeps that name and its runs.`,
    );
  }
  return names;
}

/**
 * How the study's runs stand, from their journals. Throws `BadInput` if going on would put runs of
 * two kinds into one arm.
 */
export async function earlierRuns(
  plan: Plan,
  host: Host,
  { allowChangedPlugins, account }: Continuing,
): Promise<Earlier> {
  const members = await membersOf(plan.name, host);
  const jobs = new Map(plan.seeds.flatMap((seed) => jobsOf(plan, seed)).map((job) => [job.id, job]));
  for (const [arm, own] of groupBy(members, ({ header }) => header.study?.arm)) {
    const planned = own.filter(({ folder }) => jobs.has(folder.id));
    // With none of today's seeds, the arm's latest run stands for it.
    const latest = own.toSorted((a, b) => (a.header.wall.at < b.header.wall.at ? -1 : 1)).slice(-1);
    for (const { folder, header } of planned.length > 0 ? planned : latest) {
      const number = plan.unit === "trial" ? (header.study?.repeat ?? 1) : header.config.seed;
      const like = jobs.get(folder.id) ?? jobsOf(plan, number).find(({ study }) => study.arm === arm);
      if (!like) continue;
      const job = { ...like, id: folder.id };
      plan.checkUnchanged?.(job, header);
      checkSameArm(job, asOfToday(header.config, host));
      if (!allowChangedPlugins) checkSamePlugins(job, header, host);
    }
  }

  const summaries = new Map<string, RunSummary>();
  for (const member of members) {
    const job = jobs.get(member.folder.id);
    if (!job && !account) continue;
    const { tally, damage } = await readMember(member);
    if (account) await settle(account, member, tally);
    if (!job) continue;
    // Playing it reports the same damage as that run's failure, and the others go on.
    if (damage) host.warn?.(`Run "${job.id}" is damaged. ${damage.message}`);
    else summaries.set(job.id, (account ? await withLimitsOf(job, member, tally) : tally).summary);
  }
  const isStored = (id: string): boolean => journalPath(runFolder(host.runsDir, id)) !== undefined;
  return {
    earlier: summaries,
    damaged: new Set([...jobs.keys()].filter((id) => !summaries.has(id) && isStored(id))),
  };
}

/** A run takes the study's limits, unless it has been resumed past them. */
function withLimitsOf(
  { input: { limits } }: Job,
  { folder }: Member,
  tally: RunTally,
): Promise<RunTally> | RunTally {
  const own = tally.config.limits;
  const isFinished = tally.summary.status === "finished";
  const isSame = isFinished
    ? isDeepStrictEqual(endingLimits(own), endingLimits(limits))
    : isDeepStrictEqual(own, limits);
  return isSame || !isWithin(own, limits) ? tally : changeLimits(folder, limits);
}

/** Whether no limit that ends a run comes later in `own` than in `other`. */
function isWithin(own: Limits, other: Limits): boolean {
  return (["turns", "messages", "tokens"] as const).every(
    (name) => (own[name] ?? Infinity) <= (other[name] ?? Infinity),
  );
}

/** Fills in the default of each setting and option that has been added since, as a resume would play it. */
function asOfToday(config: RunConfig, { registry }: Host): RunConfig {
  return Result.getOrElse(
    Result.try(() => restoreSetup(config, registry).config),
    () => config,
  );
}

function checkSameArm({ id, input, study }: Job, config: RunConfig): void {
  // Limits may be raised for all runs. A price that an earlier version gave the wrong model is passed over.
  const { price: _, ...unpriced } = config;
  const stored = {
    ...(input.price ? config : unpriced),
    ...(isWithin(config.limits, input.limits) && { limits: input.limits }),
  };
  const [before, now] = [stored, input] as ReadonlyArray<object> as ReadonlyArray<Record<string, unknown>>;
  const key = Object.keys({ ...before, ...now }).find(
    (each) => !isDeepStrictEqual(before?.[each], now?.[each]),
  );
  if (key === undefined) return;
  throw new BadInput({
    message: `"${key}" has changed since run ${id} of the arm ${quote(study.arm)}: ${changeOf(key, before?.[key], now?.[key])}. Change it back, or give the study a new name.`,
  });
}

/** Names the value that differs, since a whole section is too long to quote. */
function changeOf(path: string, before: unknown, now: unknown): string {
  if (Predicate.isObject(before) && Predicate.isObject(now)) {
    const key = Object.keys({ ...before, ...now }).find(
      (each) => !isDeepStrictEqual(before[each], now[each]),
    );
    if (key !== undefined) return changeOf(`${path}.${key}`, before[key], now[key]);
  }
  return `${path} was ${wordsFor(before)}, and is now ${wordsFor(now)}`;
}

function wordsFor(value: unknown): string {
  return value === undefined ? "not set" : quote(value);
}

function checkSamePlugins({ id }: Job, header: Header, host: Host): void {
  const changedPlugin = header.plugins.find(({ name, hash }) =>
    host.registry.plugins.some((plugin) => plugin.name === name && plugin.hash !== hash),
  );
  const changed = changedPlugin?.name ?? changedHarness(header, host);
  if (changed === undefined) return;
  throw new BadInput({
    message: `The ${changedPlugin ? "plugin" : "harness"} "${changed}" has changed since run ${id}, so new runs might not compare with it. Give the study a new name, or pass --allow-changed-plugins.`,
  });
}
