import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { BadInput, messageOf, quote, unknownName } from "@longhaul/core";

/** Where one run lives: `RUNS/ID/`. */
export interface RunFolder {
  readonly id: string;
  readonly path: string;
}

const RUN_ID = /^[A-Za-z0-9][\w.-]{0,119}$/;

export function runFolder(runsDir: string, id: string): RunFolder {
  if (!RUN_ID.test(id)) {
    throw new BadInput({
      message: `Bad run id ${quote(id)}: use up to 120 letters, digits, ".", "_" and "-", starting with a letter or digit.`,
    });
  }
  return { id, path: join(runsDir, id) };
}

export const openJournalPath = (folder: RunFolder): string => join(folder.path, "journal.jsonl");
export const packedJournalPath = (folder: RunFolder): string => join(folder.path, "journal.jsonl.gz");
/** This file is there while a queue holds the run. */
export const queuedPath = (folder: RunFolder): string => join(folder.path, "queued");

/**
 * Gives the path of a run's journal, or undefined if the folder has none. If it has both a plain and a packed
 * journal, `isPacked` says which to read.
 */
export function journalPath(folder: RunFolder): string | undefined {
  return [openJournalPath(folder), packedJournalPath(folder)].find((path) => existsSync(path));
}

export function listRuns(runsDir: string): RunFolder[] {
  if (!existsSync(runsDir)) return [];
  if (!statSync(runsDir).isDirectory()) {
    throw new BadInput({ message: `${runsDir} is a file. Give the folder that holds the runs.` });
  }
  return readdirSync(runsDir)
    .filter((id) => RUN_ID.test(id))
    .toSorted()
    .map((id) => runFolder(runsDir, id))
    .filter((folder) => journalPath(folder) !== undefined);
}

export function findRun(runsDir: string, id: string): RunFolder {
  const folder = runFolder(runsDir, id);
  if (journalPath(folder) !== undefined) return folder;
  const known = listRuns(runsDir).map((run) => run.id);
  throw new BadInput({ message: `${unknownName("run", id, known)} Looked in ${runsDir}.` });
}

/** Makes the folder of a new run with this id. */
export function claimFolder(runsDir: string, id: string): RunFolder {
  const folder = runFolder(runsDir, id);
  checkFree(folder);
  makeFolder(folder);
  return folder;
}

/**
 * Gives a function that, on each call, makes the next free folder of `STEM-1`, `STEM-2`, … that is not
 * `reserved`.
 */
export function numberedFolders(
  runsDir: string,
  stem: string,
  reserved: ReadonlySet<string> = new Set(),
): () => RunFolder {
  let number = 0;
  return () => {
    while (true) {
      const folder = runFolder(runsDir, `${stem}-${++number}`);
      if (!reserved.has(folder.id) && makeFolder(folder)) return folder;
    }
  };
}

/** Throws `BadInput` for a run that a queue still holds, since playing it here would pay for it twice. */
export function checkNotQueued(folder: RunFolder, runsDir?: string): void {
  if (!existsSync(queuedPath(folder))) return;
  throw new BadInput({
    message: `Run "${folder.id}" was left in a queue, whose workers may have played it further. Run its study with --queue${runsDir === undefined ? "" : ` and --runs ${runsDir}`} to take that in. If the queue's server is gone for good, delete ${queuedPath(folder)} and any others like it.`,
  });
}

export function checkFree(folder: RunFolder): void {
  if (journalPath(folder) === undefined) return;
  throw new BadInput({
    message: `Run "${folder.id}" exists already. Choose another id, or continue it: longhaul resume ${folder.id}`,
  });
}

/** Makes a run's folder. Gives false if the folder was there already. */
function makeFolder({ path }: RunFolder): boolean {
  try {
    return mkdirSync(path, { recursive: true }) !== undefined;
  } catch (cause) {
    throw new BadInput({ message: `Cannot make the folder ${path}: ${messageOf(cause)}` });
  }
}
