import { describe, expect, it } from "vitest";
import { assistant, caller, open, user } from "./providers-support.ts";

describe("Claude's thinking", () => {
  const tools = ["buy", "sell"].map((name) => ({ name, input_schema: { type: "object" } }));
  const BOUND = "bound to a different conversation";

  /** Three tool rounds, whose assistant messages are at 1, 3 and 5. */
  async function played(model = "claude-sonnet-5-5") {
    const { mock, post } = await open("anthropic", { model: caller });
    const request = {
      model,
      system: "Be brief.",
      tools,
      thinking: { type: "adaptive" },
      messages: [user("Go.")],
    };
    for (let round = 0; round < 3; round++) {
      const { content } = (await post(request)).body;
      const result = { type: "tool_result", tool_use_id: content[1].id, content: "Done." };
      request.messages.push(assistant(content), user([result]));
    }
    return { mock, post, request: structuredClone(request) };
  }

  it.for<[string, (request) => unknown, string]>([
    ["a new system prompt", (request) => (request.system = "Be kind."), BOUND],
    ["a tool fewer", (request) => request.tools.pop(), BOUND],
    ["a sliding window", (request) => request.messages.splice(1, 2), BOUND],
    ["a cleared result", (request) => (request.messages[2].content[0].content = "Cleared."), BOUND],
    ["the loss of a middle block", (request) => request.messages[3].content.shift(), BOUND],
    ["altered text", (request) => (request.messages[1].content[0].thinking = "Hm."), "Invalid `signature`"],
  ])("does not survive %s", async ([, change, message]) => {
    const { post, request } = await played();
    change(request);
    expect(await post(request)).toMatchObject({ status: 400, text: expect.stringContaining(message) });
  });

  it.for<[string, (request) => unknown]>([
    ["a breakpoint", (request) => (request.messages[2].content[0].cache_control = { type: "ephemeral" })],
    ["another order of tools", (request) => request.tools.reverse()],
    ["another order of keys", (request) => (request.messages[1].content[1].input = { b: 2, a: 1 })],
    ["the loss of the first block", (request) => request.messages[1].content.shift()],
    ["the loss of the last block", (request) => request.messages[5].content.shift()],
    ["a switch to another Claude", (request) => (request.model = "claude-opus-5-5")],
  ])("survives %s", async ([, change]) => {
    const { post, request } = await played();
    change(request);
    expect((await post(request)).status).toBe(200);
  });

  it.for([
    ["claude-opus-4-8", 200],
    ["claude-fable-5", 200],
    ["claude-fable-5-1", 400],
  ] as const)("meets a trim on %s with %i", async ([model, status]) => {
    const { post, request } = await played(model);
    request.messages.splice(1, 2);
    expect((await post(request)).status).toBe(status);
  });

  it("is dropped after a trim when the request asks for that", async () => {
    const { post, request } = await played();
    request.messages.splice(1, 2);
    const thinking = { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } };
    const headers = { "anthropic-beta": "thinking-binding-controls-2026-08-01" };
    expect((await post({ ...request, thinking }, headers)).status).toBe(200);
  });

  it("does not pass on another protocol", async () => {
    const { request } = await played("anthropic/claude-opus-4.8");
    const reasoning_details = [
      { type: "reasoning.text", signature: request.messages[1].content[0].signature },
    ];
    const { post } = await open("openrouter");
    const messages = [user("Go."), { ...assistant("Hi."), reasoning_details }, user("Go.")];
    expect((await post({ model: request.model, messages })).text).toContain("Invalid `signature`");
  });
});

describe("OpenAI's reasoning", () => {
  it.for<[string, (request) => unknown, string]>([
    ["without the item after it", (request) => request.input.splice(2, 1), "required following item"],
    ["left out before its item", (request) => request.input.splice(1, 1), "required 'reasoning' item"],
    ["altered", (request) => (request.input[1].encrypted_content += "A"), "invalid_encrypted_content"],
    ["from another model", (request) => (request.model = "gpt-5.1"), "invalid_encrypted_content"],
  ])("is refused %s", async ([, change, message]) => {
    const { post } = await open("openai");
    const { output } = (await post({ store: false, include: ["reasoning.encrypted_content"] })).body;
    const request = { input: [user("Hello."), ...output, user("Again.")] };
    expect((await post(request)).status).toBe(200);
    change(request);
    expect(await post(request)).toMatchObject({ status: 400, text: expect.stringContaining(message) });
  });

  it("comes encrypted only on request", async () => {
    const { post } = await open("openai");
    expect((await post({ store: false })).body.output[0]).not.toHaveProperty("encrypted_content");
  });
});

describe("reasoning through OpenRouter", () => {
  const GEMINI = "google/gemini-3.5-flash";

  it.for([
    [GEMINI, GEMINI, "renamed", "missing a thought_signature"],
    [GEMINI, "google/gemini-3.1-pro-preview", undefined, "Corrupted"],
    [GEMINI, "anthropic/claude-sonnet-5.5", undefined, "Invalid `signature`"],
    ["anthropic/claude-sonnet-5.5", "openai/gpt-5.1", undefined, "invalid_encrypted_content"],
  ])("from %s is refused by %s (call id: %s)", async ([from, to, id, complaint]) => {
    const { post } = await open("openrouter", { model: caller });
    const { message } = (await post({ model: from })).body.choices[0];
    const [call] = message.tool_calls;
    call.id = id ?? call.id;
    const messages = [user("Hello."), message, { role: "tool", tool_call_id: call.id, content: "Done." }];
    expect((await post({ model: to, messages })).text).toContain(complaint);
  });
});
