import { sep } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";

/**
 * Runs a function with a database in memory that loads no extension. What outgrows memory goes to `spillDir`.
 */
export async function withDuckDb<A>(spillDir: string, use: (db: DuckDBConnection) => Promise<A>): Promise<A> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
    allow_persistent_secrets: "false",
    temp_directory: spillDir,
  });
  const db = await instance.connect();
  try {
    await db.run("SET TimeZone = 'UTC'");
    return await use(db);
  } finally {
    db.closeSync();
    instance.closeSync();
  }
}

export const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
export const sqlName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const sqlList = (texts: ReadonlyArray<string>): string => `[${texts.map(sqlText).join(", ")}]`;

/** Writes a query's rows to a Parquet file, and gives their number. */
export async function copyToParquet(db: DuckDBConnection, query: string, path: string): Promise<number> {
  // A row group is held in memory, and a row may carry pages of text.
  const options = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 16384";
  const copied = await db.run(`COPY (${query}) TO ${sqlText(path)} (${options})`);
  return copied.rowsChanged;
}

export function fromParquet(paths: ReadonlyArray<string>): string {
  // With partitioning on, a folder called `day=3` would overwrite that column.
  return `FROM read_parquet(${sqlList(paths.map(patternFor))}, hive_partitioning = false)`;
}

/** Makes a glob that matches only the given file, because DuckDB takes every path as a glob. */
export function patternFor(path: string): string {
  // DuckDB's globs split at a backslash even on POSIX. Such a path matches nothing, and is then taken as is.
  if (sep === "/" && path.includes("\\")) return path;
  return path.replace(/[*?[]/g, "[$&]");
}
