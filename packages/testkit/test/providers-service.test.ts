import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Fault, Protocol } from "../src/index.ts";
import { hello, open, user } from "./providers-support.ts";

const PROTOCOLS: Protocol[] = [
  "anthropic",
  "openai",
  "google",
  "openrouter",
  "compatible",
  "bedrock",
  "vertex",
  "azure",
];
const tokens = (count: number) => "word".repeat(count);

describe("faults", () => {
  it.for<[Protocol, Fault, number, string]>([
    ["anthropic", "overloaded", 529, "overloaded_error"],
    ["anthropic", "no-credit", 400, "credit balance"],
    ["anthropic", "quota", 429, "enforced_spend_limit_reached"],
    ["anthropic", "request-too-large", 413, "request_too_large"],
    ["openai", "rate-limit", 429, "rate_limit_exceeded"],
    ["openai", "no-credit", 429, "credit_balance_exhausted"],
    ["openai", "quota", 429, "insufficient_quota"],
    ["openai", "request-too-large", 429, "Request too large"],
    ["google", "no-credit", 429, "limit: 0"],
    ["google", "quota", 429, "PerDay"],
    ["openrouter", "no-credit", 402, "credits"],
    ["anthropic", "spend-cap", 400, "specified API usage limits"],
    ["openai", "spend-cap", 429, "enforced spend limit"],
    ["google", "spend-cap", 429, "monthly spending cap"],
    ["openrouter", "spend-cap", 403, "Key limit exceeded"],
    ["vertex", "spend-cap", 403, "Spend cap breached"],
    ["bedrock", "rate-limit", 429, "Too many tokens, please wait"],
    ["bedrock", "quota", 429, "per day"],
    ["google", "malformed-call", 200, "MALFORMED_FUNCTION_CALL"],
    ["compatible", "server-error", 500, "server_error"],
    ["compatible", "bad-key", 401, "invalid_api_key"],
  ])("%s words %s as a %i", async ([protocol, fault, status, message]) => {
    const { mock, post } = await open(protocol, { fault: (number) => (number === 1 ? fault : undefined) });
    expect(await post()).toMatchObject({ status, text: expect.stringContaining(message) });
    expect((await post()).status).toBe(200);
    expect(mock.rejections).toEqual([]);
  });

  it.for(PROTOCOLS)("%s says how long to wait", async (protocol) => {
    const { post } = await open(protocol, { fault: () => ({ kind: "rate-limit", retryAfterSeconds: 38 }) });
    const { headers, text } = await post();
    const places = [headers.get("retry-after") === "38", text.includes('"retryDelay":"38s"')];
    expect(places).toEqual([protocol !== "google", protocol === "google"]);
  });

  it.for(PROTOCOLS)("%s echoes a wrong key", async (protocol) => {
    const { post } = await open(protocol, { apiKey: "another" });
    expect(await post()).toMatchObject({
      status: protocol === "bedrock" ? 403 : 401,
      text: expect.stringContaining("right"),
    });
  });

  it("holds stalled streams open until it closes, and counts them", async () => {
    const { mock, send } = await open("anthropic", { fault: () => "stall" });
    const readers = [
      (await send({ stream: true })).body.getReader(),
      (await send({ stream: true })).body.getReader(),
    ];
    for (const reader of readers)
      expect(Buffer.from((await reader.read()).value).toString()).toMatch(/message_start/);
    expect(mock.peakConcurrency).toBe(2);
    await mock.close();
    await expect(readers[0].read()).rejects.toThrow("terminated");
  });

  it("answers 500 when the model behind it fails", async () => {
    const { post } = await open("openai", { model: { reply: () => Promise.reject(new Error("No idea.")) } });
    expect(await post()).toMatchObject({ status: 500, text: expect.stringContaining("No idea.") });
  });
});

describe("a full context window", () => {
  it.for<[Protocol, number, object, number, string]>([
    ["anthropic", 200, {}, 400, "prompt is too long: 201 tokens > 100 maximum"],
    ["anthropic", 50, { model: "claude-sonnet-4-20250514" }, 400, "exceed context limit"],
    ["anthropic", 98, {}, 200, "model_context_window_exceeded"],
    ["openai", 200, {}, 400, "context_length_exceeded"],
    ["openai", 200, { stream: true }, 200, "context_length_exceeded"],
    ["google", 200, {}, 400, "input token count (201) exceeds"],
    ["openrouter", 50, { max_tokens: 50 }, 400, "maximum context length is 100 tokens"],
    ["compatible", 200, {}, 400, '"exceed_context_size_error","n_prompt_tokens":201,"n_ctx":100'],
    ["compatible", 50, { model: "vllm-qwen3", max_tokens: 50 }, 400, "maximum context length"],
    [
      "compatible",
      50,
      { model: "deepseek-v4", max_tokens: 50 },
      400,
      "(51 in the messages, 50 in the completion)",
    ],
    ["compatible", 200, { model: "kimi-k2" }, 400, "model token limit: 100 (requested: 201)"],
    ["compatible", 200, { model: "grok-4" }, 400, `"error":"This model's maximum prompt length is 100`],
    ["compatible", 200, { model: "sglang-qwen" }, 400, '"object":"error","message":"The input (201 tokens)'],
    ["compatible", 200, { model: "lmstudio-qwen" }, 400, '{"error":"Trying to keep the first 201 tokens'],
    ["compatible", 200, { model: "gemini-3-flash" }, 400, '[{"error":{"code":400'],
    ["compatible", 200, { model: "claude-opus-5" }, 400, "ContextWindowExceededError"],
    ["compatible", 200, { model: "ollama-qwen" }, 200, '"prompt_tokens":100'],
    ["bedrock", 200, {}, 400, "Input is too long for requested model"],
    ["vertex", 200, {}, 400, "input token count (201) exceeds"],
    ["azure", 200, {}, 400, "context_length_exceeded"],
  ])("on %s, at %i tokens with %j", async ([protocol, size, extra, status, message]) => {
    const { mock, post } = await open(protocol, { contextWindow: 100 });
    const reply = await post({ ...hello(protocol, tokens(size)), ...extra });
    expect(reply).toMatchObject({ status, text: expect.stringContaining(message) });
    expect(mock.rejections).toEqual([]);
  });
});

