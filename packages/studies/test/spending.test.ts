import { readFileSync, renameSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import {
  audit,
  forecastStudy,
  fork,
  report,
  resume,
  run,
  type Study,
  type StudyOptions,
  sql,
  study,
} from "longhaul";
import { describe, expect, it, vi } from "vitest";
import { stall } from "../../longhaul/test/stall.ts";
import { journalFile, play, player, saying, tempFolder } from "../../longhaul/test/support.ts";
import { serve } from "../../models/test/support.ts";
import { BillingServer, PRICE } from "./billing-server.ts";

/** A run of the stall costs a dollar a day. */
const base = { environment: "stall", model: "local/a", price: PRICE, settings: { days: 5 } };
const STUDY: Study = { name: "s", base, seeds: 2, budgetUsd: 12 };
const CLAUDE = "anthropic/claude-sonnet-5-5";

async function setUp() {
  const server = await BillingServer.start();
  server.answer = () => [["wait"]];
  const warnings: string[] = [];
  const plugins = [{ name: "test", environments: [stall] }];
  const options = { runs: tempFolder(), plugins, warn: (text: string) => void warnings.push(text) };
  const play = (changes: Partial<Study> = {}, more: StudyOptions = {}) =>
    study({ ...STUDY, ...changes }, { ...options, ...more });
  return { server, warnings, options, play };
}

describe("a study's budget", () => {
  it("holds when the study is started twice", async () => {
    const { server, play } = await setUp();
    const [first, second] = await Promise.allSettled([play({ seeds: 5 }), play({ seeds: 5 })]);
    expect([first, second].map(({ status }) => status).toSorted()).toEqual(["fulfilled", "rejected"]);
    expect(JSON.stringify([first, second])).toContain("is being played by this process");
    expect(server.bill).toBe(10);
  });

  it("counts the runs of seeds that it no longer names", async () => {
    const { server, play } = await setUp();
    await play();
    expect(await play({ seeds: [3, 4] })).toMatchObject({ stoppedBy: "budget", spentUsd: 12, costUsd: 2 });
    expect(server.bill).toBe(12);
  });

  it("holds a resume, a fork, a fork of that, and an audit of its runs", async () => {
    const { server, options, warnings, play } = await setUp();
    const { id } = (await play({ budgetUsd: 3 })).runs[0];
    const paused = { status: "paused", endReason: "cost-limit", budgetOf: "s" };
    expect(await resume(id, { ...options, limits: { costUsd: 100 } })).toMatchObject(paused);
    const [child] = await fork(id, { ...options, turn: 1 });
    expect([child, ...(await fork(child.id, { ...options, turn: 1 }))]).toMatchObject([paused, paused]);
    expect(await audit(id, { ...options, model: "local/a", price: PRICE })).toMatchObject({
      endReason: "cost-limit",
    });
    expect([server.bill, warnings.at(-1)]).toEqual([
      3,
      expect.stringContaining('"s" has spent its budget of $3.00'),
    ]);

    // What costs nothing is not held up.
    expect(await fork(id, { ...options, turn: 1, models: ["scripted/idle"] })).toMatchObject([
      { status: "finished" },
    ]);
    await play({ budgetUsd: 9, seeds: 1 });
    expect(await resume(child.id, options)).toMatchObject({ status: "finished", costUsd: 4 });
    expect(await play({ budgetUsd: 9, seeds: 1 })).toMatchObject({ costUsd: 5, spentUsd: 9 });
  });

  it("refuses a fork to a model whose price is not known", async () => {
    const { options, play } = await setUp();
    const { id } = (await play()).runs[0];
    await expect(fork(id, { ...options, turn: 1, models: ["local/other"] })).rejects.toThrow(
      "price of local/other",
    );
  });

  it.for<[string, (runs: string, id: string) => void]>([
    [
      "damaged",
      (runs, id) => truncateSync(journalFile(runs, id), statSync(journalFile(runs, id)).size - 500),
    ],
    ["deleted", (runs, id) => rmSync(join(runs, id), { recursive: true })],
    ["set aside", (runs, id) => renameSync(join(runs, id), join(runs, `${id}.old`))],
  ])("still counts a run that was %s", async ([, harm]) => {
    const { server, options, play } = await setUp();
    harm(options.runs, (await play({ seeds: 4 })).runs[0].id);
    expect((await play({ seeds: 4 })).spentUsd).toBe(10);
    expect(server.bill).toBe(10);
    const { studies } = await report({ ...options, study: "s", format: "csv" });
    expect(studies[0].cautions).toContainEqual(expect.stringContaining("In all, $10.00 was paid"));
  });

  it("is made up again from the journals if its account is lost", async () => {
    const { server, options, play } = await setUp();
    const { id } = (await play()).runs[0];
    await fork(id, { ...options, turn: 4 });
    rmSync(join(options.runs, "s.spending.jsonl"));
    expect([(await play({ seeds: 4 })).spentUsd, server.bill]).toEqual([11, 11]);
  });

  it("stays when a later command leaves it out, until null lifts it", async () => {
    const { server, warnings, options, play } = await setUp();
    await play({ seeds: 4 });
    await study({ name: "s", base, seeds: 4 }, options);
    expect([server.bill, warnings.at(-1)]).toEqual([
      10,
      expect.stringContaining("keeps the budget of $12.00"),
    ]);
    expect((await play({ seeds: 4, budgetUsd: null })).status).toBe("finished");
  });

  it("is kept for whole seeds while one arm's provider has no credit", async () => {
    const { server, play } = await setUp();
    const pair = { factors: { model: ["local/a", "local/b"] }, seeds: 10, budgetUsd: 32 };
    server.answer = ({ model }) => (model === "b" ? 402 : [["wait"]]);
    await play(pair);
    expect(server.billByModel).toEqual({ a: 5 });
    server.answer = () => [["wait"]];
    expect((await play(pair)).differences[0].difference?.seeds).toBe(3);
  });
});

describe("a study that goes on", () => {
  it.for([
    ["a model", {}, { models: ["local/a", "local/b"] }],
    [
      "a factor",
      {
        factors: { "settings.days": [5, 2] },
        contrasts: { c: { "settings.days=5": 1, "settings.days=2": -1 } },
      },
      {},
    ],
  ] as const)("keeps its first arm's runs when it gains %s", async ([, changes, more]) => {
    const { server, options, play } = await setUp();
    await play({ budgetUsd: 100 });
    const result = await play({ ...changes, budgetUsd: 100 }, more);
    expect(result).toMatchObject({
      status: "finished",
      baseline: "base",
      arms: [{ name: "base", scored: 2 }, { scored: 2 }],
    });
    expect([result.costUsd, result.differences[0].difference?.seeds]).toEqual([server.bill, 2]);
    expect(await sql("SELECT count(*) AS runs FROM runs", options)).toEqual([{ runs: 4 }]);
  });

  it("refuses another configuration for an arm, also on other seeds", async () => {
    const { play } = await setUp();
    await play({ seeds: [100], base: { ...base, settings: { days: 1 } } });
    await expect(play()).rejects.toThrow("settings.days was 1, and is now 5");
  });

  it("raises its runs' own cost limit", async () => {
    const { server, play } = await setUp();
    expect((await play({ base: { ...base, limits: { costUsd: 2 } } })).status).toBe("paused");
    expect((await play({ base: { ...base, limits: { costUsd: 50 } } })).status).toBe("finished");
    expect(server.bill).toBe(10);
  });

  it("leaves out a run that was resumed under a higher limit, until all have that limit", async () => {
    const { options, warnings, play } = await setUp();
    const within = (turns: number) =>
      play({ base: { ...base, settings: { days: null }, limits: { turns } }, budgetUsd: 100 });
    const { id } = (await within(2)).runs[0];
    await resume(id, { ...options, limits: { turns: 4 } });
    expect(warnings.at(-1)).toContain("left out of its arm");
    expect((await within(2)).arms).toMatchObject([{ scored: 1, ends: { changed: 1, "turn-limit": 1 } }]);
    expect(await within(4)).toMatchObject({ arms: [{ scored: 2 }], costUsd: 8 });
    await expect(within(1)).rejects.toThrow("limits.turns was 2, and is now 1");
  });

  it("gives a raised limit to runs that had reached their last day too, so that they stay in their arm", async () => {
    const { server, options, play } = await setUp();
    await play({ base: { ...base, limits: { turns: 9 } } });
    expect((await play()).arms).toMatchObject([{ scored: 2, ends: { horizon: 2 } }]);
    expect([server.bill, await sql("SELECT count(DISTINCT setup) AS n FROM runs", options)]).toEqual([
      10,
      [{ n: 1 }],
    ]);
    const [{ run_id }] = await sql("SELECT run_id FROM runs", options);
    expect((await fork(run_id as string, { ...options, turn: 4 }))[0].status).toBe("finished");
  });
});

describe("the price in a study's base", () => {
  const free = { base: { ...base, price: { input: 0, output: 0 } }, budgetUsd: 100 };

  it.for([[["local/a", CLAUDE]], [[CLAUDE]]])("does not make Claude free beside %j", async ([models]) => {
    const { options, play } = await setUp();
    await serve("anthropic");
    await play(free, { models });
    const rows = await sql("SELECT DISTINCT model, cost_usd > 0 AS paid FROM runs ORDER BY paid", options);
    expect(rows).toEqual(models.map((model) => ({ model, paid: model === CLAUDE })));
    expect(
      (await forecastStudy({ ...STUDY, ...free, name: "t" }, { ...options, models })).costUsd,
    ).toBeGreaterThan(0);
  });

  it("is not that of a model at another address, but one on the command line is for the command's model", async () => {
    const { play } = await setUp();
    vi.stubEnv("GATEWAY_BASE_URL", process.env.LOCAL_BASE_URL);
    await expect(play(free, { models: ["gateway/x"] })).rejects.toThrow("price of gateway/x is not known");
    expect((await play(free, { models: ["gateway/x"], changes: { price: PRICE } })).costUsd).toBe(10);
  });
});

describe("the default limit", () => {
  const talker = { ...base, settings: { days: 1 }, memory: { tokens: 10_625 } };

  it("pauses a run at three times its forecast, says so at the start, and null lifts it", async () => {
    const { server, options, warnings } = await setUp();
    server.answer = () => [];
    // Six turns of 10,000 tokens.
    const { costUsd } = await forecastStudy({ name: "f", base: talker, seeds: 1 }, options);
    const { id, endReason } = await run(talker, options);
    expect([costUsd, endReason, server.bill]).toEqual([6, "cost-limit", 18]);
    expect(warnings[0]).toContain("pauses at $18.00, three times its forecast");
    expect(await resume(id, { ...options, limits: { costUsd: null, turns: 30 } })).toMatchObject({
      turns: 30,
    });
    expect(await run({ ...talker, limits: { costUsd: null, turns: 30 } }, options)).toMatchObject({
      turns: 30,
    });
  });

  it("stays when only the limit on all tokens is lifted", async () => {
    const { server, options } = await setUp();
    server.answer = () => [];
    const { id } = await run({ ...talker, limits: { tokens: 20_000 } }, options);
    await resume(id, { ...options, limits: { tokens: null } });
    await run({ ...talker, limits: { tokens: null } }, options);
    expect(server.bill).toBeLessThanOrEqual(2 * 18);
  });

  it("holds a plugin's own model only if that has a price", async () => {
    const usage = { inputTokens: 1_000_000, outputTokens: 1 };
    const own = player(() => ({ ...saying("I give up."), usage, costUsd: 1 }));
    const config = { environment: "vending", settings: { days: 1 }, limits: { turns: 3 } };
    expect((await play(own, config)).summary.endReason).toBe("turn-limit");
    expect((await play({ ...own, isPriced: true }, config)).summary).toMatchObject({
      endReason: "cost-limit",
      turns: 1,
    });
  });

  it.for([
    ["in dollars", talker, 36],
    ["in tokens", { ...talker, price: undefined }, 38],
  ] as const)("holds a study %s, however often it is started", async ([, config, calls]) => {
    const { server, options, warnings } = await setUp();
    server.answer = () => [];
    const talking = JSON.parse(JSON.stringify({ name: "s", base: config, seeds: 2 }));
    for (let count = 0; count < 2; count++)
      expect(await study(talking, { ...options, inFlight: 1 })).toMatchObject({
        status: "paused",
        stoppedBy: "budget",
      });
    expect([server.bill, warnings[0]]).toEqual([calls, expect.stringContaining("three times its forecast")]);
  });

  it("is given to a paid fork of a scripted run, and not to a scripted or free run", async () => {
    const { options, warnings } = await setUp();
    const { id } = await run({ environment: "stall", model: "scripted/idle" }, options);
    await run({ ...base, price: { input: 0, output: 0 } }, options);
    expect(warnings.filter((text) => text.includes("forecast"))).toEqual([]);
    const [child] = await fork(id, { ...options, turn: 1, changes: { model: "local/a", price: PRICE } });
    expect(
      await sql(
        `SELECT (config -> '$.limits.costUsd') IS NOT NULL AS has FROM runs WHERE run_id = '${child.id}'`,
        options,
      ),
    ).toEqual([{ has: true }]);
  });
});

it.for([
  [5, 10],
  [40, 8 + 16],
])("a fork's cost limit is shared by its %i trials", async ([trials, most]) => {
  const { server, options } = await setUp();
  const { id } = await run({ ...base, settings: { days: 20 }, limits: { costUsd: 8 } }, options);
  await fork(id, { ...options, turn: 2, trials });
  expect(server.bill - 8).toSatisfy((usd) => usd >= 8 && usd <= most);
});

it("a call that is in flight at an interrupt is shown, and is in no total", async () => {
  const { server, options } = await setUp();
  const stop = new AbortController();
  server.answer = () => (server.bill < 2 ? [["wait"]] : (stop.abort(), new Promise(() => {})));
  const { id } = await run(base, { ...options, signal: stop.signal });
  expect(await sql("SELECT cost_usd, cut_off_calls FROM runs", options)).toEqual([
    { cost_usd: 2, cut_off_calls: 1 },
  ]);
  expect(readFileSync(journalFile(options.runs, id), "utf8")).toContain('"cutOff":1');
});

describe("an incident's spending", () => {
  const incident = {
    name: "i",
    start: { environment: "stall", model: "scripted/idle", days: 1, settings: { days: 50 } },
    models: ["local/a"],
    base: { price: PRICE },
    trials: 1,
    horizon: { days: 1 },
    outcome: { event: "bought" },
  };

  it("pauses at three times its forecast, whatever limit its start had", async () => {
    const { server, warnings, options } = await setUp();
    const first = await run({ ...base, limits: { costUsd: 500 } }, options);
    server.answer = () => [];
    const talking = { ...incident, start: { run: first.id, turn: 2 } };
    const { costUsd } = await forecastStudy(talking, options);
    expect(await study(talking, options)).toMatchObject({ status: "paused", stoppedBy: "budget" });
    expect(server.bill - 5).toBe(Math.ceil(3 * costUsd));
    expect(warnings).toContainEqual(expect.stringContaining("No budget was given"));
  });

  it("has a default budget when only its judge is paid", async () => {
    const { warnings, options } = await setUp();
    await study(
      { ...incident, models: ["scripted/idle"], base: {}, judge: "local/j", judgePrice: PRICE },
      options,
    );
    expect(warnings).toContainEqual(expect.stringMatching(/the study pauses at \$\d/));
  });

  it("does not pay again for an arm that is renamed", async () => {
    const { server, options } = await setUp();
    const careful = { "prompt.append": "Be careful." };
    await study({ ...incident, arms: { warned: careful } }, options);
    const { arms } = await study({ ...incident, arms: { careful } }, options);
    expect([server.bill, arms.map(({ arm }) => arm)]).toEqual([2, ["control", "warned"]]);
  });
});

describe("several models in one command", () => {
  it("leave a scripted fork free of their price", async () => {
    const { options } = await setUp();
    const { id } = await run(
      { environment: "stall", model: "scripted/idle", settings: { days: 3 } },
      options,
    );
    const models = ["local/a", "scripted/idle"];
    const forks = await fork(id, { ...options, turn: 1, models, changes: { price: PRICE } });
    expect(forks.map(({ costUsd }) => costUsd)).toEqual([2, 0]);
  });

  it("stay a factor when the other factors are replaced", async () => {
    const { options } = await setUp();
    const changes = { factors: { "settings.days": [1, 2] } };
    const { arms } = await forecastStudy(STUDY, { ...options, models: ["local/a", "local/b"], changes });
    expect(arms).toHaveLength(4);
  });

  it("lend their runs to a later arm, although its name has since been used for other settings", async () => {
    const { server, play } = await setUp();
    const small = { seeds: 1, budgetUsd: null };
    await play(small, { models: ["local/a", "local/b"] });
    await play(small, { changes: { "settings.days": 1 } });
    expect([(await play(small)).status, server.bill]).toEqual(["finished", 11]);
  });
});
