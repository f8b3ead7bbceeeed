import { mkdirSync, readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { encodeLine } from "@longhaul/journal";
import { expect, it } from "vitest";
import { query } from "../src/index.ts";
import { day, headerOf, select, tempFolder, writeRun } from "./support.ts";

it("a large folder is read from packs, which follow every change to its runs", async () => {
  const runs = tempFolder();
  const packs = join(runs, ".cache");
  const days = new Map<string, number>();
  function finish(id: string, onDay: number): void {
    mkdirSync(join(runs, id), { recursive: true });
    writeFileSync(
      join(runs, id, "journal.jsonl.gz"),
      gzipSync([headerOf(id), day(onDay)].map(encodeLine).join("")),
    );
    days.set(id, onDay);
  }
  const expectAllInOrder = async () =>
    expect(await select(runs, "SELECT run_id, day FROM days")).toEqual(
      [...days].toSorted(([a], [b]) => (a < b ? -1 : 1)),
    );
  for (let number = 100; number < 205; number++) finish(`r${number}`, number);
  writeRun(runs, "r150-playing", [day(1)]);
  days.set("r150-playing", 1);
  await expectAllInOrder();

  // The packs alone answer for the finished runs.
  rmSync(join(runs, "r120", "cache"), { recursive: true });
  await expectAllInOrder();
  expect(readdirSync(join(runs, "r120"))).toEqual(["journal.jsonl.gz"]);

  const before = readdirSync(packs);
  for (const name of before) utimesSync(join(packs, name), 0, 0);
  finish("r101", 7);
  finish("r101-new", 8);
  rmSync(join(runs, "r102"), { recursive: true });
  days.delete("r102");
  await expectAllInOrder();
  const kept = readdirSync(packs).filter((name) => before.includes(name));
  expect(kept).toHaveLength(before.length - 1);

  const [pack] = kept.map((name) => join(packs, name));
  truncateSync(join(pack, readdirSync(pack).find((name) => name.startsWith("days.")) ?? ""), 10);
  await expectAllInOrder();

  truncateSync(join(runs, "r200", "journal.jsonl.gz"), 40);
  for (let time = 0; time < 2; time++) {
    const warnings: string[] = [];
    const { rows } = await query("SELECT count(*) AS n FROM days", {
      runs,
      warn: (text) => warnings.push(text),
    });
    expect([rows, warnings]).toEqual([
      [{ n: days.size - 1 }],
      [expect.stringContaining('Left out run "r200"')],
    ]);
  }
});
