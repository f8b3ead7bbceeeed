import type { DuckDBConnection } from "@duckdb/node-api";
import { sqlName, sqlText } from "../store/duckdb.ts";
import { runs } from "../tables/runs.ts";

/** Gives `runs` a column for each factor of any study, named by its path: a number if all its levels are. */
export async function addFactorColumns(db: DuckDBConnection): Promise<void> {
  const found = await db.runAndReadAll(`
    SELECT key, bool_and(type IN ('BIGINT', 'UBIGINT', 'DOUBLE', 'NULL')) FROM runs, json_each(factors)
    GROUP BY key ORDER BY key`);
  const columns = found.getRows().flatMap(([key, isNumber]) => {
    const path = String(key);
    if (runs.columns.some(({ name }) => name === path.toLowerCase())) return [];
    const pointer = `/${path.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    return `(factors ->> ${sqlText(pointer)})::${isNumber ? "DOUBLE" : "VARCHAR"} AS ${sqlName(path)}`;
  });
  if (columns.length === 0) return;
  await db.run(`
    CREATE SCHEMA stored;
    CREATE TABLE stored.runs AS FROM runs;
    CREATE OR REPLACE VIEW runs AS SELECT *, ${columns.join(", ")} FROM stored.runs`);
}
