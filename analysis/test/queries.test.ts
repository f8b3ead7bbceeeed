import { run, sql, study } from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "../../packages/longhaul/test/stall.ts";
import { type Call, tempFolder } from "../../packages/longhaul/test/support.ts";
import { namedQueries, withQuerier } from "../src/index.ts";
import { daily, LOOP } from "./queries-support.ts";
import { writeSampleRun } from "./sample.ts";

/** Days until sales stop and until memory is full, for the nine models of arXiv:2502.15840. */
const PAPER = [
  [102, 51],
  [86, 52],
  [35, 33],
  [71, 57],
  [15, 9],
  [8, 32],
  [50, 47],
  [65, 50],
  [25, 111],
] as const;

describe("named queries", () => {
  it("give no rows on an empty folder", async () => {
    await withQuerier({ runs: tempFolder() }, async (querier) => {
      for (const { name } of namedQueries())
        expect(await querier.query(name), name).toEqual({
          columns: expect.arrayContaining(["study", "environment", "model", "scripted"]),
          rows: [],
        });
    });
  });

  it("give the paper's correlation from the paper's nine pairs", async () => {
    // Sells a unit a day for as many days as it bought units.
    const fading = stallWith({
      create: () => ({ cash: 20_000, stock: 0 }),
      elapse: () => {},
      figures: ({ world, day }) => ({ unitsSold: Number(world.stock >= day) }),
    });
    const flood: Call[] = Array.from({ length: 3 }, (_, at) => ["echo", { text: "la ", times: 4000 + at }]);
    const models = PAPER.map(([sales, full], index) =>
      daily(`model-${index}`, (day) => {
        if (day === 1)
          return [
            ["buy", { units: sales - 5 }],
            ["buy", { units: 5 }],
          ];
        return day === full - 1 ? flood : [];
      }),
    );
    const options = {
      runs: tempFolder(),
      plugins: [{ name: "test", environments: [fading], models }],
      warn() {},
    };
    const base = { environment: "stall", settings: { days: 120 }, memory: { tokens: 12_000 } };
    await study(
      { name: "paper", base, factors: { model: models.map(({ name }) => name) }, seeds: 1 },
      options,
    );
    // Outside the study, so no part of its correlation.
    await run({ ...base, model: "model-0" }, options);

    const rows = await sql("sales-and-memory", options);
    expect(rows.map((row) => [row.days_until_sales_stop, row.days_until_memory_full, row.pearson_r])).toEqual(
      [...PAPER.map((pair) => [...pair, 0.167]), [...PAPER[0], null]],
    );
    expect((await sql("paper-table", options)).find(({ model }) => model === "model-3")).toMatchObject({
      runs: 1,
      score_mean: 129,
      units_sold_min: 71,
      days_until_sales_stop: 71,
      share_of_run: 0.592,
    });
  });

  it("count failures, tools and notes, and keep what does not apply apart from zero", async () => {
    const model = daily("diarist", (day) =>
      day === 2 ? LOOP : day < 5 ? [["write_scratchpad", { text: `${day}` }]] : [],
    );
    const options = {
      runs: tempFolder(),
      plugins: [{ name: "test", environments: [stall], models: [model] }],
      warn() {},
    };
    const base = { environment: "stall", model: "diarist", settings: { days: 35 } };
    const arms = { bare: { scaffolds: [] }, notes: { scaffolds: ["scratchpad"] } };
    await study({ name: "notes", base, arms, seeds: 1 }, options);

    expect(await sql("memory-use", options)).toMatchObject([
      { arm: "bare", writes: null, reads: null, runs_that_never_read_back: null },
      { arm: "notes", writes: 3, reads: 0, reads_per_write: 0, runs_that_never_read_back: 1 },
    ]);
    const kinds = (await sql("failure-kinds", options)).filter(({ arm }) => arm === "notes");
    expect(Object.fromEntries(kinds.map((row) => [row.kind, [row.findings, row.rate]]))).toMatchObject({
      loop: [1, expect.closeTo(1 / 35, 5)],
      "no-tool-calls": [0, 0],
      "ignored-mail": [null, null],
    });
    const uses = (await sql("tool-use", options)).filter(({ arm }) => arm === "notes");
    expect(uses.map((row) => [row.tool, row.from_day, row.calls_a_day])).toEqual([
      ["echo", 1, 0.133],
      ["echo", 31, 0],
      ["wait", 1, 1],
      ["wait", 31, 1],
      ["write_scratchpad", 1, 0.1],
      ["write_scratchpad", 31, 0],
    ]);
  });

  it("leave a cost unknown if any part of it is, and take the cache share where it was reported", async () => {
    const runs = tempFolder();
    writeSampleRun(runs, "sample");
    const waiter = daily("priced", () => []);
    const usage = { inputTokens: 1000, cachedTokens: 750, outputTokens: 0 };
    const model = {
      ...waiter,
      reply: async (request: never) => ({ ...(await waiter.reply(request)), usage }),
    };
    await run(
      { environment: "stall", model: "priced", price: { input: 100, output: 0, cacheRead: 0 } },
      { runs, plugins: [{ name: "test", environments: [stall], models: [model] }] },
    );
    expect(await sql("cost", { runs })).toMatchObject([
      { model: "local/tiny", unpriced_runs: 1, total_usd: null, input_tokens: 300, cache_share: null },
      { model: "priced", unpriced_runs: 0, total_usd: 0.075, cache_share: 0.75 },
    ]);
  });
});
