import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { sum, type Usage } from "@longhaul/core";
import { resume, run } from "longhaul";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";
import { PROTOCOLS } from "../src/protocols/index.ts";
import { chatStream, serveRaw } from "./raw-server.ts";
import { playOn, STRICTEST, serve } from "./support.ts";

/** Past every provider's least cached size. */
const prompt = { append: "A rule. ".repeat(2500) };

describe.for(STRICTEST)("the usage of $model", (profile) => {
  it("has cache reads inside input and reasoning inside output, and each is priced once", async () => {
    const mock = await serve(profile.protocol);
    const played = await playOn(profile, {
      prompt,
      price: { input: 10, output: 100, cacheRead: 1, cacheWrite: 20 },
    });
    const {
      inputTokens,
      outputTokens,
      cachedTokens = 0,
      cacheWriteTokens = 0,
    } = mock.requests[2].usage as Usage;
    const { usage, costUsd, usageEstimated } = played.records("reply")[2];
    expect(cachedTokens).toBeGreaterThan(0.9 * inputTokens);
    expect(usage).toMatchObject({ inputTokens, outputTokens, cachedTokens });
    expect(usage.cacheWriteTokens ?? 0).toBe(cacheWriteTokens);
    expect(usageEstimated).toBeUndefined();
    const fresh = inputTokens - cachedTokens - cacheWriteTokens;
    expect(costUsd).toBeCloseTo(
      (10 * fresh + cachedTokens + 20 * cacheWriteTokens + 100 * outputTokens) / 1e6,
      9,
    );
  });
});

it.for(STRICTEST.slice(0, 3))("the table prices $model, and its cache reads lower", async (profile) => {
  await serve(profile.protocol);
  const [first, , third] = (await playOn(profile, { prompt })).records("reply");
  expect(third.costUsd).toBeGreaterThan(0);
  expect(third.costUsd).toBeLessThan(Number(first.costUsd) / 2);
});

it.for([false, true])(
  "OpenRouter's own bill comes before the table (with the user's own key: %s)",
  async (byok) => {
    const mock = await serve("openrouter", { byok });
    expect((await playOn(mock)).summary.costUsd).toBeCloseTo(
      sum(mock.requests, ({ costUsd = 0 }) => costUsd),
      9,
    );
  },
);

it("the cost of an unlisted model is null", async () => {
  expect((await playOn(await serve("compatible"))).summary.costUsd).toBeNull();
});

const LOCAL = { model: "local/any" };
const aDollarEach = { input: 1000, output: 0 };
const usage = { prompt_tokens: 1000, completion_tokens: 5 };

describe("a cost limit", () => {
  it("counts replies that could not be parsed, pauses, and can be raised", async () => {
    await serveRaw("LOCAL", () => chatStream('{"units":', usage));
    const played = await playOn(LOCAL, { price: aDollarEach, limits: { costUsd: 2.5 } });
    expect(played.summary).toMatchObject({ status: "paused", endReason: "cost-limit", turns: 3, costUsd: 3 });
    expect(await resume(played.id, { ...played.options, limits: { costUsd: 4 } })).toMatchObject({
      turns: 4,
      costUsd: 4,
    });
  });

  it("is refused before anything is written when the price is unknown", async () => {
    const mock = await serve("anthropic");
    const runs = tempFolder();
    const started = run(
      { environment: "vending", model: "anthropic/unheard-of", limits: { costUsd: 5 } },
      { runs },
    );
    await expect(started).rejects.toMatchObject({
      _tag: "BadInput",
      message: expect.stringContaining('"price"'),
    });
    expect([readdirSync(runs), mock.requests]).toEqual([[], []]);
  });

  it("pauses with the reason when a reply comes without its bill", async () => {
    await serveRaw("OPENROUTER", () => chatStream('{"units":1}', usage));
    const played = await playOn({ model: "openrouter/unheard/of" }, { limits: { costUsd: 5, turns: 3 } });
    expect(played.summary).toMatchObject({
      status: "paused",
      turns: 1,
      endReason: expect.stringContaining("not known"),
    });
    expect(await resume(played.id, { ...played.options, limits: { costUsd: null } })).toMatchObject({
      turns: 3,
    });
  });
});

