import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { quote } from "@longhaul/core";
import { JournalError, type RunFolder } from "@longhaul/runtime";
import { allTables } from "../tables/index.ts";
import type { TableSchema } from "../tables/table.ts";
import { type Part, partsOf } from "./cache.ts";
import { sqlList, sqlName, withDuckDb } from "./duckdb.ts";
import { createOwnViews } from "./own-views.ts";
import { selectRuns } from "./selection.ts";

export interface RunsOptions {
  /** The folder that holds the runs. */
  readonly runs: string;
  /** Told of each run that is left out because its journal cannot be read. */
  readonly warn?: (message: string) => void;
}

export interface Views {
  readonly db: DuckDBConnection;
  /** Brings the cache up to date and creates a view for every table. */
  attach(): Promise<Attached>;
}

interface Attached {
  /** The built-in ones, and then the environments' own. */
  readonly tables: ReadonlyArray<TableSchema>;
  /** What DuckDB must be allowed to read. */
  readonly paths: ReadonlyArray<string>;
}

const MOST_ATTEMPTS = 3;

/** Lends a database for looking at all runs, or at one run or study. */
export async function withViews<A>(
  options: RunsOptions & { readonly run?: string | undefined },
  use: (views: Views) => Promise<A>,
): Promise<A> {
  const runs = await selectRuns(resolve(options.runs), options.run);
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) (options.warn ?? process.emitWarning)(message);
    warned.add(message);
  };
  const leaveOut = (run: RunFolder, error: JournalError): void => {
    if (options.run === run.id) throw error;
    warnOnce(`Left out run ${quote(run.id)}. ${error.message}`);
  };

  for (let attempt = 1; ; attempt++) {
    const scratchDir = mkdtempSync(join(tmpdir(), "longhaul-"));
    const parts: Part[] = [];
    const attach = async (db: DuckDBConnection): Promise<Attached> => {
      for (const run of runs) {
        try {
          parts.push(...(await partsOf(db, run, join(scratchDir, "cache"))));
        } catch (cause) {
          if (!(cause instanceof JournalError)) throw cause;
          leaveOut(run, cause);
        }
      }
      for (const table of allTables) await db.run(viewOf(table, parts));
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

function viewOf(table: TableSchema, parts: ReadonlyArray<Part>): string {
  const files = parts.filter((part) => part.table === table.name).map(({ path }) => patternFor(path));
  const nulls = table.columns.map(({ name, type }) => `NULL::${type} AS ${sqlName(name)}`);
  // With partitioning on, a folder called `day=3` would overwrite that column.
  const rows =
    files.length > 0
      ? `FROM read_parquet(${sqlList(files)}, hive_partitioning = false)`
      : `SELECT ${nulls.join(", ")} LIMIT 0`;
  return `CREATE VIEW ${sqlName(table.name)} AS ${rows}`;
}

/** DuckDB takes every path as a glob. This one matches only the given file. */
function patternFor(path: string): string {
  // Its globs split at a backslash even on POSIX. Such a path matches nothing, and is then taken as is.
  if (sep === "/" && path.includes("\\")) return path;
  return path.replace(/[*?[]/g, "[$&]");
}
