import type { RunInput } from "longhaul";
import { expect, it } from "vitest";
import { calling, saying, script } from "../../longhaul/test/support.ts";
import { bodiesOf, expectAccepted, PROFILES, playOn, serve } from "./support.ts";

async function sentWith(model: string, modelOptions: RunInput["modelOptions"]) {
  const protocol = PROFILES.find((profile) => profile.model.split("/")[0] === model.split("/")[0])?.protocol;
  const mock = await serve(protocol ?? "compatible", { keepRequests: true });
  const played = await playOn({ model, modelOptions }, { settings: { days: 2 } });
  expectAccepted(played, mock);
  return { body: bodiesOf(mock)[0], warnings: played.warnings };
}

const sampling = { temperature: 0.5, maxOutputTokens: 777, toolChoice: "required" } as const;
const asChat = { temperature: 0.5, max_tokens: 777, tool_choice: "required" };

it.for([
  ["anthropic/claude-sonnet-4-6", { temperature: 0.5, max_tokens: 777, tool_choice: { type: "any" } }],
  ["openai/gpt-4.1", { temperature: 0.5, max_output_tokens: 777, tool_choice: "required" }],
  [
    "google/gemini-3.1-pro-preview",
    {
      generationConfig: { temperature: 0.5, maxOutputTokens: 777 },
      toolConfig: { functionCallingConfig: { mode: "ANY" } },
    },
  ],
  ["openrouter/anthropic/claude-sonnet-4.6", asChat],
  ["openrouter/openai/gpt-4.1", asChat],
  ["local/mistral-small", asChat],
] as const)("temperature, output cap and tool choice reach %s", async ([model, sent]) => {
  expect(await sentWith(model, sampling)).toMatchObject({ body: sent, warnings: [] });
});

it.for([
  ["anthropic/claude-sonnet-5-5", { thinking: { type: "adaptive" }, output_config: { effort: "high" } }],
  ["anthropic/claude-sonnet-4-5", { thinking: { type: "enabled", budget_tokens: 16_384 } }],
  ["anthropic/claude-opus-4-1", { thinking: { type: "enabled", budget_tokens: 16_384 } }],
  ["openai/gpt-5.6-terra", { reasoning: { effort: "high", summary: "auto" } }],
  ["google/gemini-3.1-pro-preview", { generationConfig: { thinkingConfig: { thinkingLevel: "high" } } }],
  ["google/gemini-2.5-pro", { generationConfig: { thinkingConfig: { thinkingBudget: 16_384 } } }],
  ["openrouter/openai/gpt-5.6-terra", { reasoning: { effort: "high" } }],
  ["local/qwen3-on-vllm", { reasoning_effort: "high" }],
] as const)("a reasoning effort reaches %s", async ([model, sent]) => {
  expect(await sentWith(model, { reasoningEffort: "high" })).toMatchObject({ body: sent, warnings: [] });
});

it("the output cap includes the reasoning of a Claude that takes a budget", async () => {
  const { body } = await sentWith("anthropic/claude-sonnet-4-5", {
    reasoningEffort: "high",
    maxOutputTokens: 4000,
  });
  expect(body).toMatchObject({ max_tokens: 4000, thinking: { budget_tokens: 3200 } });
});

it.for([
  ["anthropic/claude-sonnet-5-5", { temperature: 0.5 }, /temperature/],
  ["anthropic/claude-sonnet-5-5", { toolChoice: "required" }, /tool/i],
  ["anthropic/claude-sonnet-5-5", { reasoningEffort: "none" }, /thinking/],
  ["anthropic/claude-sonnet-4-5", { reasoningEffort: "low", temperature: 0.5 }, /temperature/],
  ["anthropic/claude-sonnet-4-5", { reasoningEffort: "low", toolChoice: "required" }, /toolChoice/],
  ["anthropic/claude-sonnet-4-5", { reasoningEffort: "low", maxOutputTokens: 1000 }, /reasoningEffort/],
  ["openai/gpt-5.6-terra", { temperature: 0.5 }, /temperature/],
  ["openai/gpt-4.1", { reasoningEffort: "low" }, /reasoningEffort/],
  ["google/gemini-2.0-flash", { reasoningEffort: "low" }, /reasoningEffort/],
  ["google/gemini-3-flash-preview", { reasoningEffort: "none" }, /reasoningEffort" is "minimal"/],
  ["openrouter/anthropic/claude-sonnet-5.5", { temperature: 0.5 }, /temperature/],
  [
    "openrouter/anthropic/claude-sonnet-4.5",
    { reasoningEffort: "low", toolChoice: "required" },
    /toolChoice/,
  ],
  ["local/gpt-5.1", { temperature: 0.5, maxOutputTokens: 777 }, /temperature/],
  ["openrouter/openai/gpt-5.6-terra", { temperature: 0.5 }, /temperature/],
] as const)("%s warns once that it does not take %j, and plays on", async ([model, options, warning]) => {
  expect((await sentWith(model, options)).warnings).toEqual([expect.stringMatching(warning)]);
});

it("a sub-agent is never made to call, since it could then never report", async () => {
  const model = script([calling(["run_sub_agent", { instruction: "Look." }]), saying("Done.")]);
  await playOn({ model: "player", modelOptions: { toolChoice: "required" } }, { scaffolds: ["sub-agents"] }, [
    model,
  ]);
  expect(model.requests.slice(0, 3).map(({ options }) => options.toolChoice)).toEqual([
    "required",
    undefined,
    "required",
  ]);
});
