import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { plural } from "@longhaul/core";
import { vendingPlugin } from "@longhaul/vending";
import { sql } from "longhaul";
import { startMockProvider } from "longhaul/testkit";
import type { Figure } from "../../../scripts/bench/figure.ts";
import { playStudy } from "./support.ts";

const RUNS = 200;
const WINDOW = 30_000;
/** The scripted player fills this window in about 75 turns. */
const TURNS = 120;

/** Each run's window is full from its first trim. It counts if that came before any run's last request. */
const FULL_TOGETHER = `
  WITH spans AS (
    SELECT min(requested_at) FILTER (trims > 0) AS filled, max(requested_at) AS ended, max(context_tokens) AS tokens
    FROM turns GROUP BY run_id)
  SELECT count(*) AS runs, min(tokens) AS tokens FROM spans WHERE filled < (SELECT min(ended) FROM spans)`;

export default async function (folder: string): Promise<Figure[]> {
  return [...(await crowd(join(folder, "one"), 1)), ...(await crowd(join(folder, "two"), 2))];
}

/** The mock is in this process, with the scripted player behind it, and the study is in others. */
async function crowd(folder: string, jobs: number): Promise<Figure[]> {
  mkdirSync(folder);
  const model = vendingPlugin.environments[0].operators[0];
  const mock = await startMockProvider("anthropic", { model, latencyMs: 1000 });
  const base = {
    environment: "vending",
    model: `anthropic/${mock.model}`,
    settings: { tokenPrice: 0 },
    memory: { tokens: WINDOW },
    limits: { turns: TURNS },
  };
  await playStudy(
    folder,
    { name: "crowd", base, seeds: RUNS },
    ["--jobs", `${jobs}`, "--in-flight", `${RUNS}`],
    {
      ...mock.env,
      NODE_OPTIONS: `--import ${new URL("peak-memory.js", import.meta.url).href}`,
    },
  ).finally(mock.close);

  const peaks = readFileSync(join(folder, "peaks"), "utf8")
    .trim()
    .split("\n")
    .map((kib) => (Number(kib) * 1024) / 1e6);
  assert.equal(peaks.length, jobs === 1 ? 1 : 1 + jobs, "Each process must report a peak.");
  const [full] = await sql(FULL_TOGETHER, { runs: join(folder, "runs") });
  return [
    {
      // The processes may peak at different times, so the sum is an upper bound.
      name: `Peak memory, ${RUNS} runs at once on ${plural(jobs, "job")}`,
      measured: peaks.reduce((total, peak) => total + peak),
      unit: "MB",
      reference: `by process: ${peaks.map(Math.round).join(" + ")}`,
      target: { under: 2000 },
    },
    {
      name: "  requests at the mock at once",
      measured: mock.peakConcurrency,
      reference: `${mock.requests.length} in all`,
      target: { atLeast: RUNS },
    },
    {
      name: "  runs in flight together after filling their windows",
      measured: Number(full.runs),
      reference: `each reached ${Number(full.tokens)} of ${WINDOW} tokens`,
      target: { atLeast: RUNS },
    },
  ];
}
