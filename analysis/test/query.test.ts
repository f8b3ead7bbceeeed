import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput } from "@longhaul/core";
import { beforeEach, describe, expect, it } from "vitest";
import { query } from "../src/index.ts";
import { day, select, tempFolder, writeRun } from "./support.ts";

let runs: string;

beforeEach(() => {
  runs = tempFolder();
  writeRun(runs, "a", [day(1), day(2)]);
});

describe("values", () => {
  it.each([
    ["9007199254740991::BIGINT", 9007199254740991],
    ["9007199254740993::BIGINT", "9007199254740993"],
    ["sum(day) FROM days", 3],
    ["-12345678901234567891::HUGEINT", "-12345678901234567891"],
    ["2.50", 2.5],
    ["0.00000001", 1e-8],
    ["0.12345678901234567891", "0.12345678901234567891"],
    ["['nan'::DOUBLE, '-inf'::DOUBLE, 1e999]", ["NaN", "-Infinity", "Infinity"]],
    ["TIMESTAMPTZ '2026-01-02 03:04:05+01'", "2026-01-02T02:04:05.000Z"],
    ["TIMESTAMP '2026-01-02 03:04:05.000006'", "2026-01-02T03:04:05.000006Z"],
    ["DATE '2026-01-02'", "2026-01-02"],
    ["{ counts: [1::BIGINT, NULL] }", { counts: [1, null] }],
    ["config ->> '$.memory.name' FROM runs", "window"],
  ])("gives %s as plain JSON", async (expression, value) => {
    expect(await select(runs, `SELECT ${expression}`)).toEqual([[value]]);
  });

  it("keeps columns of one name apart", async () => {
    const { columns, rows } = await query('SELECT 1 AS a, 2 AS a, 3 AS a_1, 4 AS "__proto__"', { runs });
    expect(columns).toEqual(["a", "a_2", "a_1", "__proto__"]);
    expect(JSON.stringify(rows)).toBe('[{"a":1,"a_2":2,"a_1":3,"__proto__":4}]');
  });
});

describe("statements", () => {
  it.each([
    "WITH d AS (FROM days) SELECT * FROM d",
    "/* first; */ SELECT ';--', 'COPY'; -- done; really\n;",
    "SELECT 1 -- no newline",
    "DESCRIBE turns",
    "SUMMARIZE days;",
    "SHOW TABLES",
    "PIVOT days ON day USING sum(score);",
    "UNPIVOT days ON score, cash",
    "-- why?\nexplain SELECT * FROM days",
    "EXPLAIN ANALYZE FROM days;",
    "EXPLAIN (FORMAT json) FROM days",
  ])("runs %j", async (sql) => {
    expect(await select(runs, sql)).not.toEqual([]);
  });

  it.each([
    ["SELEC 1", /^Parser Error: syntax error at or near "SELEC"/],
    ["SELECT dya FROM days", /"dya" not found[\s\S]*"day"/],
    ["SELECT 'x'::INT", /Conversion Error/],
    ["SELECT (chr(27) || '[2J')::INT", /string '\\u001b\[2J'/],
    [" -- nothing\n;", /empty/],
    ["SELECT 1\0 + 1", /NUL/],
  ])("explains the mistake in %j", async (sql, message) => {
    const failure = await query(sql, { runs }).catch((error: unknown) => error);
    expect(failure).toBeInstanceOf(BadInput);
    expect((failure as BadInput).message).toMatch(message);
  });
});

describe("safety", () => {
  const listing = (): string[] =>
    readdirSync(runs, { recursive: true, encoding: "utf8" }).map(
      (file) => `${file} ${statSync(join(runs, file)).mtimeMs}`,
    );

  /** Runs `sql` with RUNS and CACHED standing for real paths, and checks that no file has changed. */
  async function outcomeOf(sql: string): Promise<string> {
    writeFileSync(join(runs, "private.csv"), "a\n1\n");
    await select(runs, "FROM days");
    const before = listing();
    const cached = readdirSync(runs, { recursive: true, encoding: "utf8" }).find((file) =>
      file.endsWith(".parquet"),
    );
    const outcome = await query(sql.replaceAll("CACHED", `RUNS/${cached}`).replaceAll("RUNS", runs), {
      runs,
    }).then(
      () => "ran",
      (error: BadInput) => `${error._tag}: ${error.message}`,
    );
    expect(listing()).toEqual(before);
    return outcome;
  }

  it.each([
    "COPY (SELECT 1) TO 'RUNS/a/journal.jsonl'",
    "COPY (SELECT 1) TO 'CACHED' (USE_TMP_FILE false)",
    "EXPLAIN ANALYZE COPY (SELECT 1) TO 'CACHED' (USE_TMP_FILE false)",
    "/* /* */ EXPLAIN SELECT 1 /* */ */ COPY (SELECT 1) TO 'CACHED' --*/",
    "SELECT 1; COPY (SELECT 1) TO 'CACHED'",
    "SELECT 1); COPY (SELECT 1) TO 'CACHED'; SELECT (1",
    "SELECT 1; SELECT 2",
    "CREATE TYPE t AS ENUM ('a'); SELECT 1",
    "EXPORT DATABASE 'RUNS/out'",
    "ATTACH 'RUNS/new.db'",
    "INSTALL 'RUNS/none.duckdb_extension'",
    "LOAD json",
    "SET enable_external_access = true",
    "PRAGMA enable_profiling",
    "CALL checkpoint()",
    "DROP VIEW days",
  ])("refuses %s", async (sql) => {
    expect(await outcomeOf(sql)).toMatch(/^BadInput: (Only one read-only statement|Parser Error)/);
  });

  it.each([
    "FROM 'RUNS/private.csv'",
    "FROM read_text('RUNS/a/journal.jsonl')",
    "FROM read_text('RUNS/a/cache/../journal.jsonl')",
    "FROM glob('RUNS/*')",
  ])("reads no other file with %s", async (sql) => {
    expect(await outcomeOf(sql)).toMatch(/^BadInput: Permission Error/);
  });

  it.each([
    "FROM query('COPY (SELECT 1) TO ''CACHED''')",
    "FROM enable_profiling(format := 'json', save_location := 'RUNS/profile.json')",
    "FROM enable_profiling(format := 'json', save_location := 'CACHED')",
    "FROM enable_logging(storage := 'file', storage_path := 'RUNS/log.csv')",
    "FROM enable_logging(storage := 'file', storage_path := 'CACHED')",
  ])("writes nothing through %s", async (sql) => {
    await outcomeOf(sql);
  });

  it("has extension loading off, for good", async () => {
    const names = [
      "autoinstall_known_extensions",
      "autoload_known_extensions",
      "enable_external_access",
      "lock_configuration",
    ];
    const sql = `SELECT ${names.map((name) => `current_setting('${name}')`).join(", ")}`;
    expect(await select(runs, sql)).toEqual([[false, false, false, true]]);
  });
});
