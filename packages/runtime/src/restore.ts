import { BadInput, messageOf, plural } from "@longhaul/core";
import {
  findRun,
  type Header,
  hasWorld,
  JournalError,
  MOST_ANCESTORS,
  type Parent,
  type RunFolder,
  RunTally,
  readHeader,
  readJournal,
} from "@longhaul/journal";
import * as Result from "effect/Result";
import { recallHarnessesOf } from "./harness/permission.ts";
import type { Host } from "./host.ts";
import { Run } from "./machine/run.ts";
import { type Replayed, replay, type Visit } from "./replay.ts";
import { type RunSetup, restoreSetup } from "./setup/run-setup.ts";
import { type JournalStart, RunSnapshots } from "./snapshots/run-snapshots.ts";

export interface OpenRun {
  readonly folder: RunFolder;
  readonly run: Run;
  readonly tally: RunTally;
}

interface RestoreOptions {
  /** How many generations this run is above the run that was asked for. */
  readonly depth?: number;
  /** This is called for the run's own moves, and not for those that it inherits. */
  readonly visit?: Visit;
  /** These take the place of the registry's. A replay is quicker with none, and comes out the same. */
  readonly detectors?: RunSetup["detectors"] | undefined;
  /** The replay may begin at a snapshot in the cache, and may leave one there. Otherwise it reads every line and writes nothing. */
  readonly usesSnapshots?: boolean;
}

interface Restored extends OpenRun, Replayed {
  /** The lines of the run's lineage that were read. The list is empty unless snapshots are in use. */
  readonly journals: ReadonlyArray<JournalStart>;
}

/** Rebuilds a run from its journal and its ancestors': to its end, or to just after a turn. */
export async function restore(
  folder: RunFolder,
  host: Host,
  untilTurn?: number,
  { depth = 0, visit, detectors, usesSnapshots = false }: RestoreOptions = {},
): Promise<Restored> {
  const header = await readHeader(folder);
  if (depth === 0) warnOfPlugins(folder, header, host);
  recallHarnessesOf(header, host);
  const setup = { ...restoreSetup(header.config, host.registry), ...(detectors && { detectors }) };
  const { parent } = header;
  const snapshots = usesSnapshots ? RunSnapshots.of(folder, setup, host, untilTurn) : undefined;
  const loaded = await snapshots?.load();
  const inherited =
    parent && !loaded ? await inherit(folder, parent, host, { depth, detectors, usesSnapshots }) : undefined;
  if (snapshots && inherited) snapshots.ancestors = inherited.journals;
  const run = (loaded ?? inherited)?.run ?? new Run(setup, host.countTokens, header.study?.repeat);
  const open = { folder, run, tally: loaded?.tally ?? new RunTally(folder.id, header) };
  run.stopForForkAfter(untilTurn);
  const replayed = await replay(readJournal(folder, loaded?.nextLine), open, {
    firstMove: () => (parent ? run.fork(setup, parent) : run.start()),
    forkHash: loaded?.forkHash,
    visit,
    snapshots,
  });
  return { ...open, ...replayed, journals: snapshots ? [...snapshots.ancestors, snapshots.own] : [] };
}

async function inherit(
  fork: RunFolder,
  parent: Parent,
  host: Host,
  { depth = 0, ...options }: RestoreOptions,
): Promise<Restored> {
  const broken = (how: string): JournalError =>
    new JournalError({ message: `Run "${fork.id}" is a fork of "${parent.id}", ${how}` });
  if (depth === MOST_ANCESTORS) throw broken("which descends from it in turn.");
  const folder = Result.getOrThrowWith(
    Result.try(() => findRun(host.runsDir, parent.id)),
    () =>
      broken(`which is not in ${host.runsDir}. A fork stores only its own turns, so keep the two together.`),
  );
  const restored = await restore(folder, host, parent.turn, { ...options, depth: depth + 1 }).catch(
    (cause: unknown) => {
      throw cause instanceof JournalError && cause.line !== undefined
        ? broken(`which is damaged. ${messageOf(cause)}`)
        : cause;
    },
  );
  if (restored.forkPoint?.hash !== parent.hash)
    throw broken(`whose first ${plural(parent.turn, "turn")} are not the ones that it inherited.`);
  return restored;
}

/**
 * Restores a run to just after one of its turns, with the hash of all that led there. Throws `BadInput` if no
 * request follows that turn.
 */
export async function restoreAfter(
  folder: RunFolder,
  turn: number,
  host: Host,
  options?: Pick<RestoreOptions, "detectors">,
): Promise<{ run: Run } & Pick<Parent, "line" | "hash" | "unitsSold" | "lastSaleDay">> {
  const { run, forkPoint, tally } = await restore(folder, host, turn, { ...options, usesSnapshots: true });
  const { turns, forkTurn, status, unitsSold, lastSaleDay } = tally.summary;
  if (forkPoint)
    return {
      run,
      ...forkPoint,
      ...(unitsSold !== null && { unitsSold }),
      ...(lastSaleDay !== null && { lastSaleDay }),
    };
  const last = turns + (forkTurn ?? 0);
  const advice =
    status === "finished"
      ? `The latest that a fork can follow is ${run.hasEnded && hasWorld(tally.config) ? last - 1 : last}.`
      : "Resume it, or fork an earlier turn.";
  throw new BadInput({
    message: `Run "${folder.id}" makes no request after turn ${turn}: its last turn is ${last}. ${advice}`,
  });
}

function warnOfPlugins({ id }: RunFolder, header: Header, { registry, warn }: Host): void {
  for (const { name, hash } of header.plugins) {
    const loaded = registry.plugins.find((plugin) => plugin.name === name);
    if (!loaded) warn?.(`Run "${id}" was started with the plugin "${name}". Load it with --plugin.`);
    else if (loaded.hash !== hash) warn?.(`The plugin "${name}" has changed since run "${id}" began.`);
  }
}
