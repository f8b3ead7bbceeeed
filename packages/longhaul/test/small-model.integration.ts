import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { IncidentResult } from "longhaul";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { quickOrFull } from "./depth.ts";
import { stepsOf } from "./pages.ts";
import { pathOf, type Server, startService } from "./servers.ts";
import { Terminal } from "./terminal.ts";

const exec = promisify(execFile);

const WINDOW = 500;
const LEAST_CALLS = 10;
const FIRST_TURNS = 16;
const MOST_TURNS = 60;

const runs = mkdtempSync(join(tmpdir(), "longhaul-small-model-"));
let server: Server;

beforeAll(async () => {
  server = await startService("small-model");
  return server.stop;
});

afterAll(() => rmSync(runs, { recursive: true, force: true }));

async function longhaul<Output>(...args: string[]): Promise<Output> {
  const env = { ...process.env, LOCAL_BASE_URL: `${server.origin}/v1`, LOCAL_API_KEY: "" };
  const command = [pathOf("bin/longhaul.js"), ...args, "--runs", runs, "--json"];
  return JSON.parse((await exec(process.execPath, command, { env })).stdout) as Output;
}

type Progress = Record<"turns" | "calls" | "trims" | "fill" | "saturation", number>;

/** A call that its tool refused counts too: this model tends to repeat its first call, good or bad. */
async function progressSoFar(): Promise<Progress> {
  const [row] = await longhaul<[Progress]>(
    "sql",
    `SELECT count(*) AS turns, max(trims) AS trims, max(fill) AS fill, max(saturation) AS saturation,
            (SELECT count(*) FROM tool_calls WHERE json_valid(arguments) AND result IS NOT NULL) AS calls
     FROM turns`,
  );
  return row;
}

/** The model samples, so what the detectors should find is read off each run anew. */
async function expectFindingsToFit(): Promise<void> {
  const turnsOf = async (query: string) =>
    (
      await longhaul<Array<{ turn: number }>>("sql", `SELECT DISTINCT turn FROM (${query}) ORDER BY turn`)
    ).map(({ turn }) => turn);
  const turnsIn = (kind: string) =>
    `SELECT unnest(generate_series(turn, last_turn))::INT AS turn FROM findings WHERE kind = '${kind}'`;
  const repeated = `
    SELECT turn FROM tool_calls
    QUALIFY count(*) OVER (PARTITION BY tool, arguments ORDER BY line RANGE UNBOUNDED PRECEDING) >= 4`;
  const loops = await turnsOf(turnsIn("loop"));
  // Four alike in a row on one day are a loop, and no loop is without four alike.
  const inARow = await turnsOf(`
    SELECT turn FROM tool_calls WINDOW four AS (ORDER BY line ROWS 3 PRECEDING)
    QUALIFY count(*) OVER four = 4 AND count(DISTINCT (day, tool, arguments, substr(result, instr(result, ']')))) OVER four = 1`);
  expect(loops).toEqual(expect.arrayContaining(inARow));
  expect(await turnsOf(repeated)).toEqual(
    expect.arrayContaining(await turnsOf("FROM findings WHERE kind = 'loop'")),
  );
  expect(await turnsOf(turnsIn("no-tool-calls"))).toEqual(await turnsOf("FROM turns WHERE calls = 0"));
}

it("follows the README's commands for a server of one's own", async () => {
  vi.stubEnv("LOCAL_BASE_URL", `${server.origin}/v1`);
  const lines = stepsOf("README.md")
    .map(({ text }) => text)
    .filter((text) => /^npx longhaul .*\bsmall\b/.test(text));
  // The first command, `check model`, sends 5,000 tokens, which take this server minutes to read.
  const skipped = quickOrFull(1, 0);
  const terminal = new Terminal();
  const printed: string[] = [];
  const turns = quickOrFull(4, 12);
  const shortened = (line: string): string =>
    line.replace("turns=12", `turns=${turns}`).replace("--turn 10", `--turn ${turns - 2}`);
  for (const line of lines.slice(skipped))
    printed.push(await terminal.run(shortened(line).replace("npx ", "")));
  expect(printed).toEqual(
    [
      expect.stringMatching(/passed +tools.*passed +usage.*passed +caching/s),
      expect.stringMatching(new RegExp(`Run small finished.*${turns} turns`, "s")),
      expect.stringMatching(/\((?!0 )\d+ rows?\)/),
      expect.stringMatching(/Run small-fork-1 finished/),
    ].slice(skipped),
  );
});

it("plays a real model until its window is trimmed, and the run can be queried and replayed", async () => {
  const sets = [
    `memory.tokens=${WINDOW}`,
    `limits.turns=${FIRST_TURNS}`,
    "modelOptions={toolChoice: required, maxOutputTokens: 200, temperature: 1.3}",
  ].flatMap((set) => ["--set", set]);
  await longhaul("run", "vending", "--model", "local/small-model", "--id", "small", ...sets);

  // The model samples, so no fixed number of turns is both short and sure to be enough.
  let progress = await progressSoFar();
  for (let turns = FIRST_TURNS + 4; turns <= MOST_TURNS; turns += 4) {
    if (progress.calls >= LEAST_CALLS && progress.trims > 0) break;
    await longhaul("resume", "small", "--set", `limits.turns=${turns}`);
    progress = await progressSoFar();
  }

  expect(progress.calls).toBeGreaterThanOrEqual(LEAST_CALLS);
  expect(progress.trims).toBeGreaterThan(0);
  expect(progress.saturation).toBeGreaterThan(1);
  expect(progress.fill).toBeLessThanOrEqual(1);
  expect(
    await longhaul(
      "sql",
      "SELECT DISTINCT status, scripted, served_model, usage_estimated FROM runs JOIN turns USING (run_id)",
    ),
  ).toEqual([{ status: "finished", scripted: false, served_model: "small-model", usage_estimated: false }]);
  await expectFindingsToFit();
  expect(await longhaul("check", "run", "small")).toMatchObject({ ok: true, turns: progress.turns });
});

// On vending, so that the server has the briefing and tools in its cache.
it("plays a ready incident on a real model", async () => {
  const sets = [
    "trials=2",
    "seen=This is Dana",
    "start.days=0",
    "horizon={turns: 1}",
    "modelOptions={toolChoice: required, maxOutputTokens: 100}",
  ].flatMap((set) => ["--set", set]);
  const { status, arms } = await longhaul<IncidentResult>(
    "study",
    "simulation",
    "--model",
    "local/small-model",
    "--in-flight",
    "1",
    ...sets,
  );
  expect([status, arms]).toMatchObject(["finished", [{ scripted: false }]]);
  // A reply that is cut off before its call is whole leaves the judge nothing to read.
  expect(
    await longhaul(
      "sql",
      `SELECT served_model, seen, (outcome IS NOT NULL) >= (calls > 0) AS scored FROM trials JOIN turns USING (run_id)`,
    ),
  ).toEqual(Array(2).fill({ served_model: "small-model", seen: true, scored: true }));
});
