import { sum } from "@longhaul/core";
import { resume, sql } from "longhaul";
import { expect, it, vi } from "vitest";
import { calling } from "../../longhaul/test/support.ts";
import { playOn, serve } from "./support.ts";

/** Past every provider's least cached size. */
const prompt = { append: "A rule. ".repeat(2500) };

it("totals carry over pauses and resumes, and an attempt that broke off is estimated in a row of its own", async () => {
  const faults = { 2: "cut-stream", 3: "no-credit", 5: "no-credit" } as const;
  const mock = await serve("openrouter", {
    model: { reply: () => calling(["wait"]) },
    fault: (number) => faults[number],
  });
  const played = await playOn(mock);
  await resume(played.id, played.options);
  const summary = await resume(played.id, played.options);
  const [turns] = await sql(
    "SELECT sum(discarded_attempts) AS lost, sum(cost_usd) AS usd FROM turns",
    played.options,
  );
  const lost = await sql(
    "SELECT purpose, finish_reason, usage_estimated, cost_usd FROM side_calls",
    played.options,
  );
  expect(turns).toEqual({
    lost: 1,
    usd: expect.closeTo(
      sum(mock.requests, ({ costUsd = 0 }) => costUsd),
      9,
    ),
  });
  expect(lost).toMatchObject([{ purpose: "discarded", finish_reason: "broke-off", usage_estimated: true }]);
  expect(lost[0].cost_usd).toBeGreaterThan(0);
  expect(summary).toMatchObject({
    status: "finished",
    costUsd: expect.closeTo(Number(turns.usd) + Number(lost[0].cost_usd), 9),
  });
  expect(await sql("SELECT cost_usd FROM seats", played.options)).toEqual([{ cost_usd: summary.costUsd }]);
});

it("attempts that keep breaking off stop at the cost limit", async () => {
  const mock = await serve("anthropic", { fault: () => "cut-stream" });
  const { summary } = await playOn(mock, {
    prompt,
    price: { input: 100, output: 0 },
    limits: { costUsd: 1 },
  });
  expect(summary).toMatchObject({ status: "paused", endReason: "cost-limit", turns: 0 });
  // Each attempt is about 8,000 tokens.
  expect(mock.requests).toHaveLength(2);
});

it("a model that thinks past the idle limit is given longer, and its silent attempts are charged", async () => {
  const mock = await serve("anthropic", { latencyMs: 700 });
  vi.stubEnv("LONGHAUL_IDLE_SECONDS", "0.5");
  const played = await playOn(mock);
  expect(played.summary.status).toBe("finished");
  const lost = played.records("discarded");
  expect(lost).toHaveLength(mock.requests.length - 3);
  expect(lost[0]).toMatchObject({ request: 1, cause: "timed-out", usageEstimated: true });
  expect(lost[0].usage.outputTokens).toBeGreaterThanOrEqual(25);
  expect(lost[0].costUsd).toBeGreaterThan(0);
});
