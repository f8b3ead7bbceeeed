import type { DuckDBConnection } from "@duckdb/node-api";
import { BadInput } from "@longhaul/core";
import { sqlList } from "../store/duckdb.ts";

const BLANKS = String.raw`(?:\s|--[^\n]*(?:\n|$)|/\*(?:(?!\*/)[^])*\*/)*`;
const EXPLAIN = new RegExp(
  String.raw`^${BLANKS}(EXPLAIN\b(?:\s+ANALY[SZ]E\b|\s*\(\s*(?:ANALY[SZ]E|FORMAT)[\w\s,]*\))?)`,
  "i",
);
const LAST_SEMICOLON = new RegExp(`;(?=${BLANKS}(?:;${BLANKS})*$)`, "g");

/**
 * The statement to run for `sql`, which must be one query, or EXPLAIN of one.
 *
 * Statement types cannot tell: PIVOT expands to a CREATE and a SELECT, EXPLAIN ANALYZE runs whatever
 * it wraps, and merely preparing an EXPORT makes a folder. So the test is that DuckDB's parser takes
 * the text both alone and as a subquery. The patterns above only propose where the query starts and
 * ends, and nothing that they cut off is run but the word EXPLAIN and its options.
 */
export async function readOnlyStatement(db: DuckDBConnection, sql: string): Promise<string> {
  // DuckDB would stop reading there, and run half a query.
  if (sql.includes("\0"))
    throw new BadInput({ message: "The query holds a NUL character. Write it as chr(0)." });
  const whole = await parse(db, sql);
  if (whole === "empty") throw new BadInput({ message: "The query is empty." });
  // This throws DuckDB's own message, which points at the mistake.
  if (whole === "invalid") await db.extractStatements(sql);

  const [lead = "", explain] = EXPLAIN.exec(sql) ?? [];
  const body = sql.slice(lead.length);
  const ends = [body.length, ...Array.from(body.matchAll(LAST_SEMICOLON), (match) => match.index)];
  for (const end of ends) {
    const query = body.slice(0, end);
    if (await isOneQuery(db, query)) return explain ? explain + query : query;
  }
  throw new BadInput({
    message:
      "Only one read-only statement can be run: SELECT, WITH, FROM, PIVOT, UNPIVOT, DESCRIBE, SUMMARIZE, SHOW, or EXPLAIN of one of those.",
  });
}

/** From here on, the database can open no file but these, and cannot be told otherwise. */
export async function confine(db: DuckDBConnection, paths: ReadonlyArray<string>): Promise<void> {
  await db.run(`SET allowed_paths = ${sqlList(paths)}`);
  await db.run("SET enable_external_access = false");
  await db.run("SET lock_configuration = true");
}

async function isOneQuery(db: DuckDBConnection, text: string): Promise<boolean> {
  return (await parse(db, text)) === "valid" && (await parse(db, `SELECT * FROM (\n${text}\n)`)) === "valid";
}

/** `json_serialize_sql` only parses, so it has no effects. Its other errors are about serializing. */
async function parse(db: DuckDBConnection, sql: string): Promise<"valid" | "invalid" | "empty"> {
  const result = await db.runAndReadAll(
    "SELECT tree ->> 'error_type', json_array_length(tree, '$.statements') FROM (SELECT json_serialize_sql($1::VARCHAR) AS tree)",
    [sql],
  );
  const [error, statements] = result.getRows()[0] ?? [];
  if (error === "parser") return "invalid";
  return statements === 0n ? "empty" : "valid";
}
