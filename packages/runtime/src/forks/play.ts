/** Creates forks and plays them. */

import { setMaxListeners } from "node:events";
import {
  checkFree,
  claimFolder,
  encodeLine,
  type Membership,
  numberedFolders,
  type Parent,
  paidFor,
  parentIds,
  type RunConfig,
  type RunFolder,
  type RunSummary,
  runFolder,
  startOfName,
  summarize,
  withLock,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import { INTERRUPTED } from "../driver.ts";
import type { Host } from "../host.ts";
import { wallNow } from "../inputs.ts";
import { Journal } from "../journal-service.ts";
import { createJournal } from "../play.ts";
import { resumeRun } from "../runs.ts";
import { restoreSetup } from "../setup/run-setup.ts";
import { type ForkInput, type ForkPlan, planForks } from "./plan.ts";

/** Only this many forks play at once, because each holds a whole history in memory. */
const MOST_AT_ONCE = 16;
const LONGEST_STEM = 100;

/** Plays on from a turn of a run, which is only read. Throws `BadInput` before anything is written. */
export async function forkRun(parentId: string, input: ForkInput, host: Host): Promise<RunSummary[]> {
  const { plans, host: sharing } = sharingLimit(await planForks(parentId, input, host), host);
  const ids = plans.map((_, index) =>
    input.id === undefined || plans.length === 1 ? input.id : `${input.id}-${index + 1}`,
  );
  for (const id of ids) if (id !== undefined) checkFree(runFolder(host.runsDir, id));

  // All forks get their journals before any plays, so that each can be resumed however this process ends.
  const stem = startOfName((plans[0] as ForkPlan).parent.id, LONGEST_STEM);
  const nextFolder = numberedFolders(host.runsDir, `${stem}-fork`, await parentIds(host.runsDir));
  const folders: RunFolder[] = [];
  for (const [index, { setup, ...origin }] of plans.entries()) {
    const id = ids[index];
    const folder = id === undefined ? nextFolder() : claimFolder(host.runsDir, id);
    await withLock(folder, () => createJournal(folder, setup, host, origin));
    folders.push(folder);
  }
  // Each playing fork adds a listener to the signal, which would otherwise set off Node's warning of a leak.
  if (host.signal) setMaxListeners(0, host.signal);
  const playFork = (folder: RunFolder): Effect.Effect<RunSummary> =>
    Effect.promise(() => (host.signal?.aborted ? pauseUnstarted(folder) : resumeRun(folder.id, {}, sharing)));
  return Effect.runPromise(Effect.forEach(folders, playFork, { concurrency: MOST_AT_ONCE }));
}

/**
 * Divides a spending limit that the user named equally among the forks, because it is meant for the whole
 * command.
 */
function sharingLimit(
  plans: ReadonlyArray<ForkPlan>,
  host: Host,
): { plans: ReadonlyArray<ForkPlan>; host: Host } {
  const [first] = plans;
  if (!first || plans.length === 1 || first.defaultLimits) return { plans, host };
  const { costUsd, paidTokens } = first.setup.config.limits;
  const share = {
    ...(costUsd !== undefined && { costUsd: costUsd / plans.length }),
    ...(paidTokens !== undefined && { paidTokens: Math.ceil(paidTokens / plans.length) }),
  };
  const spent = { usd: 0, tokens: 0 };
  return {
    plans: plans.map(({ setup, ...plan }) => ({
      ...plan,
      setup: { ...setup, config: { ...setup.config, limits: { ...setup.config.limits, ...share } } },
    })),
    // Each fork may overshoot its share by one call. With many small shares that adds up, so the total is
    // checked too.
    host: {
      ...host,
      maySpend: () => spent.usd < (costUsd ?? Infinity) && spent.tokens < (paidTokens ?? Infinity),
      onRecord(record, summary) {
        const { usd, tokens } = paidFor(record);
        spent.usd += usd;
        spent.tokens += tokens;
        host.onRecord?.(record, summary);
      },
    },
  };
}

/** Plays a fork that `previewFork` has worked out, as a run of a study. */
export async function startFork(
  config: RunConfig,
  id: string,
  host: Host,
  origin: { readonly parent: Parent; readonly parentUid: string | undefined; readonly study: Membership },
): Promise<RunSummary> {
  const setup = restoreSetup(config, host.registry);
  const folder = claimFolder(host.runsDir, id);
  const header = await withLock(folder, () => createJournal(folder, setup, host, origin));
  await host.relay?.([{ record: header, text: encodeLine(header) }]);
  return resumeRun(id, {}, host);
}

/** Pauses a fork that has not begun, without the replay that would hold up Ctrl-C. */
function pauseUnstarted(folder: RunFolder): Promise<RunSummary> {
  return withLock(folder, async () => {
    const record = { type: "paused", reason: INTERRUPTED, wall: wallNow() } as const;
    await Journal.use((journal) => journal.append([{ record, text: encodeLine(record) }])).pipe(
      Effect.provide(Journal.layerFile(folder)),
      Effect.runPromise,
    );
    return summarize(folder);
  });
}
