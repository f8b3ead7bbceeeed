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
import { findOrBuild, type Part, prune, snapshotName } from "./snapshot.ts";

/** No run can have this id. */
const PACKS = ".cache";
/** Also the fewest runs that make a folder large. */
const USUAL_STRETCH = 100;

/**
 * The files that hold these runs' tables, in their order. `partsOf` gives nothing for a run that is left out.
 * Packs are used only if the runs are all those of `runsDir`.
 */
export async function partsOfAll(
  db: DuckDBConnection,
  runs: ReadonlyArray<RunFolder>,
  partsOf: (run: RunFolder) => Promise<Part[] | undefined>,
  runsDir: string | undefined,
): Promise<Part[]> {
  async function partsOfEach(some: ReadonlyArray<RunFolder>): Promise<Array<Part[] | undefined>> {
    const each = [];
    for (const run of some) each.push(await partsOf(run));
    return each;
  }
  const looseParts = async (some: ReadonlyArray<RunFolder>): Promise<Part[]> =>
    (await partsOfEach(some)).flatMap((parts) => parts ?? []);
  if (runsDir === undefined || runs.length < USUAL_STRETCH) return looseParts(runs);

  const all: Part[] = [];
  const names: string[] = [];
  for (const stretch of stretchesOf(runs)) {
    const name = snapshotName(stretch.map(stampOfRun));
    names.push(name);
    const pack = async (pathFor: (table: string) => string): Promise<void> => {
      const each = await partsOfEach(stretch);
      if (each.includes(undefined)) throw new Error("A pack would hide that a run was left out.");
      for (const [table, parts] of groupBy(each.flat() as Part[], (part) => part.table))
        await copyToParquet(db, fromParquet(parts.map(({ path }) => path)), pathFor(table));
    };
    // A pack only saves time. Without one, as in a read-only folder, the runs' own files serve.
    const packed =
      stretch.length > 1 && (await findOrBuild(join(runsDir, PACKS, name), pack).catch(() => {}));
    all.push(...(packed || (await looseParts(stretch))));
  }
  prune(join(runsDir, PACKS), names);
  return all;
}

/** Where a stretch starts depends on a run's id alone, so a new or changed run outdates one pack and not all. */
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