describe("the cache", () => {
  const MARKER = { cache_control: { type: "ephemeral" } };
  const prompt = (more = 0, first = tokens(999)) => ({
    messages: [user(first), ...Array(more).fill(user("More"))],
  });

  async function readBySecond(protocol: Protocol, first: object, second = first) {
    const { mock, post } = await open(protocol);
    await post(first);
    await post(second);
    return mock.requests[1].usage.cachedTokens;
  }

  it.for<[string, object, object, number]>([
    ["without a marker", prompt(), prompt(), 0],
    ["19 blocks back", { ...prompt(), ...MARKER }, { ...prompt(19), ...MARKER }, 1000],
    ["20 blocks back", { ...prompt(), ...MARKER }, { ...prompt(20), ...MARKER }, 0],
    ["short of the old breakpoint", { ...prompt(1), ...MARKER }, { ...prompt(), ...MARKER }, 0],
    ["below the minimum", { ...prompt(0, "Hi."), ...MARKER }, { ...prompt(1, "Hi."), ...MARKER }, 0],
    [
      "for another model",
      { ...prompt(), ...MARKER },
      { ...prompt(), ...MARKER, model: "anthropic/claude-opus-5" },
      0,
    ],
  ])("of Claude, %s", async ([, first, second, read]) => {
    expect(await readBySecond("anthropic", first, second)).toBe(read);
    expect(await readBySecond("openrouter", first, second)).toBe(read);
  });

  it.for<[Protocol, number]>([
    ["openai", 1024],
    ["google", 4096],
  ])("of %s needs no marker, but %i tokens", async ([protocol, size]) => {
    expect(await readBySecond(protocol, hello(protocol, tokens(size - 1)))).toBe(size);
    expect(await readBySecond(protocol, hello(protocol, tokens(size - 2)))).toBe(0);
  });

  it("of Claude splits its writes by lifetime", async () => {
    const system = [{ type: "text", text: tokens(999), cache_control: { type: "ephemeral", ttl: "1h" } }];
    const { usage } = (await (await open("anthropic")).post({ system, ...MARKER })).body;
    expect(usage.cache_creation).toEqual({ ephemeral_1h_input_tokens: 1000, ephemeral_5m_input_tokens: 3 });
  });

  it("of Claude on Chat takes a result's marker only on a content part", async () => {
    const call = { id: "a", function: { name: "buy", arguments: "{}" } };
    const loop = (model: string, result: object) => ({
      model,
      messages: [
        ...prompt().messages,
        { role: "assistant", tool_calls: [call] },
        { role: "tool", tool_call_id: "a", ...result },
      ],
    });
    const [onMessage, onPart] = [{ content: "OK.", ...MARKER }, { content: [{ text: "OK.", ...MARKER }] }];
    for (const protocol of ["openrouter", "compatible"] as const) {
      expect(await readBySecond(protocol, loop("anthropic/claude-opus-5", onMessage))).toBe(0);
      expect(await readBySecond(protocol, loop("anthropic/claude-opus-5", onPart))).toBe(1004);
    }
    expect(await readBySecond("compatible", { model: "claude-opus-5", ...prompt(), ...MARKER })).toBe(0);
  });

  it("is never read when it is turned off", async () => {
    const { mock, post } = await open("compatible", { caching: false });
    await post();
    await post();
    expect(mock.requests[1].usage.cachedTokens).toBe(0);
  });

  it("of Claude is billed apart from input, and lasts five minutes from its last use", async () => {
    onTestFinished(() => void vi.useRealTimers());
    const { post } = await open("anthropic");
    const usages = [];
    for (const minute of [0, 4, 8, 14]) {
      vi.setSystemTime(minute * 60_000);
      const { usage } = (await post({ system: [{ type: "text", text: tokens(999), ...MARKER }] })).body;
      usages.push([usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens]);
    }
    expect(usages).toEqual([
      [3, 0, 1000],
      [3, 1000, 0],
      [3, 1000, 0],
      [3, 0, 1000],
    ]);
  });
});

it("reports only a share of the input, and keeps bodies, when told to", async () => {
  const { mock, post } = await open("compatible", { reportedShare: 0.25, keepRequests: true });
  expect((await post(hello("compatible", tokens(399)))).body.usage.prompt_tokens).toBe(100);
  expect(mock.requests[0].body).toContain("wordword");
  expect(mock.env).toEqual({ LOCAL_BASE_URL: mock.url, LOCAL_API_KEY: "right" });
});

it("streams Chat's usage only on request", async () => {
  const { post } = await open("compatible");
  expect((await post({ stream: true })).text).not.toContain("usage");
});
