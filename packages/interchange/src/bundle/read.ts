import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DESIGN_KINDS, designNames, type RunsOptions } from "@longhaul/analysis";
import { messageOf, quote } from "@longhaul/core";
import { journalPath, type RunFolder, readHeader, runFolder } from "@longhaul/journal";
import { ACCOUNT_FILE, DESIGN_FILE, measureJournal, readSideFile, sideFilesOf } from "./format.ts";
import { checkSizes, refusal, unpack } from "./unpack.ts";

export interface ImportedBundle {
  readonly format: "bundle";
  /** A run that is not new was there already, and is left as it was. */
  readonly runs: ReadonlyArray<{ readonly id: string; readonly isNew: boolean }>;
  /** The studies, of every kind. */
  readonly studies: ReadonlyArray<{ readonly name: string; readonly isNew: boolean }>;
}

const ELSEWHERE = "Nothing was imported. Choose another folder with --runs.";

/** Imports all of a bundle, or rejects with `BadInput` and imports none of it. It loads no plugin. */
export async function importBundle(file: string, options: RunsOptions): Promise<ImportedBundle> {
  const { runs: runsDir, warn = (message) => process.emitWarning(message) } = options;
  const { stagingDir, firstMade } = makeStagingDir(runsDir);
  try {
    const sizes = await unpack(file, stagingDir);
    const entries = readdirSync(stagingDir, { withFileTypes: true }).toSorted((a, b) =>
      a.name < b.name ? -1 : 1,
    );
    const runs: Array<{ id: string; isNew: boolean }> = [];
    for (const { name: id } of entries.filter((entry) => entry.isDirectory())) {
      const { hash, size } = await checkedJournal(runFolder(stagingDir, id));
      const packed = join(id, "journal.jsonl.gz");
      if (sizes.has(packed)) checkSizes([...sizes.set(packed, size).values()]);
      runs.push({ id, isNew: await isNewRun(runFolder(runsDir, id), hash) });
    }
    const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
    const designs = files
      .filter((name) => DESIGN_FILE.test(name))
      .map((name) => designOf(name, stagingDir, runsDir));
    // An account that is here already takes in the new runs' costs when its study is next run.
    const accounts = files.filter((name) => ACCOUNT_FILE.test(name) && !existsSync(join(runsDir, name)));

    const newRuns = runs.filter(({ isNew }) => isNew).map(({ id }) => id);
    place(
      [...newRuns, ...accounts, ...designs.filter(({ isNew }) => isNew).map((each) => each.file)],
      stagingDir,
      runsDir,
    );
    for (const { id } of runs.filter(({ isNew }) => !isNew)) {
      const other = otherSideFiles(runFolder(stagingDir, id), runFolder(runsDir, id));
      if (other.length > 0)
        warn(`Run ${quote(id)} was here already, so it did not get the bundle's ${other.join(", ")}.`);
    }
    return { format: "bundle", runs, studies: designs.map(({ name, isNew }) => ({ name, isNew })) };
  } finally {
    rmSync(stagingDir, { recursive: true, force: true });
    if (firstMade !== undefined) removeIfEmpty(resolve(runsDir), firstMade);
  }
}

/**
 * Makes a folder to unpack into. It is on the runs' disk, so that a rename places each run whole. Its name
 * starts with a dot, as no run's id does.
 */
function makeStagingDir(runsDir: string): { stagingDir: string; firstMade: string | undefined } {
  try {
    const firstMade = mkdirSync(resolve(runsDir), { recursive: true });
    return { stagingDir: mkdtempSync(join(runsDir, ".import-")), firstMade };
  } catch (cause) {
    throw refusal(`Cannot import into the folder ${runsDir}: ${messageOf(cause)}`);
  }
}

async function checkedJournal(folder: RunFolder): ReturnType<typeof measureJournal> {
  const unreadable = (cause: unknown): never => {
    throw refusal(`The bundle's run ${quote(folder.id)} cannot be read. ${messageOf(cause)}`);
  };
  const journals = readdirSync(folder.path).filter((name) => /^journal\.jsonl(?:\.gz)?$/.test(name));
  if (journals.length !== 1) unreadable("It must have one journal.");
  const measured = await measureJournal(folder).catch(unreadable);
  checkSizes([measured.size]);
  await readHeader(folder).catch(unreadable);
  return measured;
}

async function isNewRun(folder: RunFolder, hash: string): Promise<boolean> {
  if (journalPath(folder) === undefined) {
    if (existsSync(folder.path))
      throw refusal(`${folder.path} is in the way of the bundle's run. ${ELSEWHERE}`);
    return true;
  }
  const own = await measureJournal(folder).catch(() => undefined);
  if (own?.hash === hash) return false;
  throw refusal(
    `Run ${quote(folder.id)} is here already, with another journal than the bundle's. ${ELSEWHERE}`,
  );
}

function designOf(
  file: string,
  stagingDir: string,
  runsDir: string,
): { file: string; name: string; isNew: boolean } {
  const { suffix, read } = DESIGN_KINDS.find((kind) =>
    file.endsWith(kind.suffix),
  ) as (typeof DESIGN_KINDS)[number];
  const name = file.slice(0, -suffix.length);
  const design = read(stagingDir, name);
  // A report names its files by the design's name.
  if (design.name !== name)
    throw refusal(`The bundle's ${quote(file)} is the design of ${quote(design.name)}.`);
  const isNew = !designNames(runsDir).includes(name);
  if (isNew || (existsSync(join(runsDir, file)) && isDeepStrictEqual(read(runsDir, name), design)))
    return { file, name, isNew };
  throw refusal(`${quote(name)} is here already, with another design than the bundle's. ${ELSEWHERE}`);
}

/**
 * Moves the unpacked files into place. If one cannot be moved, as when another process has just taken its id,
 * the others are taken back.
 */
function place(names: ReadonlyArray<string>, stagingDir: string, runsDir: string): void {
  const placed: string[] = [];
  try {
    for (const name of names) {
      renameSync(join(stagingDir, name), join(runsDir, name));
      placed.push(name);
    }
  } catch (cause) {
    for (const name of placed) renameSync(join(runsDir, name), join(stagingDir, name));
    throw cause;
  }
}

function otherSideFiles(arrived: RunFolder, own: RunFolder): string[] {
  const kept = sideFilesOf(own);
  return sideFilesOf(arrived).filter(
    (name) => !kept.includes(name) || !readSideFile(own, name).equals(readSideFile(arrived, name)),
  );
}

/** Removes a folder if it is empty, and likewise its parents up to `firstMade`. */
function removeIfEmpty(folder: string, firstMade: string): void {
  for (let path = folder; path.startsWith(firstMade) && readdirSync(path).length === 0; path = dirname(path))
    rmdirSync(path);
}
