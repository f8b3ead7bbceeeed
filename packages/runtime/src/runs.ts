import { mkdirSync } from "node:fs";
import { BadInput, messageOf, type Unavailable } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Result from "effect/Result";
import { EXTERNAL } from "./config.ts";
import { advance, type Driving, drive, mark, submit } from "./driver.ts";
import { replyRecord, wallNow } from "./inputs.ts";
import { findRun, journalPath, packedJournalPath, type RunFolder, runFolder } from "./journal/folder.ts";
import { JournalError } from "./journal/line.ts";
import { lockRun } from "./journal/lock.ts";
import { readHeader } from "./journal/reader.ts";
import { FORMAT, type Header, type Input, type JournalRecord } from "./journal/records.ts";
import { Journal } from "./journal/service.ts";
import { JournalWriter, packJournal } from "./journal/writer.ts";
import type { AwaitedReply, CountTokens } from "./machine/desk.ts";
import { Run } from "./machine/run.ts";
import { layerOutside } from "./outside.ts";
import type { Registry } from "./registry.ts";
import { type Replayed, replay } from "./replay.ts";
import { type RunInput, type RunSetup, resolveLimits, resolveSetup, restoreSetup } from "./setup.ts";
import { type RunSummary, Tally } from "./summary.ts";

/** What the operations on runs are given by whoever assembles them. */
export interface Host {
  readonly runsDir: string;
  readonly registry: Registry;
  readonly countTokens: CountTokens;
  readonly version: string;
  readonly signal?: AbortSignal | undefined;
  readonly onRecord?: ((record: JournalRecord, summary: RunSummary) => void) | undefined;
  readonly warn?: ((message: string) => void) | undefined;
}

interface OpenRun {
  readonly folder: RunFolder;
  readonly run: Run;
  readonly tally: Tally;
}

export async function startRun(input: RunInput, id: string | undefined, host: Host): Promise<RunSummary> {
  const setup = resolveSetup(input, host.registry);
  checkModels(setup, host);
  const run = new Run(setup, host.countTokens);
  const folder = claimFolder(host.runsDir, id, setup);
  return withLock(folder, () => {
    if (journalPath(folder)) throw taken(folder);
    const header: Header = {
      type: "header",
      format: FORMAT,
      config: setup.config,
      currency: setup.environment.currency ?? "USD",
      longhaul: host.version,
      plugins: host.registry.plugins.flatMap(({ name, hash }) =>
        hash === undefined ? [] : [{ name, hash }],
      ),
      wall: Effect.runSync(wallNow),
    };
    JournalWriter.create(folder, header);
    const open = { folder, run, tally: new Tally(folder.id, header) };
    return play(open, host, (driving) =>
      advance(
        driving,
        Result.try(() => run.start()),
      ),
    );
  });
}

export function resumeRun(id: string, limits: RunInput["limits"], host: Host): Promise<RunSummary> {
  return continueRun(id, host, ({ run, tally }) => {
    if (limits === undefined) return undefined;
    const input = {
      type: "limits",
      limits: resolveLimits(tally.config.limits, limits),
      wall: Effect.runSync(wallNow),
    } as const;
    if (run.accepts(input)) return input;
    throw new BadInput({ message: `Run "${id}" did not end at a limit, so a new limit cannot continue it.` });
  });
}

/** Plays one turn for an outside player. The arguments are passed on as text, whatever they are. */
export function callRun(id: string, tool: string, args: string, host: Host): Promise<RunSummary> {
  return continueRun(id, host, ({ run, tally }) => {
    const awaited = run.awaiting.find(
      (each): each is AwaitedReply => each.to === "model" && each.model === EXTERNAL,
    );
    if (awaited) {
      const reply = { parts: [{ type: "call", id: "", tool, arguments: args }] } as const;
      return {
        ...replyRecord(awaited, reply, tally.config, host.countTokens),
        wall: Effect.runSync(wallNow),
      };
    }
    const { model, status, endReason } = tally.summary;
    const cause =
      model === EXTERNAL
        ? `it is ${status} (${endReason ?? "resume it first"})`
        : `it is played by ${model}. Start one with --model external`;
    throw new BadInput({ message: `Run "${id}" takes no call: ${cause}.` });
  });
}

/** Replays a run and writes nothing. Throws a `JournalError` that names the first record to differ. */
export async function checkRun(id: string, host: Host): Promise<RunSummary & { readonly lines: number }> {
  const folder = findRun(host.runsDir, id);
  const isPacked = journalPath(folder) === packedJournalPath(folder);
  const { tally, lines, unwritten } = await reopen(folder, host);
  const { status } = tally.summary;
  // What follows from a failed run's last input is left out on purpose. Only a finished run is packed.
  const isAtRest = status === "failed" || (Result.isSuccess(unwritten) && unwritten.success.length === 0);
  if (!isAtRest || (isPacked && status !== "finished")) {
    throw new JournalError({
      line: lines + 1,
      message: `The journal ends at line ${lines}, but the run goes on. It was cut short, or is still being written. To complete it: longhaul resume ${id}`,
    });
  }
  return { ...tally.summary, lines };
}

