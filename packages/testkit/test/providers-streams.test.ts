import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createBedrockAnthropic } from "@ai-sdk/amazon-bedrock/anthropic";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createAzure } from "@ai-sdk/azure";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createVertex } from "@ai-sdk/google-vertex";
import { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { ModelRequest } from "@longhaul/core";
import { createOpenRouter } from "@openrouter/ai-sdk-provider";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { type MockProviderOptions, type Protocol, startMockProvider } from "../src/index.ts";

// OpenRouter's client warns of every Gemini thought, whose signature comes in a detail of its own.
vi.stubGlobal("AI_SDK_LOG_WARNINGS", false);

const CLIENTS = {
  anthropic: (settings, id) => createAnthropic(settings)(id),
  openai: (settings, id) => createOpenAI(settings).responses(id),
  google: (settings, id) => createGoogleGenerativeAI(settings)(id),
  openrouter: (settings, id) => createOpenRouter(settings).chat(id),
  compatible: (settings, id) =>
    createOpenAICompatible({ ...settings, name: "local", includeUsage: true })(id),
  bedrock: (settings, id) =>
    (id.includes("claude") ? createBedrockAnthropic : createAmazonBedrock)(settings)(id),
  vertex: ({ baseURL, apiKey }, id) =>
    id.includes("claude")
      ? createVertexAnthropic({
          baseURL: `${baseURL}/publishers/anthropic/models`,
          generateAuthToken: async () => apiKey,
        })(id)
      : createVertex({ baseURL: `${baseURL}/publishers/google`, apiKey })(id),
  azure: (settings, id) => createAzure(settings).responses(id),
};

const CASES: Array<[Protocol, string]> = [
  ["anthropic", "claude-sonnet-5-5"],
  ["openai", "gpt-5.6-terra"],
  ["google", "gemini-3.1-pro-preview"],
  ["openrouter", "anthropic/claude-sonnet-5.5"],
  ["openrouter", "google/gemini-3.1-pro-preview"],
  ["openrouter", "openai/gpt-5.6-terra"],
  ["openrouter", "qwen/qwen3"],
  ["compatible", "mistral-small"],
  ["azure", "gpt-5.6-terra"],
];

const BRIEFING = "Run the shop well. ".repeat(1000);
const ARGUMENTS = '{"item":"crème 🍮","units":2}';
const SCHEMA = { type: "object", properties: { item: { type: "string" }, units: { type: "number" } } };
const RESULTS = ["Day 1\nBought.", "Day 1\nRefused: no cash."];
const OPENING = [
  { role: "system", content: BRIEFING },
  { role: "user", content: [{ type: "text", text: "Begin." }] },
];
const SETTINGS = {
  maxOutputTokens: 500,
  tools: [{ type: "function", name: "buy", description: "Buys.", inputSchema: SCHEMA }],
  providerOptions: {
    anthropic: { thinking: { type: "adaptive", display: "summarized" }, cacheControl: { type: "ephemeral" } },
    openai: { store: false, reasoningSummary: "auto" },
    google: { thinkingConfig: { includeThoughts: true } },
    azure: { store: false, reasoningSummary: "auto" },
    openrouter: { cacheControl: { type: "ephemeral" } },
  },
};

async function connect(protocol: Protocol, id: string, options: MockProviderOptions = {}) {
  const seen: ModelRequest[] = [];
  const call = { type: "call", id: "", tool: "buy", arguments: ARGUMENTS } as const;
  const reply = async (request: ModelRequest) => {
    seen.push(request);
    return { parts: [{ type: "text", text: "Buying two." } as const, call, call] };
  };
  const mock = await startMockProvider(protocol, { model: { reply }, apiKey: "right", ...options });
  onTestFinished(() => mock.close());
  const client = CLIENTS[protocol]({ baseURL: mock.url, apiKey: "right" }, id);

  /** Gathers a stream into the assistant's message, as a caller would replay it. */
  async function ask(prompt = OPENING, extra = {}) {
    const { stream } = await client.doStream({ ...SETTINGS, prompt, ...extra });
    const content = [];
    const open = {};
    const reply = { content, errors: [], finish: undefined };
    for await (const part of stream) {
      const [type, step] = part.type.split("-");
      if (part.type === "error") reply.errors.push(part.error);
      else if (part.type === "finish") reply.finish = part;
      else if (part.type === "tool-call") content.push({ ...part, providerOptions: part.providerMetadata });
      else if (type === "text" || type === "reasoning") {
        if (step === "start") content.push((open[type] = { type, text: "" }));
        open[type].text += part.delta ?? "";
        open[type].providerOptions = part.providerMetadata ?? open[type].providerOptions;
      }
    }
    return reply;
  }

  async function play(turns: number, prompt = OPENING, extra = {}) {
    const history = [...prompt];
    const replies = [];
    for (let turn = 0; turn < turns; turn++) {
      const reply = await ask(history, extra);
      const content = reply.content.map((part) =>
        part.input ? { ...part, input: JSON.parse(part.input) } : part,
      );
      const results = callsIn(reply).map(({ toolCallId, toolName }, at) => ({
        type: "tool-result",
        toolCallId,
        toolName,
        output: { type: "text", value: RESULTS[at] },
      }));
      history.push({ role: "assistant", content }, { role: "tool", content: results });
      replies.push(reply);
    }
    return { history, replies };
  }
  return { mock, client, seen, ask, play };
}

function callsIn(reply) {
  return reply.content.filter((part) => part.type === "tool-call");
}

describe.each(CASES)("%s serving %s", (protocol, id) => {
  it("streams reasoning, text and calls, and accepts them back", async () => {
    const { mock, play } = await connect(protocol, id);
    const { replies } = await play(4);
    expect(mock.rejections).toEqual([]);
    for (const { content, errors, finish } of replies) {
      expect(errors).toEqual([]);
      expect(content).toMatchObject([
        { type: "reasoning", text: expect.stringMatching(/^Thinking/) },
        { type: "text", text: "Buying two." },
        { toolName: "buy", input: ARGUMENTS },
        { toolName: "buy", input: ARGUMENTS },
      ]);
      expect(finish.finishReason.unified).toBe("tool-calls");
    }
  });

  it("reports what it billed, and reads the last request from its cache", async () => {
    const { mock, play } = await connect(protocol, id);
    const { replies } = await play(3);
    const billed = mock.requests.map((request) => request.usage);
    expect(replies.map(({ finish }) => finish.usage)).toMatchObject(
      billed.map((usage) => ({
        inputTokens: { total: usage.inputTokens, cacheRead: usage.cachedTokens },
        outputTokens: { total: usage.outputTokens },
      })),
    );
    expect(billed.map((usage) => usage.cachedTokens)).toEqual([
      0,
      billed[0].inputTokens,
      billed[1].inputTokens,
    ]);
    expect(replies[2].finish.providerMetadata?.openrouter?.usage.cost).toBe(mock.requests[2].costUsd);
  });

  it("shows its model the conversation, with the same objects for an unchanged prefix", async () => {
    const { seen, play } = await connect(protocol, id);
    const [first, second] = callsIn((await play(3)).replies[0]).map((call) => call.toolCallId);
    const call = { type: "call", tool: "buy", arguments: ARGUMENTS };
    expect(seen[1]).toEqual({
      briefing: BRIEFING,
      tools: [{ name: "buy", description: "Buys.", parameters: SCHEMA }],
      options: { maxOutputTokens: 500 },
      seed: "1/main",
      messages: [
        { role: "user", text: "Begin." },
        {
          role: "assistant",
          parts: [
            { type: "text", text: "Buying two." },
            { ...call, id: first },
            { ...call, id: second },
          ],
        },
        { role: "tool", callId: first, tool: "buy", ok: true, text: RESULTS[0] },
        { role: "tool", callId: second, tool: "buy", ok: false, text: RESULTS[1] },
      ],
    });
    expect(seen[1].messages.every((message, at) => message === seen[2].messages[at])).toBe(true);
  });

  it("accepts a history from before a restart", async () => {
    const { history } = await (await connect(protocol, id)).play(2);
    const { mock, play } = await connect(protocol, id);
    await play(1, history);
    expect(mock.requests).toMatchObject([{ status: 200 }]);
  });

  it("demands no reasoning when it gives none", async () => {
    const { replies } = await (await connect(protocol, id, { reasoning: false })).play(2);
    expect(replies[1].content.map((part) => part.type)).toEqual(["text", "tool-call", "tool-call"]);
  });

  it("answers without a stream", async () => {
    const { client } = await connect(protocol, id);
    const reply = await client.doGenerate({ ...SETTINGS, prompt: OPENING });
    expect(callsIn(reply).map((call) => call.input)).toEqual([ARGUMENTS, ARGUMENTS]);
  });

  it("breaks a reply in each way that a 200 can be broken", async () => {
    const faults = [
      "cut-stream",
      "stream-error",
      "truncated-arguments",
      "refusal",
      "empty",
      "disconnect",
    ] as const;
    const { mock, ask } = await connect(protocol, id, { fault: (number) => faults[number - 1] });
    const cut = await ask();
    expect(callsIn(cut)).toHaveLength(2);
    expect(cut.finish?.finishReason.raw).toBeUndefined();
    expect(JSON.stringify((await ask()).errors)).toMatch(/overloaded|server_error|disconnected/i);
    expect((await ask()).finish.finishReason.raw).toMatch(/^(max_|length|MALFORMED_FUNCTION_CALL)/);
    expect(await ask()).toMatchObject({
      content: [],
      finish: { finishReason: { unified: "content-filter" } },
    });
    expect(await ask()).toMatchObject({ content: [], finish: { finishReason: { unified: "stop" } } });
    await expect(ask()).rejects.toThrow(/Cannot connect/);
    expect(mock.requests.map(({ status, usage }) => [status, usage !== undefined])).toEqual([
      [200, false],
      [200, false],
      [200, true],
      [200, true],
      [200, true],
      [0, false],
    ]);
    expect(mock.rejections).toEqual([]);
  });

  it("stops at the output cap", async () => {
    const { mock, ask } = await connect(protocol, id);
    const { finish } = await ask(OPENING, { maxOutputTokens: 9 });
    expect(finish.finishReason.unified).toBe("length");
    expect(mock.requests[0].usage.outputTokens).toBe(9);
  });
});

describe.each<[Protocol, string]>([
  ["bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0"],
  ["bedrock", "us.amazon.nova-pro-v1:0"],
  ["vertex", "claude-haiku-4-5@20251001"],
  ["vertex", "gemini-3.1-pro-preview"],
])("%s hosting %s", (protocol, id) => {
  const marker = {
    anthropic: { cacheControl: { type: "ephemeral" } },
    bedrock: { cachePoint: { type: "default" } },
  };
  const opening = [{ ...OPENING[0], providerOptions: marker }, OPENING[1]];
  const settings = { providerOptions: {} };

  it("plays a loop of calls, and reports what it billed and cached", async () => {
    const { mock, play } = await connect(protocol, id);
    const { replies } = await play(3, opening, settings);
    expect(mock.rejections).toEqual([]);
    expect(callsIn(replies[2]).map((call) => call.input)).toEqual([ARGUMENTS, ARGUMENTS]);
    const { inputTokens, cachedTokens, outputTokens } = mock.requests[2].usage;
    expect(cachedTokens).toBeGreaterThan(4096);
    expect(replies[2].finish.usage).toMatchObject({
      inputTokens: { total: inputTokens, cacheRead: cachedTokens },
      outputTokens: { total: outputTokens },
    });
  });

  it("breaks a stream in each way", async () => {
    const faults = ["cut-stream", "stream-error", "truncated-arguments", "refusal", "empty"] as const;
    const { ask } = await connect(protocol, id, { fault: (number) => faults[number - 1] });
    const finish = async () => (await ask(opening, settings)).finish?.finishReason;
    expect((await finish())?.raw).toBeUndefined();
    // The copy of Google's client inside Vertex's drops an error that comes in a stream.
    const complaint = id.includes("gemini") ? /"finish"/ : /overloaded|unable to process/i;
    const failed = await ask(opening, settings);
    expect(JSON.stringify(failed)).toMatch(complaint);
    expect(failed.finish?.finishReason.raw).toBeUndefined();
    expect((await finish()).raw).toMatch(/^(max_tokens|MALFORMED_FUNCTION_CALL)/);
    expect((await finish()).unified).toBe("content-filter");
    expect((await finish()).unified).toBe("stop");
  });
});

it("takes a SigV4 signature on Bedrock by its access key id", async () => {
  const { mock } = await connect("bedrock", "us.amazon.nova-pro-v1:0");
  for (const accessKeyId of ["right", "wrong"]) {
    const settings = {
      baseURL: mock.url,
      apiKey: "",
      region: "us-east-1",
      accessKeyId,
      secretAccessKey: "any",
    };
    await Promise.allSettled([createAmazonBedrock(settings)("nova").doGenerate({ prompt: OPENING })]);
  }
  expect(mock.requests).toMatchObject([{ status: 200 }, { status: 403 }]);
});
