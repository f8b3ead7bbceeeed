import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "@longhaul/core";
import { describe, expect, it } from "vitest";
import { formatResult, type QueryResult, query, readQuery } from "../src/index.ts";
import { select, tempFolder } from "./support.ts";

const column = (...values: Json[]): QueryResult => ({ columns: ["v"], rows: values.map((v) => ({ v })) });

describe("formatResult", () => {
  it("aligns a table, with numbers to the right", () => {
    const rows = [
      { name: "コーラ", units: 5 },
      { name: null, units: 1200.5 },
    ];
    expect(formatResult({ columns: ["name", "units"], rows }, "table").split("\n")).toEqual([
      "name     units",
      "------  ------",
      "コーラ       5",
      "NULL    1200.5",
      "(2 rows)",
    ]);
  });

  it("clips a long cell between characters", () => {
    expect(formatResult(column("😀".repeat(99)), "table")).toContain(`\n${"😀".repeat(29)}…\n`);
  });

  it("shows a query plan whole", async () => {
    const plan = await query("EXPLAIN SELECT sum(range) FROM range(9)", { runs: tempFolder() });
    expect(formatResult(plan, "table")).toMatch(/AGGREGATE.*\n[\s\S]*RANGE/);
  });

  it.each(["table", "json", "csv"] as const)("sends no control character to the terminal as %s", (format) => {
    expect(formatResult(column("\u001b[2J\u009b\u0000\u202e"), format)).toContain(
      String.raw`\u001b[2J\u009b\u0000\u202e`,
    );
  });

  it("writes JSON that reads back as the rows", () => {
    for (const result of [column(), column("a\n\u009b", null, [1, { b: 2 }])]) {
      expect(JSON.parse(formatResult(result, "json"))).toEqual(result.rows);
    }
  });

  it.each<[Json, string]>([
    ["=1+1", "'=1+1"],
    [" @SUM(A1)", "' @SUM(A1)"],
    ["+1", "'+1"],
    ["-1+1", "'-1+1"],
    ["a;=1", '"a;=1"'],
    [-1.5, "-1.5"],
    ["-12345678901234567891", "-12345678901234567891"],
    ['say "hi",\nBo', '"say ""hi"",\nBo"'],
    ["paid\runpaid", "paid\\runpaid"],
    ["\t=1", "\\t=1"],
    ["\n=1", `"'\n=1"`],
    ["", '""'],
    [null, ""],
    [[1, 2], '"[1,2]"'],
  ])("writes %j in CSV as %s", (value, field) => {
    expect(formatResult(column(value), "csv")).toBe(`v\n${field}`);
  });

  it("guards CSV headings too", () => {
    expect(formatResult({ columns: ["=A1"], rows: [] }, "csv")).toBe("'=A1");
  });
});

describe("readQuery", () => {
  const saved = "-- Cafés\r\nSELECT 'é'; -- the end\r\n";

  it.each([
    ["UTF-8", Buffer.from(saved)],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${saved}`)],
    ["UTF-16", Buffer.from(`\ufeff${saved}`, "utf16le")],
    ["UTF-16 without a mark", Buffer.from(saved, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${saved}`, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(saved, "latin1")],
  ])("reads a file saved as %s", async (_encoding, bytes) => {
    const folder = tempFolder();
    writeFileSync(join(folder, "my query.SQL"), bytes);
    expect(await select(folder, readQuery(join(folder, "my query.SQL")))).toEqual([["é"]]);
  });

  it.each(["SELECT 1", "SELECT 1 -- as in first.sql"])("takes %j as it is", (sql) => {
    expect(readQuery(sql)).toBe(sql);
  });

  it("names a file that is missing", () => {
    expect(() => readQuery("no such.sql")).toThrow(
      "Cannot read the query in no such.sql: there is no such file.",
    );
  });
});