async function continueRun(
  id: string,
  host: Host,
  nextInput: (open: OpenRun) => Input | undefined,
): Promise<RunSummary> {
  const folder = findRun(host.runsDir, id);
  return withLock(folder, async () => {
    const open = await reopen(folder, host);
    // A rule that still throws has left the run halfway through a move, where it can take no input.
    const input = Result.isSuccess(open.unwritten) ? nextInput(open) : undefined;
    const { status } = open.tally.summary;
    if (status === "finished" && !input) return finish(open, host);
    if (input || open.run.awaiting.length > 0) checkModels(open.run.setup, host);
    return play(
      open,
      host,
      Effect.fnUntraced(function* (driving) {
        if (status === "paused" || status === "failed") yield* mark(driving, "resumed");
        const isSound = yield* advance(driving, open.unwritten);
        return input ? yield* submit(driving, input) : isSound;
      }),
    );
  });
}

async function reopen(folder: RunFolder, host: Host): Promise<OpenRun & Replayed> {
  const header = await readHeader(folder);
  for (const { name, hash } of header.plugins) {
    const loaded = host.registry.plugins.find((plugin) => plugin.name === name);
    if (!loaded)
      host.warn?.(`Run "${folder.id}" was started with the plugin "${name}". Load it with --plugin.`);
    else if (loaded.hash !== hash)
      host.warn?.(`The plugin "${name}" has changed since run "${folder.id}" began.`);
  }
  const run = new Run(restoreSetup(header.config, host.registry), host.countTokens);
  const tally = new Tally(folder.id, header);
  return { folder, run, tally, ...(await replay(folder, run, tally)) };
}

/** Opens the journal, makes the first move, and drives the run from there. */
async function play(
  open: OpenRun,
  host: Host,
  begin: (driving: Driving) => Effect.Effect<boolean, Unavailable, Journal>,
): Promise<RunSummary> {
  const { folder, run, tally } = open;
  const onRecord = (record: JournalRecord): void => {
    tally.add(record);
    host.onRecord?.(record, tally.summary);
  };
  const driving = { run, onRecord, countTokens: host.countTokens, signal: host.signal };
  await Effect.suspend(() => begin(driving)).pipe(
    Effect.flatMap((isSound) => (isSound ? drive(driving) : Effect.void)),
    Effect.provide(Layer.merge(Journal.layerFile(folder), layerOutside(host.registry, run.setup))),
    // A journal that cannot be written cannot say so itself.
    Effect.catch(({ message }) =>
      Effect.map(wallNow, (wall) => onRecord({ type: "paused", reason: message, wall })),
    ),
    Effect.runPromise,
  );
  return finish(open, host);
}

async function finish({ folder, tally }: OpenRun, host: Host): Promise<RunSummary> {
  if (tally.summary.status === "finished") {
    await packJournal(folder).catch((cause) =>
      host.warn?.(`The journal stays unpacked: ${messageOf(cause)}`),
    );
  }
  return tally.summary;
}

async function withLock<A>(folder: RunFolder, use: () => Promise<A>): Promise<A> {
  const release = lockRun(folder);
  try {
    return await use();
  } finally {
    release();
  }
}

function checkModels({ config, environment }: RunSetup, host: Host): void {
  if (config.model !== EXTERNAL) host.registry.model(config.model, environment);
  for (const name of environment.models?.(config.settings) ?? []) host.registry.model(name, environment);
}

/** Without an id, takes the first free one of `vending-1`, `vending-2`, … */
function claimFolder(runsDir: string, id: string | undefined, setup: RunSetup): RunFolder {
  for (let number = 1; ; number++) {
    const folder = runFolder(runsDir, id ?? `${setup.environment.name}-${number}`);
    if (id !== undefined && journalPath(folder)) throw taken(folder);
    try {
      const isNew = mkdirSync(folder.path, { recursive: true }) !== undefined;
      if (isNew || id !== undefined) return folder;
    } catch (cause) {
      throw new BadInput({ message: `Cannot make the folder ${folder.path}: ${messageOf(cause)}` });
    }
  }
}

function taken({ id }: RunFolder): BadInput {
  return new BadInput({
    message: `Run "${id}" exists already. Choose another id, or continue it: longhaul resume ${id}`,
  });
}
