import { modelsPlugin } from "@longhaul/models";
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { cacheShareOf, PROFILES, playOn, serve } from "./support.ts";

/** Past every provider's least cached size. */
const config = { prompt: { append: "A rule. ".repeat(2500) }, settings: { days: 12 } };

it.for(PROFILES.filter(({ model }) => model.includes("claude")))(
  "$model reads its whole history from the cache",
  async (profile) => {
    const mock = await serve(profile.protocol);
    const played = await playOn(profile, config);
    const [before, last] = mock.requests.slice(-2).map(({ usage }) => usage);
    expect(last?.cachedTokens).toBe(before?.inputTokens);
    expect([played.warnings, cacheShareOf(played) > 0.9]).toEqual([[], true]);
  },
);

it("a run whose cache is never read is warned early, and one that trims on every turn is not", async () => {
  const mock = await serve("anthropic", { caching: false });
  const played = await playOn(mock, { ...config, limits: { turns: 7 } });
  expect(played.warnings).toEqual([expect.stringContaining("cache reads are far below")]);
  await serve("anthropic");
  const sliding = await playOn(mock, {
    ...config,
    settings: { days: 30 },
    memory: { tokens: 500, slide: true },
  });
  expect(sliding.warnings.join()).not.toContain("cache reads are far below");
});

it.for([
  ["anthropic", "anthropic/claude-sonnet-5-5"],
  ["openrouter", "openrouter/anthropic/claude-sonnet-5.5"],
  ["compatible", "local/claude-sonnet-5-5"],
] as const)("a live run on %s asks for the one-hour cache, and pays its price", async ([protocol, name]) => {
  const provider = modelsPlugin.providers?.find(({ prefix }) => name.startsWith(prefix) || prefix === "*");
  async function ask(isLive: boolean) {
    const mock = await serve(protocol, { keepRequests: true });
    const request = {
      briefing: config.prompt.append,
      messages: [{ role: "user", text: "Go." }],
      tools: [],
      options: {},
      seed: "",
    } as const;
    const reply = provider
      ?.connect(name)
      .reply(request, { signal: new AbortController().signal, warn() {}, isLive });
    return {
      ...(await Effect.runPromise(reply as Effect.Effect<{ costUsd?: number }>)),
      body: mock.requests[0].body ?? "",
    };
  }
  const [usual, live] = [await ask(false), await ask(true)];
  expect([usual.body.includes('"1h"'), live.body.match(/"ttl":"1h"/g)?.length]).toEqual([false, 2]);
  // Anthropic charges twice the input price for an hour, and 1.25 times for five minutes. Others send their own bill, or none.
  expect(live.costUsd ?? 0).toBeCloseTo((protocol === "anthropic" ? 1.6 : 1) * (usual.costUsd ?? 0), 3);
});
