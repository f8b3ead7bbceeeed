import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput } from "@longhaul/core";
import { RecordBatchReader, tableFromIPC } from "apache-arrow";
import { beforeEach, describe, expect, it } from "vitest";
import { exportTables, tables } from "../src/index.ts";
import { day, event, tempFolder, wall, writeRun } from "./support.ts";

let runs: string;
let out: string;

beforeEach(() => {
  runs = tempFolder();
  out = join(tempFolder(), "it's [new]");
  writeRun(runs, "a", [day(1), day(2)]);
  writeRun(runs, "b", [day(1)]);
});

describe("exportTables", () => {
  it.each(["arrow", "parquet"] as const)("writes every table as %s, for all runs or one", async (format) => {
    const days = { table: "days", path: join(out, `days.${format}`) };
    expect(await exportTables({ runs, format, out })).toContainEqual({ ...days, rows: 3 });
    expect(await exportTables({ runs, run: "b", format, out })).toContainEqual({ ...days, rows: 1 });
    expect(readdirSync(out).toSorted()).toEqual(tables.map(({ name }) => `${name}.${format}`).toSorted());
  });

  it("writes Arrow files with their columns and values, also when empty", async () => {
    await exportTables({ runs, format: "arrow", out });
    for (const { name, columns } of tables) {
      const reader = RecordBatchReader.from(readFileSync(join(out, `${name}.arrow`))).open();
      expect(reader.isFile()).toBe(true);
      expect(reader.schema.names).toEqual(columns.map((column) => column.name));
    }
    expect(
      tableFromIPC(readFileSync(join(out, "runs.arrow")))
        .get(0)
        ?.toJSON(),
    ).toMatchObject({
      run_id: "a",
      seed: 7n,
      days: 2,
      score: null,
      censored: false,
      started_at: Date.parse(wall.at),
    });
  });

  it("writes a large table in several batches", async () => {
    writeRun(runs, "c", Array(40).fill(event("said", { text: "x".repeat(1_000_000) })));
    await exportTables({ runs, format: "arrow", out });
    const events = tableFromIPC(readFileSync(join(out, "events.arrow")));
    expect([events.numRows, events.batches.length]).toEqual([40, 3]);
  });

  it("writes nothing for an unknown or damaged run", async () => {
    appendFileSync(join(runs, "b", "journal.jsonl"), "nonsense\n");
    await expect(exportTables({ runs, run: "aa", format: "arrow", out })).rejects.toThrow(BadInput);
    await expect(exportTables({ runs, run: "b", format: "arrow", out })).rejects.toThrow("not JSON");
    expect(existsSync(out)).toBe(false);
  });

  it("refuses a destination that is a file", async () => {
    const file = join(runs, "a", "journal.jsonl");
    await expect(exportTables({ runs, format: "parquet", out: file })).rejects.toThrow(BadInput);
  });
});