it.for([
  [
    "beside the output, as xAI does",
    { completion_tokens_details: { reasoning_tokens: 8990 }, total_tokens: 11_000 },
  ],
  ["only in the total, as Gemini does over Chat", { total_tokens: 11_000 }],
  ["beside the output, with no total", { completion_tokens_details: { reasoning_tokens: 8990 } }],
] as const)("reasoning is paid for when it is counted %s", async ([, counts]) => {
  await serveRaw("LOCAL", () => chatStream("{}", { prompt_tokens: 2000, completion_tokens: 10, ...counts }));
  const played = await playOn(LOCAL, { price: { input: 1, output: 10 }, limits: { costUsd: 0.05 } });
  expect(played.summary).toMatchObject({ endReason: "cost-limit", turns: 1, costUsd: 0.092 });
  expect(played.records("reply")[0].usage).toMatchObject({ outputTokens: 9000, reasoningTokens: 8990 });
});

it.for(["grok-4", "gemini-3.1-pro-preview", "deepseek-v4", "kimi-k2.5", "claude-sonnet-5-5"])(
  "the counts of %s over Chat are read as its server means them",
  async (id) => {
    const mock = await serve("compatible");
    const played = await playOn({ model: `local/${id}` }, { prompt });
    const { inputTokens, outputTokens, cachedTokens } = mock.requests[2].usage as Usage;
    expect(cachedTokens).toBeGreaterThan(0.9 * inputTokens);
    expect(played.records("reply")[2].usage).toMatchObject({ inputTokens, outputTokens, cachedTokens });
  },
);

describe("a paid reply is kept", () => {
  it.for([
    ["no counts", undefined],
    ["counts of zero", { prompt_tokens: 0, completion_tokens: 0 }],
    ["a negative count", { prompt_tokens: 1000, completion_tokens: -1 }],
    ["a fraction", { ...usage, prompt_tokens_details: { cached_tokens: 0.5 } }],
    ["more cached than sent", { ...usage, prompt_tokens_details: { cached_tokens: 2000 } }],
  ] as const)("and priced when it comes with %s", async ([, counts]) => {
    const server = await serveRaw("DEEPSEEK", () => chatStream('{"units":1}', counts));
    const { summary } = await playOn(
      { model: "deepseek/deepseek-chat" },
      { limits: { turns: 2, costUsd: 5 } },
    );
    expect([summary.status, summary.turns, server.count]).toEqual(["finished", 2, 2]);
    expect(summary.costUsd).toBeGreaterThan(0);
  });

  it("when the price table throws", async () => {
    const require = createRequire(import.meta.url);
    const path = require.resolve("@pydantic/genai-prices");
    require(path);
    const loaded = require.cache[path] as NodeJS.Module;
    const real = loaded.exports;
    // Later files share this worker's modules, and one of them would keep the broken table.
    onTestFinished(() => {
      loaded.exports = real;
      vi.resetModules();
    });
    const calcPrice = ({ input_tokens }) => {
      if (input_tokens > 1) throw new Error("No tier fits.");
      return { total_price: 1 };
    };
    loaded.exports = { calcPrice };
    vi.resetModules();
    const { connect } = await import("../src/provider.ts");
    const mock = await serve("anthropic");
    const { summary } = await playOn({ model: "odd" }, {}, [
      { ...connect(mock.model, PROTOCOLS.anthropic("claude-sonnet-5-5")), name: "odd" },
    ]);
    expect(summary).toMatchObject({ status: "finished", turns: 3, costUsd: null });
    expect(mock.requests).toHaveLength(3);
  });
});
