/*
 * A snapshot is a folder of files `TABLE.N.parquet`, named by a hash of what they were made from. It is built under
 * another name, renamed into place and never changed, so any number of processes can build and read at once without a lock.
 */
import { createHash, randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

/** One Parquet file of a snapshot. */
export interface Part {
  readonly table: string;
  readonly path: string;
}

const PREFIX = "tables-";
const MANIFEST = "manifest.txt";

/** How long a newer snapshot leaves others alone, since another process may be at work on them. */
const GRACE_MS = 60_000;

export function snapshotName(sources: unknown): string {
  return PREFIX + createHash("sha256").update(JSON.stringify(sources)).digest("hex").slice(0, 20);
}

/** The files of a snapshot. If it is missing or damaged, `write` makes them first, each at a path from `pathFor`. */
export async function findOrBuild(
  snapshot: string,
  write: (pathFor: (table: string) => string) => Promise<void>,
): Promise<Part[]> {
  const found = intactParts(snapshot);
  if (found) return found;
  const temporary = `${snapshot}.${randomUUID()}`;
  mkdirSync(temporary, { recursive: true });
  try {
    let count = 0;
    await write((table) => join(temporary, `${table}.${String(count++).padStart(5, "0")}.parquet`));
    writeFileSync(join(temporary, MANIFEST), manifestOf(partsIn(temporary)));
    publish(temporary, snapshot);
  } finally {
    remove(temporary);
  }
  return partsIn(snapshot);
}

/**
 * Renames a finished snapshot into place. The rename fails where a folder is in the way: another process's
 * equal snapshot, or a damaged one.
 */
function publish(temporary: string, snapshot: string): void {
  try {
    renameSync(temporary, snapshot);
  } catch {
    if (intactParts(snapshot)) return;
    remove(snapshot);
    renameSync(temporary, snapshot);
  }
}

/** Removes the snapshots that are not current. */
export function prune(cacheDir: string, current: ReadonlyArray<string>): void {
  for (const name of existsSync(cacheDir) ? readdirSync(cacheDir) : []) {
    if (current.includes(name) || !name.startsWith(PREFIX)) continue;
    const path = join(cacheDir, name);
    try {
      if (Date.now() - statSync(path).mtimeMs > GRACE_MS) remove(path);
    } catch {
      // Another process removed it first, or the folder is read-only. Neither spoils the snapshot.
    }
  }
}

/** The files of a snapshot, or undefined if it is missing or damaged. */
export function intactParts(snapshot: string): Part[] | undefined {
  try {
    const parts = partsIn(snapshot);
    return parts.length > 0 && readFileSync(join(snapshot, MANIFEST), "utf8") === manifestOf(parts)
      ? parts
      : undefined;
  } catch {
    return undefined;
  }
}

function partsIn(folder: string): Part[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".parquet"))
    .toSorted()
    .map((name) => ({ table: name.slice(0, name.indexOf(".")), path: join(folder, name) }));
}

function manifestOf(parts: ReadonlyArray<Part>): string {
  return parts.map(({ table, path }) => `${table} ${stampOf(path)}\n`).join("");
}

/** Gives a stamp that changes when the file does, without reading the file. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : "missing";
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
