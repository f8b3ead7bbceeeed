import { setMaxListeners } from "node:events";
import { BadInput, integer, type ToolSpec, text } from "@longhaul/core";
import {
  checkFree,
  claimFolder,
  encodeLine,
  endingLimits,
  findRun,
  hasWorld,
  horizonOf,
  JournalError,
  type Limits,
  type Membership,
  numberedFolders,
  type Parent,
  paidFor,
  parentIds,
  type RunConfig,
  type RunFolder,
  type RunSummary,
  readHeader,
  readJournal,
  runFolder,
  summarize,
  uidOf,
  withLock,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { INTERRUPTED } from "./driver.ts";
import type { Host } from "./host.ts";
import { wallNow } from "./inputs.ts";
import { Journal } from "./journal-service.ts";
import type { EncodedRecord } from "./machine/replay-log.ts";
import type { Run } from "./machine/run.ts";
import { createJournal } from "./play.ts";
import { restore, restoreAfter } from "./restore.ts";
import { resumeRun } from "./runs.ts";
import { configurationKeysIn, decode, type Options, type RunInput } from "./setup/input.ts";
import { checkModels } from "./setup/readiness.ts";
import { agentsOf, forkedSetup, type RunSetup, restoreSetup } from "./setup/run-setup.ts";
import { specsOf } from "./setup/tool-specs.ts";
import { withDefaultLimit, withoutDefaults } from "./spending/default-limit.ts";
import { payerOf } from "./spending/payer.ts";
import { modelsAtSharedPrice, withoutPrice } from "./spending/prices.ts";

export interface ForkInput {
  /**
   * The last turn to inherit, where 0 forks from the very start. The default is the latest turn that can be
   * forked.
   */
  readonly turn?: number | undefined;
  /** Any part of a run configuration. Limits count from the fork. */
  readonly changes?: Partial<RunInput> | undefined;
  /** Each of these models gets one fork, or one set of trials. */
  readonly models?: ReadonlyArray<string> | undefined;
  /** A message that the agent gets as the fork begins. */
  readonly say?: string | undefined;
  /** How many forks to make that meet the same luck, and differ only in what the model does. */
  readonly trials?: number | undefined;
  /** The fork's id. Several get `ID-1`, `ID-2`, … */
  readonly id?: string | undefined;
}

const forkFields = {
  turn: Schema.UndefinedOr(integer(0, 1e9)),
  say: Schema.UndefinedOr(text(100_000).check(Schema.isMinLength(1))),
  trials: Schema.UndefinedOr(integer(1, 10_000)),
};

/** Only this many forks play at once, because each holds a whole history in memory. */
const MOST_AT_ONCE = 16;
const LONGEST_STEM = 100;
const USUAL_DAYS = 30;
const USUAL_TURNS = 50;

/** All that a fork's header needs. */
interface Plan {
  readonly setup: RunSetup;
  readonly parent: Parent;
  readonly parentUid: string;
  readonly defaultLimits?: Limits | undefined;
}

/** Plays on from a turn of a run, which is only read. Throws `BadInput` before anything is written. */
export async function forkRun(parentId: string, input: ForkInput, host: Host): Promise<RunSummary[]> {
  const { plans, host: sharing } = sharingLimit(await planForks(parentId, input, host), host);
  const ids = plans.map((_, index) =>
    input.id === undefined || plans.length === 1 ? input.id : `${input.id}-${index + 1}`,
  );
  for (const id of ids) if (id !== undefined) checkFree(runFolder(host.runsDir, id));

  // All forks get their journals before any plays, so that each can be resumed however this process ends.
  const stem = (plans[0] as Plan).parent.id.slice(0, LONGEST_STEM);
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
 * Makes one plan for each model and trial. Each model's first move is tried out, so that a mistake costs
 * nothing.
 */
async function planForks(parentId: string, input: ForkInput, host: Host): Promise<Plan[]> {
  const [stray] = configurationKeysIn(input);
  if (stray !== undefined) throw new BadInput({ message: `Give "${stray}" inside the fork's "changes".` });
  const {
    turn: chosen,
    say,
    trials,
  } = decode(forkFields, { turn: input.turn, say: input.say, trials: input.trials }, { noun: "option" });
  const named = findRun(host.runsDir, parentId);
  const turn = chosen ?? (await latestTurn(named));
  const source = await ownerOf(named, turn, host);
  const { changes: shared = {}, models = [] } = input;
  const priced = modelsAtSharedPrice(shared, undefined, models, host);
  const arms: ReadonlyArray<Options> =
    models.length === 0
      ? [shared]
      : models.map((model) => ({ ...(priced.includes(model) ? shared : withoutPrice(shared)), model }));

  const budgetUsd = (await payerOf(source, host))?.account.namedUsd;
  const plans: Plan[] = [];
  for (const changes of arms) {
    const {
      run,
      setup,
      parent: inherited,
      parentUid,
    } = await replayToForkPoint(source, turn, () => changes, host);
    checkModels(setup, { costUsd: setup.config.limits.costUsd ?? budgetUsd }, host.registry);
    if (say !== undefined) checkFirstSeat(run, turn);
    const parent = { ...inherited, ...(say !== undefined && { say }) };
    tryFirstMove(run, { setup, parent });
    const days = (horizonOf(setup.config) ?? Infinity) - parent.days;
    const plan = { ...withDefaultLimit(setup, changes.limits, host, days), parent, parentUid };
    if (trials === undefined) plans.push(plan);
    for (let trial = 1; trial <= (trials ?? 0); trial++)
      plans.push({ ...plan, parent: { ...parent, trial } });
  }
  return plans;
}

/**
 * Divides a spending limit that the user named equally among the forks, because it is meant for the whole
 * command.
 */
function sharingLimit(plans: ReadonlyArray<Plan>, host: Host): { plans: ReadonlyArray<Plan>; host: Host } {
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

/** Throws `BadInput` if the first seat has left, because a message for it must not reach a rival. */
function checkFirstSeat(run: Run, turn: number): void {
  if (run.hasFirstSeat) return;
  throw new BadInput({
    message: `The first seat has left by turn ${turn}, so nothing can be said to it. Fork an earlier turn.`,
  });
}

/** A fork's changes, given the day of its turn and its parent's configuration. */
type ChangesOn = (day: number, before: RunConfig) => Options;

/** Replays a run up to a turn, and works out the set-up that follows. */
async function replayToForkPoint(
  source: RunFolder,
  turn: number,
  changesOn: ChangesOn,
  host: Host,
): Promise<Plan & { run: Run }> {
  const header = await readHeader(source);
  const limits = withoutDefaults(await latestLimits(source), header.defaultLimits ?? {});
  const { run, ...inherited } = await restoreAfter(source, turn, host);
  const before = { ...run.setup, config: { ...run.setup.config, limits } };
  const setup = withEnd(forkedSetup(before, changesOn(run.day, before.config), host.registry), run.day, host);
  return {
    run,
    setup,
    parentUid: uidOf(header),
    parent: { id: source.id, turn, days: run.day - 1, ...inherited },
  };
}

/**
 * Makes a fork's first move, and passes on a `BadInput` from it. Any other fault is a plugin's, and fails the
 * fork when it is played.
 */
function tryFirstMove(run: Run, { setup, parent }: Pick<Plan, "setup" | "parent">): EncodedRecord[] {
  run.stopForForkAfter(undefined);
  const firstMove = Result.try(() => run.fork(setup, parent));
  if (Result.isFailure(firstMove) && firstMove.failure instanceof BadInput) throw firstMove.failure;
  return Result.getOrElse(firstMove, () => []);
}

export interface ForkPreview {
  readonly config: RunConfig;
  readonly parent: Parent;
  readonly parentUid: string;
  /** All the tools that the fork's agents may call. */
  readonly tools: ReadonlyArray<ToolSpec>;
  /**
   * The size of the fork's first request. It is undefined if something else has to be asked before that
   * request.
   */
  readonly contextTokens: number | undefined;
}

/**
 * Works out how a fork would begin, and writes nothing. With `limits`, it checks the models as `checkInput`
 * does.
 */
export async function previewFork(
  parentId: string,
  turn: number,
  changesOn: ChangesOn,
  host: Host,
  limits?: Limits,
): Promise<ForkPreview> {
  const source = await ownerOf(findRun(host.runsDir, parentId), turn, host);
  const { run, setup, parent, parentUid } = await replayToForkPoint(source, turn, changesOn, host);
  checkFirstSeat(run, turn);
  const { config } = setup;
  if (limits) checkModels(setup, { costUsd: config.limits.costUsd ?? limits.costUsd }, host.registry);
  const records = tryFirstMove(run, { setup, parent }).map(({ record }) => record);
  const tools = [
    ...records.flatMap((record) => (record.type === "agent" ? record.tools : [])),
    ...agentsOf(setup).flatMap((agent) => specsOf(agent, config)),
  ];
  return {
    config,
    parent,
    parentUid,
    tools,
    contextTokens: records.find((record) => record.type === "request")?.contextTokens,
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

/**
 * Gives an end to a fork that would have none. A live business has no last day, and a transcript has no
 * clock.
 */
function withEnd(setup: RunSetup, day: number, { registry, warn }: Host): RunSetup {
  const { config } = setup;
  const ends = endingLimits(config.limits);
  if (Object.keys(ends).length > 0 || horizonOf(config) !== undefined || config.incident) return setup;
  if (config.live) {
    warn?.(`The fork plays ${USUAL_DAYS} more days. --days sets another last day.`);
    return forkedSetup(setup, { settings: { days: day + USUAL_DAYS } }, registry);
  }
  return hasWorld(config) ? setup : forkedSetup(setup, { limits: { turns: USUAL_TURNS } }, registry);
}

/**
 * Gives the latest turn that can be forked: the last that a request follows, or in a transcript could follow.
 */
export async function latestTurn(folder: RunFolder): Promise<number> {
  const { config, parent } = await readHeader(folder);
  let [last, followed] = [parent?.turn ?? 0, parent?.turn ?? 0];
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) {
      if (record.type === "turn") last = record.turn;
      if (record.type === "request") followed = last;
    }
  }
  return hasWorld(config) ? followed : last;
}

/**
 * Finds the run that played a turn. A turn that a fork inherited belongs to an ancestor, and is forked from
 * there.
 */
async function ownerOf(folder: RunFolder, turn: number, host: Host): Promise<RunFolder> {
  let { parent } = await readHeader(folder);
  if (!parent || turn >= parent.turn) return folder;
  // This replay throws unless every ancestor is there, and is still the run that was inherited from.
  await restore(folder, host, parent.turn);
  let owner = folder;
  while (parent && turn < parent.turn) {
    owner = findRun(host.runsDir, parent.id);
    ({ parent } = await readHeader(owner));
  }
  host.warn?.(`Run "${folder.id}" inherits turn ${turn} from "${owner.id}", so that is the fork's parent.`);
  return owner;
}

/**
 * Gives a run's current limits. A limit that the user has since changed must not come back in a fork of an
 * early turn.
 */
async function latestLimits(folder: RunFolder): Promise<Limits> {
  let { limits } = (await readHeader(folder)).config;
  try {
    for await (const lines of readJournal(folder))
      for (const { record } of lines) if (record.type === "limits") ({ limits } = record);
  } catch (cause) {
    // Damage matters only before the fork's turn, where the replay reports it.
    if (!(cause instanceof JournalError)) throw cause;
  }
  return limits;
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
