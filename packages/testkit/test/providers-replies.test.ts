import type { ModelRequest } from "@longhaul/core";
import { describe, expect, it } from "vitest";
import { assistant, caller, open, user } from "./providers-support.ts";

/** A model that thinks and answers, and keeps what it was shown. */
function thinker() {
  const seen: ModelRequest[] = [];
  const reply = (request: ModelRequest) => {
    seen.push(request);
    return { parts: [{ type: "reasoning", text: "Hm." } as const, { type: "text", text: "OK." } as const] };
  };
  return { seen, reply };
}

describe("a Chat server", () => {
  it.for([
    ["deepseek-v4", "reasoning_content"],
    ["kimi-k2", "reasoning_content"],
    ["groq-kimi-k2", "reasoning"],
    ["cerebras-qwen", "reasoning"],
    ["ollama-deepseek-r1", "reasoning"],
  ])("for %s streams reasoning in %s", async ([model, field]) => {
    const { post } = await open("compatible", { model: thinker() });
    expect((await post({ model, stream: true })).text).toContain(`"delta":{"${field}":"H"}`);
  });

  it.for<[string, object]>([
    ["deepseek-v4", { prompt_cache_hit_tokens: 1000, prompt_cache_miss_tokens: 0 }],
    ["kimi-k2", { cached_tokens: 1000 }],
    [
      "grok-4",
      { completion_tokens: 1, total_tokens: 1002, completion_tokens_details: { reasoning_tokens: 1 } },
    ],
    ["gemini-3-flash", { completion_tokens: 1, total_tokens: 1002 }],
    ["claude-opus-5", { prompt_tokens: 1000, cache_read_input_tokens: 1000, cache_creation_input_tokens: 0 }],
  ])("for %s reports usage in its own fields", async ([model, usage]) => {
    const { post } = await open("compatible", { model: thinker() });
    const messages = [user([{ text: "word".repeat(999), cache_control: {} }])];
    await post({ model, messages });
    expect((await post({ model, messages })).body.usage).toMatchObject(usage);
  });

  it.for<[string, number, RegExp]>([
    ["groq-llama", 400, /tool_use_failed.*failed_generation/],
    ["ollama-qwen", 500, /error parsing tool call.*per day/],
    ["gemini-3-flash", 200, /"content":null}.*MALFORMED_FUNCTION_CALL/],
    ["qwen", 200, /per day\\"}]".*"finish_reason":"tool_calls"/],
  ])("for %s answers a malformed call with a %i", async ([model, status, words]) => {
    const { post } = await open("compatible", { fault: () => "malformed-call" });
    expect(await post({ model })).toMatchObject({ status, text: expect.stringMatching(words) });
  });

  it("for Gemini signs a call, and takes the signature back", async () => {
    const { post } = await open("compatible", { model: caller });
    const model = "gemini-3-flash";
    const { message } = (await post({ model })).body.choices[0];
    const [{ id, extra_content }] = message.tool_calls;
    const messages = [user("Hello."), message, { role: "tool", tool_call_id: id, content: "Done." }];
    expect((await post({ model, messages, stream: true })).text).toMatch(/thought_signature.*"stop"/s);
    extra_content.google.thought_signature += "A";
    expect((await post({ model, messages })).text).toContain("Corrupted");
  });

  it("for Ollama drops the oldest messages in silence", async () => {
    const model = thinker();
    const { post } = await open("compatible", { model, contextWindow: 10 });
    const messages = [
      { role: "system", content: "Sell" },
      user("word".repeat(20)),
      assistant("Yes."),
      user("More"),
    ];
    const { usage, choices } = (await post({ model: "ollama-qwen", messages })).body;
    expect([usage.prompt_tokens, choices[0].finish_reason]).toEqual([6, "stop"]);
    expect(model.seen[0]).toMatchObject({
      briefing: "Sell",
      messages: [{ role: "assistant" }, { text: "More" }],
    });
  });

  it.for([
    ["both", "<think>\nHm.\n</think>\n\nOK."],
    ["closing", "Hm.\n</think>\n\nOK."],
  ] as const)("with %s think tags hides a returned thought from its model", async ([thinkTags, content]) => {
    const model = thinker();
    const { post } = await open("compatible", { model, thinkTags });
    const { message } = (await post()).body.choices[0];
    expect(message).toEqual(assistant(content));
    await post({ messages: [user("Hello."), message, user("Again.")] });
    expect(model.seen[1].messages[1]).toEqual({ role: "assistant", parts: [{ type: "text", text: "OK." }] });
  });

  it("without a tool parser leaves a call in the content", async () => {
    const { post } = await open("compatible", { model: caller, toolParser: false, reasoning: false });
    const [{ message, finish_reason }] = (await post()).body.choices;
    expect(message).toEqual(
      assistant('<tool_call>\n{"name": "buy", "arguments": {"a":1,"b":2}}\n</tool_call>'),
    );
    expect(finish_reason).toBe("stop");
  });

  it("can send arguments as an object, and no reason for finishing", async () => {
    const { post } = await open("compatible", { model: caller, objectArguments: true, finishReason: false });
    const { text } = await post({ stream: true, stream_options: { include_usage: true } });
    expect(text).toMatch(/"arguments":{"a":1,"b":2}.*"usage".*\[DONE]/s);
    expect(text).not.toContain('"finish_reason":"');
  });
});

describe("OpenRouter", () => {
  it.for([true, false])("reports the upstream's cost when byok is %s", async (byok) => {
    const { mock, post } = await open("openrouter", { byok });
    const { usage } = (await post()).body;
    const [{ costUsd }] = mock.requests;
    expect(costUsd).toBeGreaterThan(0);
    expect(usage).toMatchObject({
      is_byok: byok,
      cost: byok ? 0 : costUsd,
      cost_details: { upstream_inference_cost: costUsd },
    });
  });

  it.for<[object, string]>([
    [{}, "Anthropic"],
    [{ order: ["amazon-bedrock", "anthropic"] }, "Amazon Bedrock"],
    [{ order: ["anthropic"], only: ["DeepInfra"] }, "DeepInfra"],
  ])("routes %j to %s", async ([provider, name]) => {
    expect((await (await open("openrouter")).post({ provider })).body.provider).toBe(name);
  });
});

describe("Responses", () => {
  const types = { a: "number", c: "string", d: "integer", e: "boolean", f: "array" };
  const properties = Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }]));

  it.for([
    [undefined, '{"a":1,"b":2,"c":"","d":0,"e":false,"f":[]}'],
    [false, '{"a":1,"b":2}'],
  ] as const)("with strict %s gives the arguments %s", async ([strict, text]) => {
    const { post } = await open("openai", { model: caller });
    const tools = [{ type: "function", name: "buy", strict, parameters: { type: "object", properties } }];
    expect((await post({ tools })).body.output.at(-1).arguments).toBe(text);
  });

  it("gives an unverified organisation no summary", async () => {
    const { post } = await open("openai", { verifiedOrganization: false });
    expect((await post({ reasoning: { summary: "auto" } })).body.error.param).toBe("reasoning.summary");
    expect((await post({ reasoning: { effort: "low" } })).status).toBe(200);
  });
});
