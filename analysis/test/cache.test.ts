import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { query } from "../src/index.ts";
import { day, extendRun, select, tempFolder, turn, writeRun } from "./support.ts";

const DAYS = "SELECT run_id, day FROM days ORDER BY ALL";

let runs: string;
let cache: string;

beforeEach(async () => {
  runs = tempFolder();
  cache = join(runs, "a", "cache");
  writeRun(runs, "a", [day(1)]);
  await select(runs, DAYS);
});

function cached(name: string): string {
  const files = readdirSync(cache, { recursive: true, encoding: "utf8" });
  return join(cache, files.find((file) => file.includes(name)) ?? "missing");
}

describe("the cache", () => {
  it("is built once", async () => {
    const before = statSync(cached("days."));
    await select(runs, DAYS);
    expect(statSync(cached("days."))).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  });

  it("follows a growing journal up to its last whole line, and drops what is outdated", async () => {
    for (const name of readdirSync(cache)) utimesSync(join(cache, name), 0, 0);
    extendRun(runs, "a", [day(2)]);
    appendFileSync(join(runs, "a", "journal.jsonl"), '{"type":"da');
    expect(await select(runs, "SELECT max(day) FROM days")).toEqual([[2]]);
    expect(readdirSync(cache)).toHaveLength(1);
  });

  it("drops what is outdated also after the journal has stopped growing", async () => {
    extendRun(runs, "a", [day(2)]);
    await select(runs, DAYS);
    for (const name of readdirSync(cache)) utimesSync(join(cache, name), 0, 0);
    await select(runs, DAYS);
    expect(readdirSync(cache)).toHaveLength(1);
  });

  it("notices an edit that keeps the journal's size", async () => {
    const journal = join(runs, "a", "journal.jsonl");
    writeFileSync(journal, readFileSync(journal, "utf8").replace('"day":1', '"day":9'));
    expect(await select(runs, DAYS)).toEqual([["a", 9]]);
  });

  it.each<[string, () => void]>([
    ["deleted", () => rmSync(cache, { recursive: true })],
    ["short of a file", () => rmSync(cached("days."))],
    ["short of its manifest", () => rmSync(cached("manifest"))],
    ["truncated", () => truncateSync(cached("days."), 20)],
    ["overwritten", () => writeFileSync(cached("days."), Buffer.alloc(statSync(cached("days.")).size))],
  ])("is rebuilt silently when %s", async (_how, damage) => {
    damage();
    expect(await select(runs, DAYS)).toEqual([["a", 1]]);
  });

  it("can be built by several at once", async () => {
    rmSync(cache, { recursive: true });
    const results = await Promise.all(Array.from({ length: 4 }, () => select(runs, DAYS)));
    expect(results).toEqual(Array(4).fill([["a", 1]]));
    expect(readdirSync(cache)).toHaveLength(1);
  });

  it("goes elsewhere when the run's folder cannot take it", async () => {
    // A file in its place stops root too, which permissions would not.
    rmSync(cache, { recursive: true });
    writeFileSync(cache, "");
    expect(await select(runs, DAYS)).toEqual([["a", 1]]);
  });

  it("shows the new id of a renamed run, also with its old cache", async () => {
    cpSync(join(runs, "a"), join(runs, "copy"), { recursive: true, preserveTimestamps: true });
    renameSync(join(runs, "a"), join(tempFolder(), "moved"));
    expect(await select(runs, DAYS)).toEqual([["copy", 1]]);
  });

  it.each(['it\'s "here"', "r[1]", "r*", "r?", "day=5", "run_id=x", "{a,b} é", "back\\slash[1]"])(
    "takes a folder called %s as it is",
    async (name) => {
      const parent = tempFolder();
      writeRun(join(parent, name), "a", [day(1)]);
      await select(join(parent, name), DAYS);
      cpSync(join(parent, name), join(parent, "r1"), { recursive: true });
      expect(await select(join(parent, name), DAYS)).toEqual([["a", 1]]);
    },
  );
});

describe("a damaged journal", () => {
  it("is left out whole and reported, and hides no other run", async () => {
    writeRun(runs, "garbled", [day(1)]);
    appendFileSync(join(runs, "garbled", "journal.jsonl"), "nonsense\n");
    writeRun(runs, "gutted", [turn(1, 1)]);
    writeRun(runs, "nested", []);
    const tooDeep = "[".repeat(50_000) + "]".repeat(50_000);
    appendFileSync(
      join(runs, "nested", "journal.jsonl"),
      `{"type":"event","seat":"shop","time":0,"kind":"odd","data":{"list":${tooDeep}}}\n`,
    );
    mkdirSync(join(runs, "unzipped"));
    writeFileSync(join(runs, "unzipped", "journal.jsonl.gz"), "not gzip");

    const warnings: string[] = [];
    const { rows } = await query(DAYS, { runs, warn: (message) => warnings.push(message) });
    expect(rows).toEqual([{ run_id: "a", day: 1 }]);
    expect(warnings).toEqual([
      expect.stringMatching(/"garbled".*Line 3 .* not JSON/),
      expect.stringMatching(/"gutted".*Line 2 /),
      expect.stringMatching(/"nested".*nested over 500 deep/),
      expect.stringMatching(/"unzipped".*Cannot read/),
    ]);
  });
});
