/** Begins a game's run: on day 1 or in mid-run, and with a journal or without. */
import {
  claimFolder,
  type Header,
  lastDayOf,
  numberedFolders,
  type Parent,
  parentIds,
  type RunConfig,
  withLock,
} from "@longhaul/journal";
import type { Host } from "../host.ts";
import { createJournal } from "../play.ts";
import { startRun } from "../runs.ts";
import type { RunInput } from "../setup/input.ts";
import { checkModels, warningsOf } from "../setup/readiness.ts";
import { type RunSetup, restoreSetup } from "../setup/run-setup.ts";
import { beginRun } from "../snapshots/starting-point.ts";
import { withDefaultLimit } from "../spending/default-limit.ts";
import type { GameSession } from "./game.ts";
import { type FirstMove, UnjournaledSession } from "./unjournaled.ts";

/** These keys mean what they do in a study. */
export interface StartInput {
  /** The player takes over after a day of the reference's run, or after a turn of a stored run. */
  readonly start?:
    | { readonly day?: number; readonly run?: string; readonly turn?: number; readonly history?: boolean }
    | undefined;
  /** With a start, how long the run lasts. Its score is then the change in net worth. */
  readonly horizon?: { readonly days: number } | undefined;
}

/** What a game needs of the studies package, which knows how to begin in mid-run and is not below this one. */
export interface MidRunStarts {
  /** Gives the configuration with its `handover`, or throws `BadInput`. */
  configOf(input: RunInput & StartInput): Promise<RunConfig>;
  /** Gives the run that is taken over, which is among the stored runs by then. */
  originOf(config: RunConfig): Promise<{ readonly parent: Parent; readonly parentUid: string | undefined }>;
  /** Makes the first move of a run that has no journal. */
  begin(setup: RunSetup): Promise<FirstMove>;
}

/** Gives the id of the new run. */
export async function startJournaled(
  input: RunInput,
  config: RunConfig,
  id: string | undefined,
  host: Host,
  starts: MidRunStarts,
): Promise<string> {
  if (!config.handover) return (await startRun(input, id, host)).id;
  const { setup, ...limits } = readySetup(input, config, host);
  const origin = await starts.originOf(config);
  const folder =
    id === undefined
      ? numberedFolders(host.runsDir, setup.environment.name, await parentIds(host.runsDir))()
      : claimFolder(host.runsDir, id);
  await withLock(folder, () => createJournal(folder, setup, host, { ...origin, ...limits }));
  return folder.id;
}

export async function startUnjournaled(
  input: RunInput,
  config: RunConfig,
  id: string | undefined,
  host: Host,
  starts: MidRunStarts,
): Promise<GameSession> {
  const { setup: whole } = readySetup(input, config, host);
  for (const warning of warningsOf(whole, false)) host.warn?.(warning);
  // Without a journal to hold the findings, only guards have a use for them.
  const setup = whole.guards.length > 0 ? whole : { ...whole, detectors: [] };
  const begun = config.handover ? starts.begin(setup) : beginRun(setup, undefined, host);
  return new UnjournaledSession(id ?? setup.environment.name, await begun, host);
}

/** Checks that the run's other players can be reached, and limits what they may cost, as for any run. */
function readySetup(
  input: RunInput,
  config: RunConfig,
  host: Host,
): { readonly setup: RunSetup } & Pick<Header, "defaultLimits"> {
  const setup = restoreSetup(config, host.registry);
  checkModels(setup, config.limits, host.registry);
  const days = (lastDayOf(config) ?? Infinity) - (config.handover?.day ?? 0);
  return withDefaultLimit(setup, input.limits, host, config.handover && days);
}
