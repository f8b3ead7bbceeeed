import { BadInput, integer, text } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import type { Host } from "./host.ts";
import { findRun, type RunFolder, runFolder } from "./journal/folder.ts";
import { readHeader } from "./journal/reader.ts";
import type { Parent } from "./journal/records.ts";
import type { Run } from "./machine/run.ts";
import type { Entry } from "./machine/tape.ts";
import { checkFree, claimFolder, playNew } from "./play.ts";
import { restoreAfter } from "./restore.ts";
import { decode, type RunInput } from "./setup/input.ts";
import { checkModels } from "./setup/readiness.ts";
import { forkedSetup } from "./setup/run-setup.ts";
import type { RunSummary } from "./summary.ts";

export interface ForkInput {
  /** The last turn to inherit. 0 forks from the very start. */
  readonly turn: number;
  /** Any part of a run configuration. Limits count from the fork. */
  readonly changes?: Partial<RunInput> | undefined;
  /** One fork, or one set of trials, for each. */
  readonly models?: ReadonlyArray<string> | undefined;
  /** A message to the agent. */
  readonly say?: string | undefined;
  /** Forks that meet the same luck and differ only in what the model does. */
  readonly trials?: number | undefined;
  /** The fork's id. Several get `ID-1`, `ID-2`, … */
  readonly id?: string | undefined;
}

const forkFields = {
  turn: integer(0, 1e9),
  say: Schema.UndefinedOr(text(100_000).check(Schema.isMinLength(1))),
  trials: Schema.UndefinedOr(integer(1, 10_000)),
};

/** Each holds a whole history in memory. */
const MOST_AT_ONCE = 16;
const LONGEST_STEM = 100;

interface Prepared {
  readonly run: Run;
  readonly parent: Parent;
  readonly firstMove: Result.Result<ReadonlyArray<Entry>, unknown>;
}

/** Plays on from a turn of a run, which is only read. Throws `BadInput` before anything is written. */
export async function forkRun(parentId: string, input: ForkInput, host: Host): Promise<RunSummary[]> {
  const { turn, say, trials } = decode(
    forkFields,
    { turn: input.turn, say: input.say, trials: input.trials },
    { noun: "option" },
  );
  const source = await ownerOf(findRun(host.runsDir, parentId), turn, host);
  const arms = input.models?.length
    ? input.models.map((model) => ({ ...input.changes, model }))
    : [input.changes ?? {}];
  const numbers =
    trials === undefined ? [undefined] : Array.from({ length: trials }, (_, index) => index + 1);

  async function prepare(changes: Partial<RunInput>, trial: number | undefined): Promise<Prepared> {
    const { run, hash } = await restoreAfter(source, turn, host);
    const setup = forkedSetup(run.setup, changes, host.registry);
    checkModels(setup, setup.config.limits, host.registry);
    const parent = {
      id: source.id,
      turn,
      days: run.day - 1,
      hash,
      ...(say !== undefined && { say }),
      ...(trial !== undefined && { trial }),
    };
    run.holdAfter(undefined);
    const firstMove = Result.try(() => run.fork(setup, parent));
    if (Result.isFailure(firstMove) && firstMove.failure instanceof BadInput) throw firstMove.failure;
    return { run, parent, firstMove };
  }

  // Each arm's first trial is made ready now, so that a mistake in the last arm costs nothing.
  const forks: Array<() => Promise<Prepared>> = [];
  for (const changes of arms) {
    const first = await prepare(changes, numbers[0]);
    forks.push(async () => first, ...numbers.slice(1).map((trial) => () => prepare(changes, trial)));
  }
  const ids = forks.map((_, index) =>
    input.id === undefined || forks.length === 1 ? input.id : `${input.id}-${index + 1}`,
  );
  for (const id of ids) if (id !== undefined) checkFree(runFolder(host.runsDir, id));
  const folders = ids.map((id) => claimFolder(host.runsDir, id, `${source.id.slice(0, LONGEST_STEM)}-fork`));

  const playFork = (ready: () => Promise<Prepared>, index: number): Effect.Effect<RunSummary> =>
    Effect.promise(async () => {
      const { run, firstMove, parent } = await ready();
      return playNew(folders[index] as RunFolder, run, firstMove, host, parent);
    });
  return Effect.runPromise(Effect.forEach(forks, playFork, { concurrency: MOST_AT_ONCE }));
}

/** A turn that a fork inherited belongs to an ancestor, and is forked from there. */
async function ownerOf(folder: RunFolder, turn: number, host: Host): Promise<RunFolder> {
  const seen = new Set<string>();
  let owner = folder;
  for (
    let { parent } = await readHeader(owner);
    parent && turn < parent.turn && !seen.has(parent.id);
    { parent } = await readHeader(owner)
  ) {
    seen.add(parent.id);
    owner = findRun(host.runsDir, parent.id);
  }
  if (owner !== folder)
    host.warn?.(`Run "${folder.id}" inherits turn ${turn} from "${owner.id}", so that is the fork's parent.`);
  return owner;
}
