import { type RunInput, sql } from "longhaul";
import type { MockProviderOptions, Protocol } from "longhaul/testkit";
import { describe, expect, it } from "vitest";
import { calling, script } from "../../longhaul/test/support.ts";
import { bodiesOf, forkOf, playOn, serve } from "./support.ts";

async function playing(
  protocol: Protocol,
  model: string,
  modelOptions: RunInput["modelOptions"],
  options: MockProviderOptions = {},
) {
  const mock = await serve(protocol, { keepRequests: true, ...options });
  const played = await playOn({ model, modelOptions });
  expect(played.summary.status, played.summary.endReason ?? "").toBe("finished");
  return { mock, played, sent: mock.requests.at(-1)?.body ?? "" };
}

describe("an effort that the model rejects", () => {
  it.for([
    ["google", "google/gemini-3.1-pro-preview", "minimal", "low"],
    ["google", "google/gemini-3.1-pro-preview", "none", "low"],
    ["google", "google/gemini-3.1-pro-preview", "xhigh", "high"],
    ["vertex", "vertex/gemini-3.1-pro-preview", "xhigh", "high"],
    ["compatible", "local/gemini-3.1-pro-preview", "xhigh", "high"],
    ["anthropic", "anthropic/claude-sonnet-4-6", "xhigh", "high"],
    ["bedrock", "bedrock/global.anthropic.claude-opus-4-6-v1", "xhigh", "high"],
    ["openai", "openai/gpt-5.6-terra", "minimal", "low"],
    ["azure", "azure/gpt-5.6-terra", "minimal", "low"],
  ] as const)(
    "on %s, by %s, goes from %s to %s, once, and is on record",
    async ([protocol, model, asked, used]) => {
      const { mock, played, sent } = await playing(protocol, model, { reasoningEffort: asked });
      const notice = `"modelOptions.reasoningEffort" is "${used}", since the model does not take "${asked}".`;
      expect(sent).toContain(`"${used}"`);
      expect(mock.rejections.length).toBeLessThanOrEqual(1);
      expect(played.warnings).toEqual([`${model}: ${notice}`]);
      expect(await sql("SELECT DISTINCT adjustments FROM turns", played.options)).toEqual([
        { adjustments: notice },
      ]);
    },
  );

  it("is never lowered to none to get a request through", async () => {
    const mock = await serve("compatible", { keepRequests: true });
    const { summary } = await playOn({
      model: "local/gpt-5.6-terra",
      modelOptions: { reasoningEffort: "low" },
    });
    expect(summary).toMatchObject({ status: "paused", endReason: expect.stringContaining("/v1/responses") });
    expect(bodiesOf(mock).map((body) => body.reasoning_effort)).not.toContain("none");
  });
});

it("an unverified OpenAI organisation plays without summaries, at the effort that it asked for", async () => {
  const { mock } = await playing(
    "openai",
    "openai/gpt-5.6-terra",
    { reasoningEffort: "high" },
    { verifiedOrganization: false },
  );
  expect(mock.rejections).toHaveLength(1);
  expect(bodiesOf(mock).at(-1).reasoning).toEqual({ effort: "high" });
});

it("a Haiku with a Bedrock id gets a thinking budget behind any gateway", async () => {
  const { mock } = await playing("anthropic", "anthropic/us.anthropic.claude-haiku-4-5-20251001-v1:0", {
    reasoningEffort: "low",
  });
  expect([mock.rejections, bodiesOf(mock)[0].thinking]).toEqual([
    [],
    { type: "enabled", budget_tokens: 2048 },
  ]);
});

describe("reasoning over Chat", () => {
  it.for([
    ["deepseek-v4", "reasoning_content"],
    ["kimi-k2.5", "reasoning_content"],
    ["qwen3-on-groq", "reasoning"],
    ["glm-on-cerebras", "reasoning"],
  ])("goes back to %s as %s", async ([id, field]) => {
    const { mock } = await playing("compatible", `local/${id}`, {});
    expect([mock.rejections, bodiesOf(mock)[1].messages[2][field]]).toEqual([
      [],
      expect.stringContaining("Thinking it over"),
    ]);
  });

  it.for(["deepseek-v4", "kimi-k2.5"])("is filled in for %s after a fork from another model", async (id) => {
    const parent = await playOn({ model: "player" }, { settings: { days: 6 } }, [
      script([calling(["wait"])]),
    ]);
    const mock = await serve("compatible");
    const child = await forkOf(parent, { turn: 2, changes: { model: `local/${id}` } });
    expect([child.summary.status, child.summary.turns, mock.rejections.length]).toEqual(["finished", 4, 1]);
  });

  it("keeps Gemini's signatures", async () => {
    const { mock } = await playing("compatible", "local/gemini-3.1-pro-preview", {});
    const [call] = bodiesOf(mock)[1].messages[2].tool_calls;
    expect([mock.rejections, call.extra_content.google.thought_signature]).toEqual([
      [],
      expect.stringMatching(/^.{40,}$/),
    ]);
  });
});

describe("provider options", () => {
  it.for([
    ["compatible", "local/any", { local: { top_k: 20 } }, { top_k: 20 }],
    [
      "openai",
      "openai/gpt-5.6-terra",
      { openai: { serviceTier: "flex" } },
      { service_tier: "flex", store: false },
    ],
    ["azure", "azure/gpt-5.6-terra", { azure: { textVerbosity: "low" } }, { text: { verbosity: "low" } }],
    [
      "anthropic",
      "anthropic/claude-sonnet-5-5",
      { anthropic: { metadata: { userId: "lab" } } },
      { metadata: { user_id: "lab" } },
    ],
    [
      "vertex",
      "vertex/gemini-3.1-pro-preview",
      { vertex: { labels: { team: "lab" } } },
      { labels: { team: "lab" } },
    ],
  ] as const)("reach %s", async ([protocol, model, providerOptions, body]) => {
    const { mock, played } = await playing(protocol, model, {
      providerOptions: { ...providerOptions, other: { stray: 1 } },
    });
    expect(bodiesOf(mock)[0]).toMatchObject(body);
    expect([played.warnings, mock.requests[0].body?.includes("stray")]).toEqual([[], false]);
  });

  it.for([
    [{ openai: { service_teir: "flex" } }, /providerOptions.openai.service_teir" is left out/],
    [{ opnai: { serviceTier: "flex" } }, /nothing under "openai"/],
  ] as const)("that would have no effect, as in %j, are reported", async ([providerOptions, warning]) => {
    const { played } = await playing("openai", "openai/gpt-5.6-terra", { providerOptions });
    expect(played.warnings).toEqual([expect.stringMatching(warning)]);
  });

  it("with a value that the SDK refuses pause the run at once", async () => {
    const mock = await serve("openai");
    const { summary } = await playOn({
      ...mock,
      modelOptions: { providerOptions: { openai: { serviceTier: 7 } } },
    });
    expect([summary.endReason, mock.requests]).toEqual([expect.stringContaining("serviceTier"), []]);
  });

  it("pin OpenRouter's host, which is on record", async () => {
    const providerOptions = { openrouter: { provider: { only: ["amazon-bedrock"] } } };
    const { played } = await playing("openrouter", "openrouter/anthropic/claude-sonnet-5.5", {
      providerOptions,
    });
    expect(await sql("SELECT DISTINCT served_by FROM turns", played.options)).toEqual([
      { served_by: "Amazon Bedrock" },
    ]);
  });
});
