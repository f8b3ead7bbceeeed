import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { exportTables, fork, resume, sql } from "longhaul";
import { expect, it } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";
import { onEveryProtocol, playOn, serve } from "./support.ts";

function allTextIn(folder: string): string {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) =>
      (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString("latin1"),
    )
    .join("\n");
}

it("no file, warning or summary holds a key or an address, even after a 401 that echoes it", () =>
  onEveryProtocol(async (protocol) => {
    const mock = await serve(protocol, { fault: (number) => (number === 2 ? "bad-key" : undefined) });
    const { id, options, summary, warnings } = await playOn(mock);
    expect(summary.endReason).toMatch(/HTTP 40[13].*_API_KEY\]/);
    // Parquet is compressed, so it is searched as the rows that it is made from.
    const rows = await sql("SELECT * FROM runs", options);
    const out = tempFolder();
    await exportTables({ ...options, format: "arrow", out });
    const later = [await resume(id, options), await fork(id, { ...options, turn: 1 })];
    await sql("SELECT count(*) FROM turns", options);
    const text = JSON.stringify([summary, warnings, rows, later]) + allTextIn(options.runs) + allTextIn(out);
    expect(text).toMatch(/HTTP 40[13]/);
    for (const secret of [...Object.values(mock.env), new URL(mock.url).host])
      expect(text).not.toContain(secret);
  }));
