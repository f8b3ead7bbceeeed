import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkRun, resume, run } from "longhaul";
import { describe, expect, it, vi } from "vitest";
import { journalLines, saying } from "../../longhaul/test/support.ts";
import { billOf, provider, setUp, shell, toy, trader } from "./harness-support.ts";

describe("the proxy", () => {
  it.each([
    ["openai", "responses", true],
    ["openai", "responses", false],
    ["compatible", "chat", true],
    ["compatible", "chat", false],
    ["anthropic", "messages", true],
    ["anthropic", "messages", false],
  ] as const)(
    "passes on, prices and journals calls to %s (%s, streamed: %s)",
    async (protocol, api, streams) => {
      const mock = await provider(protocol, trader, { keepRequests: true });
      const { play, options, rows } = setUp();
      // The briefing is long enough to be cached.
      const prompt = { append: "Mind the till. ".repeat(400) };
      const summary = await play({ model: mock.model, harness: toy({ api, streams }), prompt });

      expect(summary).toMatchObject({ status: "finished", turns: 6, harness: "toy" });
      const sent = readFileSync(join(options.runs, "h/harness/main/work/sent.jsonl"), "utf8");
      expect(mock.requests.map(({ body }) => body)).toEqual(sent.trimEnd().split("\n"));
      expect(mock.requests.at(-1)?.usage?.cachedTokens).toBeGreaterThan(0);
      expect(summary.costUsd).toBeCloseTo(billOf(mock), 9);
      const turns = await rows(
        "SELECT text, cost_usd, trims, evicted_tokens, usage_estimated FROM turns ORDER BY turn",
      );
      expect(turns.map(({ text }) => text)).toEqual([
        "Café day 1.",
        "",
        "Café day 4.",
        "",
        "Café day 7.",
        "",
      ]);
      expect(turns).toMatchObject(turns.map(() => ({ trims: 0, evicted_tokens: 0, usage_estimated: false })));
      expect(turns.reduce((total, { cost_usd }) => total + Number(cost_usd), 0)).toBeCloseTo(billOf(mock), 9);
      // The briefing is in the configuration, the agent's record and the harness's first request, and in no later one.
      expect(journalLines(options.runs, "h").filter((line) => line.includes("Mind the till"))).toHaveLength(
        3,
      );
      const added = journalLines(options.runs, "h").flatMap((line) => JSON.parse(line).added ?? []);
      expect(added.filter(({ role }) => role === "assistant")).toEqual([]);
      expect(await checkRun("h", options)).toMatchObject({ turns: 6 });
    },
  );

  it("takes OpenRouter's own bill", async () => {
    const mock = await provider("openrouter", trader);
    const config = { environment: "stall", model: mock.model, harness: toy({ api: "chat" }) };
    const { costUsd } = await run(config, setUp().options);
    expect(costUsd).toBeGreaterThan(0);
    expect(costUsd).toBeCloseTo(
      mock.requests.reduce((total, each) => total + (each.costUsd ?? 0), 0),
      9,
    );
  });

  it("waits out a provider's passing faults, so that the harness never meets them", async () => {
    const faults = ["server-error", undefined, "disconnect"] as const;
    await provider("openai", trader, { fault: (number) => faults[number - 1] });
    const { play, rows } = setUp();
    expect(await play({})).toMatchObject({ status: "finished" });
    expect(await rows("SELECT harness_starts FROM seats")).toEqual([{ harness_starts: 1 }]);
    expect(await rows("SELECT turn FROM turns WHERE retries = 1 ORDER BY turn")).toEqual([
      { turn: 1 },
      { turn: 3 },
    ]);
  });

  it.each([
    [1, { status: "finished" }],
    [3, { status: "paused", endReason: expect.stringContaining("3 replies in a row broke off") }],
  ])("pays for a whole reply that breaks off, and asks again (%i times)", async (times, ending) => {
    await provider("openai", trader, { fault: (number) => (number <= times ? "cut-stream" : undefined) });
    const { play, rows } = setUp();
    expect(await play({ harness: toy({ streams: false }) })).toMatchObject(ending);
    expect(await rows("SELECT finish_reason, usage_estimated, cost_usd > 0 AS paid FROM side_calls")).toEqual(
      Array(times).fill({ finish_reason: "broke-off", usage_estimated: true, paid: true }),
    );
    expect(await rows("SELECT harness_starts FROM seats")).toEqual([{ harness_starts: 1 }]);
  });

  it.each(["refusal", "empty"] as const)(
    "counts no %s against the agent, and pauses at the third",
    async (fault) => {
      const mock = await provider("anthropic", trader, { fault: () => fault });
      const summary = await setUp().play({ model: mock.model, harness: toy({ api: "messages" }) });
      expect(summary).toMatchObject({ turns: 0, endReason: expect.stringContaining("refused 3 requests") });
      expect(mock.requests).toHaveLength(3);
    },
  );

  it.each(["quota", "bad-key"] as const)("pauses on %s, and shows the key to nobody", async (fault) => {
    const mock = await provider("openai", trader, { fault: (number) => (number === 2 ? fault : undefined) });
    const { play, options } = setUp();
    expect(await play({})).toMatchObject({
      status: "paused",
      turns: 2,
      endReason: expect.stringMatching(/HTTP 4/),
    });
    expect(await resume("h", { ...options, allowHarness: true })).toMatchObject({
      status: "finished",
      turns: 6,
    });
    const log = readFileSync(join(options.runs, "h/harness/main/work/sent.jsonl"), "utf8");
    expect(log + journalLines(options.runs, "h").join()).not.toContain(mock.env.OPENAI_API_KEY);
  });

  it.each([
    ['{"model":"gpt-5-pro","input":"Hi"}', 'asked for the model "gpt-5-pro"'],
    ['{"model":"gpt-5","input":"Hi","tools":[{"type":"web_search"}]}', 'Turn off "web_search"'],
    ['{"model":"gpt-5","input":"Hi","service_tier":"priority"}', "cannot be priced"],
    ["Hi", "not JSON"],
  ])("refuses %s", async (body, cause) => {
    vi.stubEnv("LONGHAUL_HARNESS_RESTARTS", "0");
    const mock = await provider("openai", trader);
    const summary = await setUp().play({ harness: shell(`ask '${body}'`) });
    expect(summary).toMatchObject({ status: "paused", endReason: expect.stringContaining(cause) });
    expect(mock.requests).toEqual([]);
  });

  it("keeps the cost limit against a harness that makes many calls at once", async () => {
    const mock = await provider("openai", () => saying("OK."), { latencyMs: 100 });
    const harness = shell(`for n in $(seq 30); do ask '{"model":"gpt-5","input":"Hi"}' & done; wait`);
    const { play, rows } = setUp();
    const summary = await play({ harness, limits: { costUsd: 1e-9 } });
    expect(summary).toMatchObject({ status: "paused", endReason: "cost-limit" });
    expect(mock.requests.length).toBeLessThanOrEqual(4);
    expect(summary.costUsd).toBeCloseTo(billOf(mock), 9);
    expect(await rows("SELECT DISTINCT purpose FROM side_calls")).toEqual([{ purpose: "harness" }]);
  });

  it("counts calls that lead to no turn against the limit on tokens", async () => {
    await provider("openai", () => saying("OK."));
    const ask = `ask '{"model":"gpt-5","input":"${"word ".repeat(400)}"}'`;
    const harness = shell(`while :; do ${ask}; ${ask}; move buy '{"units":1}'; done`);
    const summary = await setUp().play({ harness, limits: { tokens: 900 } });
    expect(summary).toMatchObject({ endReason: "token-limit", turns: 1 });
  });
});
