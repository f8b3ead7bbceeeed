import { isDeepStrictEqual } from "node:util";
import { BadInput, messageOf, quote } from "@longhaul/core";
import {
  type Header,
  type Host,
  journalPath,
  type RunConfig,
  type RunSummary,
  readHeader,
  restoreSetup,
  runFolder,
  summarize,
} from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { type Job, jobsOf, type Plan } from "./plan.ts";

/**
 * How the study's runs stand, from their journals. Throws `BadInput` if going on would put runs of
 * two kinds into one arm.
 */
export async function earlierRuns(
  plan: Plan,
  host: Host,
  allowChangedPlugins: boolean,
): Promise<Map<string, RunSummary>> {
  const summaries = new Map<string, RunSummary>();
  for (const job of plan.seeds.flatMap((seed) => jobsOf(plan, seed))) {
    const folder = runFolder(host.runsDir, job.id);
    if (journalPath(folder) === undefined) continue;
    try {
      const header = await readHeader(folder);
      checkSameStart(job, header);
      checkSameArm(job, asOfToday(header.config, host));
      if (!allowChangedPlugins) checkSamePlugins(job, header, host);
      summaries.set(job.id, await summarize(folder));
    } catch (cause) {
      if (cause instanceof BadInput) throw cause;
      // Playing it reports the same damage as that run's failure, and the others go on.
      host.warn?.(`Run "${job.id}" is damaged. ${messageOf(cause)}`);
    }
  }
  return summaries;
}

function checkSameStart({ id, parent }: Job, { parent: before }: Header): void {
  // The hash covers all that the run inherits.
  if (parent?.id === before?.id && parent?.turn === before?.turn && parent?.hash === before?.hash) return;
  throw new BadInput({
    message: `"start" has changed since run ${id}, which is a fork of ${before?.id} as it was at turn ${before?.turn}. Change it back, or give the incident a new name.`,
  });
}

/** With the default of each setting and option that has been added since, as a resume would play it. */
function asOfToday(config: RunConfig, { registry }: Host): RunConfig {
  return Result.getOrElse(
    Result.try(() => restoreSetup(config, registry).config),
    () => config,
  );
}

function checkSameArm({ id, input, study }: Job, config: RunConfig): void {
  const [before, now] = [config, input] as ReadonlyArray<object> as ReadonlyArray<Record<string, unknown>>;
  const key = Object.keys({ ...before, ...now }).find(
    (each) => !isDeepStrictEqual(before?.[each], now?.[each]),
  );
  if (key === undefined) return;
  if (key === "incident")
    throw new BadInput({
      message: `"happens", tools or horizon have changed since run ${id}. Change them back, or give the incident a new name.`,
    });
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
  return `${path} was ${quote(before)}, and is now ${quote(now)}`;
}

function checkSamePlugins({ id }: Job, { plugins }: Header, { registry }: Host): void {
  const changed = plugins.find(({ name, hash }) =>
    registry.plugins.some((plugin) => plugin.name === name && plugin.hash !== hash),
  );
  if (!changed) return;
  throw new BadInput({
    message: `The plugin "${changed.name}" has changed since run ${id}, so new runs might not compare with it. Give the study a new name, or pass --allow-changed-plugins.`,
  });
}
