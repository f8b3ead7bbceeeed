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
import type { DuckDBConnection } from "@duckdb/node-api";
import { JournalError, type RunFolder, Tally } from "@longhaul/runtime";
import { Cursor } from "../tables/cursor.ts";
import { allTables } from "../tables/index.ts";
import { batchesOf } from "./batches.ts";
import { writeParquet } from "./parquet.ts";

/*
 * A snapshot is one run's tables at one state of its journal: a folder `cache/tables-KEY/` of files
 * `TABLE.N.parquet`. It is built under another name, renamed into place and never changed, so any
 * number of processes can build and read at once without a lock.
 */

/** One Parquet file of a snapshot. */
export interface Part {
  readonly table: string;
  readonly path: string;
}

const PREFIX = "tables-";
const MANIFEST = "manifest.txt";

/** How long a newer snapshot leaves others alone, since another process may be at work on them. */
const GRACE_MS = 60_000;

/** Raise this when rows change for a reason that `DEFINITIONS` cannot see, such as a helper's. */
const REVISION = 1;

const hashOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 20);

const DEFINITIONS = hashOf([
  REVISION,
  allTables,
  [Tally, Cursor, ...allTables.map(({ read }) => read)].map(String),
]);

/**
 * The Parquet files that hold a run's tables, built first if need be. Where the run's own folder
 * cannot take them, they go under `scratchDir`.
 */
export async function partsOf(db: DuckDBConnection, run: RunFolder, scratchDir: string): Promise<Part[]> {
  // The journal is stamped before it is read, so lines that arrive meanwhile outdate the snapshot.
  const name = PREFIX + stampOfRun(run);
  try {
    return await findOrBuild(db, run, join(run.path, "cache"), name);
  } catch (cause) {
    if (cause instanceof JournalError) throw cause;
    return await findOrBuild(db, run, join(scratchDir, run.id), name);
  }
}

/** Changes whenever a run's tables would. */
export function stampOfRun(run: RunFolder): string {
  return hashOf([DEFINITIONS, run.id, sourcesOf(run)]);
}

/** The journal, and whatever has been recorded beside it. */
function sourcesOf({ path }: RunFolder): string[] {
  const names = existsSync(path) ? readdirSync(path).filter((name) => /\.json(?:l|l\.gz)?$/.test(name)) : [];
  return names.toSorted().map((name) => `${name} ${stampOf(join(path, name))}`);
}

async function findOrBuild(
  db: DuckDBConnection,
  run: RunFolder,
  cacheDir: string,
  name: string,
): Promise<Part[]> {
  const snapshot = join(cacheDir, name);
  const parts = intactParts(snapshot) ?? (await buildSnapshot(db, run, snapshot));
  prune(cacheDir, name);
  return parts;
}

async function buildSnapshot(db: DuckDBConnection, run: RunFolder, snapshot: string): Promise<Part[]> {
  const draft = `${snapshot}.${randomUUID()}`;
  mkdirSync(draft, { recursive: true });
  try {
    let count = 0;
    for await (const batch of batchesOf(run)) {
      const number = String(count++).padStart(5, "0");
      await writeParquet(db, batch, join(draft, `${batch.table.name}.${number}.parquet`));
    }
    writeFileSync(join(draft, MANIFEST), manifestOf(partsIn(draft)));
    publish(draft, snapshot);
  } finally {
    remove(draft);
  }
  return partsIn(snapshot);
}

/** A rename fails where a folder is in the way: another process's equal snapshot, or a damaged one. */
function publish(draft: string, snapshot: string): void {
  try {
    renameSync(draft, snapshot);
  } catch {
    if (intactParts(snapshot)) return;
    remove(snapshot);
    renameSync(draft, snapshot);
  }
}

function prune(cacheDir: string, current: string): void {
  for (const name of readdirSync(cacheDir)) {
    if (name === current || !name.startsWith(PREFIX)) continue;
    const path = join(cacheDir, name);
    try {
      if (Date.now() - statSync(path).mtimeMs > GRACE_MS) remove(path);
    } catch {
      // Another process removed it first, or the folder is read-only. Neither spoils the snapshot.
    }
  }
}

function intactParts(snapshot: string): Part[] | undefined {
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

/** Changes when a file does, and costs no read. */
function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : "missing";
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
