import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { query } from "../src/index.ts";
import { day, tempFolder, writeRun } from "./support.ts";

// This many runs are enough for a second process to build some of them, on a machine with a second core.
const NUMBERS = Array.from({ length: 125 }, (_, index) => 100 + index);

it("builds many new runs once each, reports its progress, and leaves out the damaged ones in order", async () => {
  const runs = tempFolder();
  for (const number of NUMBERS) writeRun(runs, `r${number}`, [day(number)]);
  // A child process takes the first run, and this process takes the second.
  const damaged = [100, 101, 224];
  for (const number of damaged) appendFileSync(join(runs, `r${number}`, "journal.jsonl"), "garbage\n{}\n");
  const sound = NUMBERS.filter((number) => !damaged.includes(number));

  async function ask() {
    const warnings: string[] = [];
    const progress: string[] = [];
    const { rows } = await query("SELECT run_id, day FROM days", {
      runs,
      warn: (warning) => warnings.push(warning),
      onTablesBuilt: (built, total) => progress.push(`${built}/${total}`),
    });
    expect(rows).toEqual(sound.map((number) => ({ run_id: `r${number}`, day: number })));
    expect(warnings).toEqual(
      damaged.map((number) => expect.stringMatching(`^Left out run "r${number}".*not JSON`)),
    );
    return progress;
  }

  expect(await ask()).toEqual(NUMBERS.map((_, index) => `${index + 1}/125`));
  // Only the damaged runs are read again, so the tables that a child built are found in the cache too.
  expect(await ask()).toEqual(["1/3", "2/3", "3/3"]);
  expect(sound.flatMap((number) => readdirSync(join(runs, `r${number}`, "cache")))).toHaveLength(
    sound.length,
  );
});
