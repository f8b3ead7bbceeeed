import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { JournalError, type RunFolder } from "@longhaul/journal";
import { allTables } from "../tables/index.ts";
import { runs as runsTable } from "../tables/runs.ts";
import type { TableSchema } from "../tables/table.ts";
import { trials } from "../tables/trials.ts";
import { type BuildContext, type BuildResult, findOrBuildTables } from "./build-tables.ts";
import { fromParquet, patternFor, sqlName, withDuckDb } from "./duckdb.ts";
import { type LeaveOut, leavingOut } from "./headers.ts";
import { type Corrections, copyWarning } from "./identities.ts";
import { createOwnViews } from "./own-views.ts";
import { partsOfAll } from "./packs.ts";
import { selectRuns } from "./selection.ts";
import type { Part } from "./snapshot.ts";
import { isAmong, storeRuns } from "./stored-runs.ts";

export interface RunsOptions {
  /** The folder that holds the runs. */
  readonly runs: string;
  /** Called for each run that is left out because its journal cannot be read, or because it is a copy. */
  readonly warn?: (message: string) => void;
  /** Called each time that a run's tables have been built, with the number of runs that were not in the cache. */
  readonly onTablesBuilt?: BuildContext["onTablesBuilt"];
}

export interface Views {
  readonly db: DuckDBConnection;
  /** Brings the cache up to date and creates a view for every table. */
  attach(): Promise<Attached>;
}

interface Attached {
  /** The built-in tables, and then the environments' own. */
  readonly tables: ReadonlyArray<TableSchema>;
  /** What DuckDB must be allowed to read. */
  readonly paths: ReadonlyArray<string>;
}

const MOST_ATTEMPTS = 3;

/** Runs a function with a database of all runs, or of one run or study. */
export async function withViews<A>(
  options: RunsOptions & { readonly run?: string | undefined },
  use: (views: Views) => Promise<A>,
): Promise<A> {
  const runsDir = resolve(options.runs);
  const runs = await selectRuns(runsDir, options.run);
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) (options.warn ?? process.emitWarning)(message);
    warned.add(message);
  };
  const leaveOut = leavingOut(options.run, warnOnce);

  for (let attempt = 1; ; attempt++) {
    const scratchDir = mkdtempSync(join(tmpdir(), "longhaul-"));
    let parts: Part[] = [];
    const attach = async (db: DuckDBConnection): Promise<Attached> => {
      const context = { ...options, db, scratchDir: join(scratchDir, "cache"), warn: warnOnce };
      const packsDir = options.run === undefined ? runsDir : undefined;
      parts = await partsOfAll(db, runs, (some) => partsOfSoundRuns(some, context, leaveOut), packsDir);
      const corrections = await storeRuns(db, storedRows(runsTable, parts), runsDir);
      for (const [copy, counted] of corrections.copies) warnOnce(copyWarning(copy, counted));
      const views = allTables.map(
        (table) => `CREATE VIEW ${sqlName(table.name)} AS ${correctedRows(table, parts, corrections)}`,
      );
      await db.run(views.join("; "));
      return {
        tables: [...allTables, ...(await createOwnViews(db, warnOnce))],
        paths: [...new Set(parts.flatMap(({ path }) => [path, patternFor(path)]))],
      };
    };
    try {
      return await withDuckDb(join(scratchDir, "spill"), (db) => use({ db, attach: () => attach(db) }));
    } catch (cause) {
      // Another process may have replaced the snapshot of a run that is still going.
      if (attempt === MOST_ATTEMPTS || parts.every(({ path }) => existsSync(path))) throw cause;
    } finally {
      rmSync(scratchDir, { recursive: true, force: true });
    }
  }
}

async function partsOfSoundRuns(
  runs: ReadonlyArray<RunFolder>,
  context: BuildContext,
  leaveOut: LeaveOut,
): Promise<Map<string, Part[]>> {
  const results = await findOrBuildTables(runs, context);
  const sound = new Map<string, Part[]>();
  for (const run of runs) {
    const result = results.get(run.id) as BuildResult;
    if ("parts" in result) sound.set(run.id, result.parts);
    else leaveOut(run, new JournalError({ message: result.damage }));
  }
  return sound;
}

function correctedRows(
  table: TableSchema,
  parts: ReadonlyArray<Part>,
  { copies, setAside }: Corrections,
): string {
  if (table === runsTable) return "FROM stored.runs";
  // A trial is nothing but a run's place in an incident, which one that was set aside no longer has.
  const leftOut = [...copies.keys(), ...(table === trials ? setAside : [])];
  const rows = storedRows(table, parts);
  return leftOut.length === 0 ? rows : `FROM (${rows}) WHERE NOT ${isAmong(leftOut)}`;
}

function storedRows(table: TableSchema, parts: ReadonlyArray<Part>): string {
  const files = parts.filter((part) => part.table === table.name).map(({ path }) => path);
  const nulls = table.columns.map(({ name, type }) => `NULL::${type} AS ${sqlName(name)}`);
  return files.length > 0 ? fromParquet(files) : `SELECT ${nulls.join(", ")} LIMIT 0`;
}
