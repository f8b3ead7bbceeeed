import { mkdirSync } from "node:fs";
import { BadInput, messageOf, type Unavailable } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Result from "effect/Result";
import { advance, type Driving, drive } from "./driver.ts";
import type { Host } from "./host.ts";
import { wallNow } from "./inputs.ts";
import { journalPath, type RunFolder, runFolder } from "./journal/folder.ts";
import { lockRun } from "./journal/lock.ts";
import { FORMAT, type Header, type JournalRecord, type Parent } from "./journal/records.ts";
import { Journal } from "./journal/service.ts";
import { JournalWriter, packJournal } from "./journal/writer.ts";
import type { Run } from "./machine/run.ts";
import type { Entry } from "./machine/tape.ts";
import { layerOutside } from "./outside.ts";
import type { OpenRun } from "./restore.ts";
import { warningsOf } from "./setup/readiness.ts";
import { type RunSummary, Tally } from "./summary.ts";
import { fallbackIn } from "./warnings.ts";

/** Gives a run that has made its first move a journal in its folder, and plays it. */
export function playNew(
  folder: RunFolder,
  run: Run,
  firstMove: Result.Result<ReadonlyArray<Entry>, unknown>,
  host: Host,
  parent?: Parent,
): Promise<RunSummary> {
  return withLock(folder, () => {
    checkFree(folder);
    const { config, environment } = run.setup;
    const warnings = warningsOf(run.setup);
    for (const warning of warnings) host.warn?.(warning);
    const header: Header = {
      type: "header",
      format: FORMAT,
      config,
      currency: environment.currency ?? "USD",
      longhaul: host.version,
      plugins: host.registry.plugins.flatMap(({ name, hash }) =>
        hash === undefined ? [] : [{ name, hash }],
      ),
      ...(warnings.length > 0 && { warnings }),
      ...(parent && { parent }),
      wall: Effect.runSync(wallNow),
    };
    JournalWriter.create(folder, header);
    return play({ folder, run, tally: new Tally(folder.id, header) }, host, (driving) =>
      advance(driving, firstMove),
    );
  });
}

/** Opens the journal, makes a move, and drives the run from there. */
export async function play(
  open: OpenRun,
  host: Host,
  begin: (driving: Driving) => Effect.Effect<boolean, Unavailable, Journal>,
): Promise<RunSummary> {
  const { folder, run, tally } = open;
  const warn = (message: string): void => host.warn?.(message);
  const onRecord = (record: JournalRecord): void => {
    tally.add(record);
    const fallback = fallbackIn(record);
    if (fallback !== undefined) warn(fallback);
    host.onRecord?.(record, tally.summary);
  };
  const driving = {
    run,
    onRecord,
    warn,
    countTokens: host.countTokens,
    signal: host.signal,
    spent: () => tally.summary.costUsd,
  };
  await Effect.suspend(() => begin(driving)).pipe(
    Effect.flatMap((isSound) => (isSound ? drive(driving) : Effect.void)),
    Effect.provide(Layer.merge(Journal.layerFile(folder), layerOutside(host.registry, run.setup, warn))),
    // A journal that cannot be written cannot say so itself.
    Effect.catch(({ message }) =>
      Effect.map(wallNow, (wall) => onRecord({ type: "paused", reason: message, wall })),
    ),
    Effect.runPromise,
  );
  return finish(open, host);
}

export async function finish({ folder, tally }: OpenRun, host: Host): Promise<RunSummary> {
  if (tally.summary.status === "finished") {
    await packJournal(folder).catch((cause) =>
      host.warn?.(`The journal stays unpacked: ${messageOf(cause)}`),
    );
  }
  return tally.summary;
}

export async function withLock<A>(folder: RunFolder, use: () => Promise<A>): Promise<A> {
  const release = lockRun(folder);
  try {
    return await use();
  } finally {
    release();
  }
}

/** Without an id, takes the first free one of `STEM-1`, `STEM-2`, … */
export function claimFolder(runsDir: string, id: string | undefined, stem: string): RunFolder {
  for (let number = 1; ; number++) {
    const folder = runFolder(runsDir, id ?? `${stem}-${number}`);
    if (id !== undefined) checkFree(folder);
    try {
      const isNew = mkdirSync(folder.path, { recursive: true }) !== undefined;
      if (isNew || id !== undefined) return folder;
    } catch (cause) {
      throw new BadInput({ message: `Cannot make the folder ${folder.path}: ${messageOf(cause)}` });
    }
  }
}

export function checkFree(folder: RunFolder): void {
  if (journalPath(folder) === undefined) return;
  throw new BadInput({
    message: `Run "${folder.id}" exists already. Choose another id, or continue it: longhaul resume ${folder.id}`,
  });
}
