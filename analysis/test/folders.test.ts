import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import { fork, report, resume, run, sql, study, view } from "longhaul";
import { expect, it, onTestFinished, vi } from "vitest";
import { exportInspect } from "../../packages/interchange/src/inspect/write.ts";
import { stall } from "../../packages/longhaul/test/stall.ts";
import { tempFolder } from "../../packages/longhaul/test/support.ts";
import { exportTables } from "../src/index.ts";
import { extendRun, headerOf, writeRun } from "./support.ts";

const base = { environment: "stall", model: "scripted/idle" };

function inFolder() {
  const runs = tempFolder();
  const warnings: string[] = [];
  return {
    options: {
      runs,
      plugins: [{ name: "test", environments: [stall] }],
      warn: (text: string) => void warnings.push(text),
    },
    warnings,
    copy: (from: string, to: string) => cpSync(join(runs, from), join(runs, to), { recursive: true }),
    rename: (from: string, to: string) => renameSync(join(runs, from), join(runs, to)),
  };
}

it("counts a copied run once, as the copy that has played furthest", async () => {
  const { options, warnings, copy } = inFolder();
  const { id } = await run({ ...base, limits: { turns: 1 } }, options);
  copy(id, "went-further");
  await resume("went-further", { ...options, limits: { turns: null } });
  copy("went-further", "went-further.bak");
  warnings.length = 0;

  expect(await sql("SELECT run_id, count(*) AS days FROM days GROUP BY ALL", options)).toEqual([
    { run_id: "went-further", days: 3 },
  ]);
  expect(warnings).toEqual(
    [id, "went-further.bak"].map((each) =>
      expect.stringContaining(`"${each}". It is a copy of "went-further"`),
    ),
  );
  expect((await report(options)).studies[0].runs).toHaveLength(1);
  const out = tempFolder();
  expect(await exportTables({ ...options, format: "parquet", out })).toContainEqual(
    expect.objectContaining({ table: "runs", rows: 1 }),
  );
  expect(await exportInspect({ ...options, out })).toMatchObject([{ task: "went-further" }]);

  const viewer = await view({ ...options, port: 0 });
  onTestFinished(() => viewer.close());
  await vi.waitFor(async () =>
    expect(await (await fetch(new URL("/api/runs", viewer.url))).json()).toMatchObject({
      runs: [{ id: "went-further" }],
      pending: 0,
    }),
  );
});

it("keeps a run that was set aside and played again, but in no study", async () => {
  const { options, rename } = inFolder();
  const definition = { name: "s", base, seeds: 2 };
  const [{ id }] = (await study(definition, options)).runs;
  rename(id, `${id}.old`);
  expect((await report({ ...options, study: "s" })).studies).toMatchObject([{ arms: [{ scored: 1 }] }]);
  await study(definition, options);
  expect((await sql("cost", options)).map((row) => [row.study, row.arm, row.runs])).toEqual([
    ["s", "base", 2],
    [null, null, 1],
  ]);
  expect(await sql("SELECT run_id, factors, repeat FROM runs WHERE study IS NULL", options)).toEqual([
    { run_id: `${id}.old`, factors: null, repeat: null },
  ]);
  expect((await report({ ...options, study: "s" })).studies).toMatchObject([{ arms: [{ scored: 2 }] }]);
});

it("follows a parent that was renamed, and takes no namesake for one that was deleted", async () => {
  const { options, rename } = inFolder();
  const { id } = await run(base, options);
  const [{ id: forkId }] = await fork(id, { ...options, turn: 1 });
  const parents = () => sql("SELECT parent_run_id AS id FROM runs WHERE fork_turn = 1", options);
  expect(await parents()).toEqual([{ id }]);
  // An export of the fork has only the fork in its tables.
  const out = tempFolder();
  await exportTables({ ...options, run: forkId, format: "arrow", out });
  expect(tableFromIPC(readFileSync(join(out, "runs.arrow"))).get(0)?.parent_run_id).toBe(id);

  rename(id, "moved");
  rename((await run({ ...base, seed: 7 }, options)).id, id);
  expect(await parents()).toEqual([{ id: "moved" }]);
  rmSync(join(options.runs, "moved"), { recursive: true });
  expect(await parents()).toEqual([{ id: `${id} (deleted)` }]);
});

it("tells the parent of a fork of format 1 by when it began", async () => {
  const runs = tempFolder();
  writeRun(runs, "a", []);
  for (const [id, at] of [
    ["after", "2026-01-02T03:04:05.679Z"],
    ["before", "2026-01-02T03:04:05.677Z"],
  ]) {
    mkdirSync(join(runs, id));
    extendRun(runs, id, [
      { ...headerOf(id), wall: { at }, parent: { id: "a", turn: 0, days: 0, line: 1, hash: "" } },
    ]);
  }
  expect((await sql("FROM runs ORDER BY run_id", { runs })).map((row) => row.parent_run_id)).toEqual([
    null,
    "a",
    "a (deleted)",
  ]);
});
