/*
 * A query over thousands of small files spends its time opening them. So in a large folder, each stretch of
 * finished runs also has its tables in one snapshot, a pack.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { DuckDBConnection } from "@duckdb/node-api";
import { groupBy } from "@longhaul/core";
import { packedJournalPath, type RunFolder } from "@longhaul/journal";
import { stampOfRun } from "./cache.ts";
import { copyToParquet, fromParquet } from "./duckdb.ts";
import { findOrBuild, intactParts, type Part, prune, snapshotName } from "./snapshot.ts";

/** The packs' folder has a name that no run can have as its id. */
const PACKS = ".cache";
/** The mean number of runs in a stretch, which is also the fewest runs that make a folder large. */
const USUAL_STRETCH = 100;

/** Gives the files of each run that can be read, by the run's id and in the order of the runs. */
type PartsByRun = (runs: ReadonlyArray<RunFolder>) => Promise<ReadonlyMap<string, Part[]>>;

/** The files that hold these runs' tables, in their order. Packs are used only if the runs are all those of `runsDir`. */
export async function partsOfAll(
  db: DuckDBConnection,
  runs: ReadonlyArray<RunFolder>,
  partsByRun: PartsByRun,
  runsDir: string | undefined,
): Promise<Part[]> {
  if (runsDir === undefined || runs.length < USUAL_STRETCH)
    return [...(await partsByRun(runs)).values()].flat();

  const stretches = stretchesOf(runs).map((stretch) => {
    const name = snapshotName(stretch.map(stampOfRun));
    return { stretch, name, packed: intactParts(join(runsDir, PACKS, name)) };
  });
  // All runs without a pack are asked for at once, so that their tables can be built in parallel.
  const unpacked = await partsByRun(stretches.flatMap(({ stretch, packed }) => (packed ? [] : stretch)));
  const all: Part[] = [];
  for (const { stretch, name, packed } of stretches) {
    const loose = stretch.flatMap(({ id }) => unpacked.get(id) ?? []);
    // A pack that lacked a damaged run would hide from later queries that the run was left out.
    const canPack = stretch.length > 1 && stretch.every(({ id }) => unpacked.has(id));
    all.push(...(packed ?? (canPack ? await pack(db, loose, join(runsDir, PACKS, name)) : loose)));
  }
  prune(
    join(runsDir, PACKS),
    stretches.map(({ name }) => name),
  );
  return all;
}

/**
 * Writes a pack, which only saves time. If it cannot be written, as in a read-only folder, the runs' own
 * files serve.
 */
function pack(db: DuckDBConnection, loose: Part[], snapshot: string): Promise<Part[]> {
  return findOrBuild(snapshot, async (pathFor) => {
    for (const [table, parts] of groupBy(loose, (part) => part.table))
      await copyToParquet(db, fromParquet(parts.map(({ path }) => path)), pathFor(table));
  }).catch(() => loose);
}

/**
 * Divides runs into stretches. Where a stretch starts depends on a run's id alone, so a new or changed run
 * outdates one pack and not all.
 */
function stretchesOf(runs: ReadonlyArray<RunFolder>): RunFolder[][] {
  const stretches: RunFolder[][] = [];
  let open: RunFolder[] | undefined;
  for (const run of runs) {
    const isFinished = existsSync(packedJournalPath(run));
    if (open && isFinished && crc32(run.id) % USUAL_STRETCH !== 0) open.push(run);
    else stretches.push([run]);
    open = isFinished ? stretches.at(-1) : undefined;
  }
  return stretches;
}
