import { describe, expect, it } from "vitest";
import type { Protocol } from "../src/index.ts";
import { assistant, open, user } from "./providers-support.ts";

/** What a request does, its body, and what the service says: nothing if it accepts, else with a 400. */
type Row = [name: string, body: object, message?: string, status?: number];

const hi = user("Hello.");
const system = { role: "system", content: "Be brief." };
const closed = (properties, extra = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
  ...extra,
});
const messages = (...list) => ({ messages: list });

const use = (id = "a") => assistant([{ type: "tool_use", id, name: "buy", input: {} }]);
const result = (id = "a") => ({ type: "tool_result", tool_use_id: id, content: "Done." });
const text = (words: string, extra = {}) => ({ type: "text", text: words, ...extra });
const tool = (input_schema, extra = {}) => ({ tools: [{ name: "buy", input_schema, ...extra }] });
const strict = { strict: true };
const marked = text("Hi.", { cache_control: { type: "ephemeral" } });
const budget = (budget_tokens = 1024, model = "claude-sonnet-4-5") => ({
  model,
  thinking: { type: "enabled", budget_tokens },
});

const ANTHROPIC: Row[] = [
  ["an unanswered call", messages(hi, use(), hi), "without `tool_result`"],
  ["an orphan result", messages(user([result()])), "unexpected `tool_use_id`"],
  ["text before a result", messages(hi, use(), user([text("Hi."), result()])), "without `tool_result`"],
  ["the assistant first", messages(assistant("Hi."), hi), "first message"],
  ["neighbours of one role", messages(hi, hi, use(), user([result()]), hi)],
  ["the assistant last", messages(hi, assistant("Hi.")), "prefill"],
  ["the assistant last on 4.5", { ...messages(hi, assistant("Hi.")), model: "claude-haiku-4-5-20251001" }],
  ["blank text", messages(user(" \n")), "non-whitespace"],
  ["an empty message", messages(hi, assistant([]), hi), "non-empty"],
  ["a lone surrogate", messages(user("\ud83c")), "surrogate"],
  ["a whole pair of surrogates, and an escape as text", messages(user("🍮 \\ud83c"))],
  ["an id with a dot", messages(hi, use("a.b"), user([result("a.b")])), "tool_use.id"],
  ["a repeated id", messages(hi, use(), user([result()]), use(), user([result()])), "unique"],
  ["a name with a dot", tool({ type: "object" }, { name: "a.b" }), "name: String should match"],
  ["a root union", tool({ anyOf: [] }), "top level"],
  ["an open strict schema", tool({ type: "object" }, strict), "additionalProperties"],
  ["a strict bound", tool(closed({ a: { type: "number", minimum: 1 } }), strict), "'minimum'"],
  ["a strict property named like a bound", tool(closed({ minimum: { type: "number" } }), strict)],
  ["strict recursion", tool(closed({ a: { $ref: "#" } }), strict), "recursive"],
  ["a strict reference", tool(closed({ a: { $ref: "#/$defs/b" } }, { $defs: { b: closed({}) } }), strict)],
  ["no max_tokens", { max_tokens: undefined }, "max_tokens: Field required"],
  ["a temperature", { temperature: 0.5 }, "temperature"],
  ["a temperature on 4.6", { temperature: 0.5, model: "claude-opus-4-6" }],
  ["a budget on 4.7", budget(1024, "claude-opus-4-7"), "thinking.type.enabled"],
  ["a small budget", budget(1023), "at least 1024"],
  ["a budget that fills max_tokens", budget(2000), "must be greater"],
  ["adaptive thinking on 4.5", { model: "claude-sonnet-4-5", thinking: { type: "adaptive" } }, "adaptive"],
  [
    "an open loop without thinking",
    { ...budget(), ...messages(hi, use(), user([result()])) },
    "Expected `thinking`",
  ],
  ["a loop closed by text", { ...budget(), ...messages(hi, use(), user([result(), text("Go on.")])) }],
  [
    "an adaptive loop without thinking",
    { thinking: { type: "adaptive" }, ...messages(hi, use(), user([result()])) },
  ],
  [
    "binding controls without their beta",
    { thinking: { type: "adaptive", block_binding: {} } },
    "block_binding",
  ],
  ["xhigh on 4.6", { model: "claude-opus-4-6", output_config: { effort: "xhigh" } }, "effort level 'xhigh'"],
  ["xhigh on 4.7", { model: "claude-opus-4-7", output_config: { effort: "xhigh" } }],
  ["four breakpoints", messages(user(Array(4).fill(marked)))],
  ["five breakpoints", { ...messages(user(Array(4).fill(marked))), cache_control: {} }, "maximum of 4"],
];

const input = (...list) => ({ input: list });
const call = (call_id = "a", name = "buy") => ({ type: "function_call", call_id, name, arguments: "{}" });
const output = (call_id = "a") => ({ type: "function_call_output", call_id, output: "Done." });
const fn = (parameters, extra = {}) => ({ tools: [{ type: "function", name: "buy", parameters, ...extra }] });

const OPENAI: Row[] = [
  ["an orphan output", input(hi, output()), "No tool call found"],
  ["an unanswered call", input(hi, call(), hi), "No tool output found"],
  ["an id of 64 characters, first", input(call("a".repeat(64)), output("a".repeat(64)))],
  ["an id of 65", input(hi, call("a".repeat(65)), output("a".repeat(65))), "maximum length 64"],
  ["a tool name with a dot", fn({}, { name: "a.b" }), "does not match pattern"],
  ["a past call's name with a space", input(hi, call("a", "a b"), output()), "does not match pattern"],
  ["a strict array", fn({ type: "array" }, strict), "must be a JSON Schema of"],
  ["an open strict schema", fn({ type: "object" }, strict), "additionalProperties"],
  ["an optional strict property", fn(closed({ a: {} }, { required: [] }), strict), "Missing 'a'"],
  ["strict uniqueItems", fn(closed({ a: { uniqueItems: true } }), strict), "uniqueItems"],
  ["max_tokens", { max_tokens: 100 }, "Unsupported parameter: 'max_tokens'"],
  ["a temperature", { temperature: 0.5, model: "gpt-5.1" }, "temperature"],
  ["a temperature without reasoning", { temperature: 0.5, model: "gpt-5.1", reasoning: { effort: "none" } }],
  ["a temperature on 4.1", { temperature: 0.5, model: "gpt-4.1" }],
  [
    "a bare reasoning id",
    input(hi, { type: "reasoning", id: "rs_1", summary: [] }, assistant("Hi.")),
    "not found",
    404,
  ],
  ["a minimal effort", { reasoning: { effort: "minimal" } }, "'minimal' is not supported"],
  ["a minimal effort on GPT-5", { model: "gpt-5", reasoning: { effort: "minimal" } }],
  ["an item reference", input(hi, { type: "item_reference", id: "rs_1" }), "not found", 404],
];

const contents = (...list) => ({ contents: list });
const said = { role: "user", parts: [{ text: "Hello." }] };
const step = (...signatures) => ({
  role: "model",
  parts: signatures.map((thoughtSignature) => ({
    functionCall: { name: "buy", args: {} },
    thoughtSignature,
  })),
});
const answers = (count = 1) => ({
  role: "user",
  parts: Array(count).fill({ functionResponse: { name: "buy", response: {} } }),
});
const declared = (extra) => ({ tools: [{ functionDeclarations: [{ name: "buy", ...extra }] }] });
const level = (thinkingLevel: string, model?: string) => ({
  model,
  generationConfig: { thinkingConfig: { thinkingLevel } },
});
const SKIP = "skip_thought_signature_validator";

const GOOGLE: Row[] = [
  ["a call first", contents(step(SKIP), answers()), "function call turn comes immediately after"],
  [
    "a call after the model",
    contents(said, { ...said, role: "model" }, step(SKIP), answers()),
    "comes immediately after",
  ],
  ["too few responses", contents(said, step(SKIP, SKIP), answers()), "number of function response parts"],
  ["an orphan response", contents(said, answers()), "number of function response parts"],
  ["empty parts", contents({ role: "user", parts: [] }), "must not be empty"],
  ["the model last", contents(said, { ...said, role: "model" }), "ending with a model turn"],
  ["an unsigned call", contents(said, step(undefined), answers()), "missing a thought_signature"],
  ["an unsigned call on 2.5", { ...contents(said, step(undefined), answers()), model: "gemini-2.5-pro" }],
  ["an unsigned call in an earlier turn", contents(said, step(undefined), answers(), said)],
  ["a waiver on the first call only", contents(said, step(SKIP, undefined), answers(2))],
  ["a made-up signature", contents(said, step("abcd"), answers()), "Corrupted thought signature"],
  ["a name that starts with a digit", declared({ name: "1a" }), "Invalid function name"],
  ["JSON Schema as parameters", declared({ parameters: closed({}) }), "additionalProperties"],
  ["JSON Schema in its own field", declared({ name: "a.b:c", parametersJsonSchema: closed({}) })],
  ["a minimal level on Pro", level("minimal"), "level MINIMAL is not supported"],
  ["a minimal level on Flash", level("minimal", "gemini-3-flash")],
  ["xhigh on Flash", level("xhigh", "gemini-3-flash"), "level XHIGH is not supported"],
  ["both kinds of schema", declared({ parameters: {}, parametersJsonSchema: {} }), "mutually exclusive"],
];

const NINE = "abcde1234";
const calls = (id = NINE, text = "{}") => ({
  ...assistant(null),
  tool_calls: [{ id, type: "function", function: { name: "buy", arguments: text } }],
});
const answer = (id = NINE) => ({ role: "tool", tool_call_id: id, content: "Done." });
const loop = (id = NINE) => messages(hi, calls(id), answer(id));
const tools = [{ type: "function", function: { name: "buy" } }];

const OPENROUTER: Row[] = [
  ["Claude's order", messages(system, calls(), answer()), "first message"],
  ["Claude's ids", loop("a.b"), "tool_use.id"],
  [
    "an old Claude's open loop",
    { ...loop(), model: "anthropic/claude-sonnet-4.5", reasoning: { effort: "low" } },
    "Expected",
  ],
  ["Gemini's signatures", { ...loop(), model: "google/gemini-3.5-flash" }, "thought_signature"],
  ["OpenAI's ids", { ...loop("a".repeat(41)), model: "openai/gpt-5.1" }, "maximum length 40"],
  [
    "Claude's ids under an alias",
    { ...loop("a.b"), model: "~anthropic/claude-sonnet-latest" },
    "tool_use.id",
  ],
  ["an effort that it can map", { model: "anthropic/claude-opus-4.6", reasoning: { effort: "xhigh" } }],
  ["any other model's long ids", { ...loop("a".repeat(41)), model: "qwen/qwen3" }],
];

const replayed = (model: string, fields = {}) => ({
  model,
  ...messages(hi, { ...calls(), ...fields }, answer()),
});

const COMPATIBLE: Row[] = [
  ["a user after results", messages(system, hi, calls(), answer(), hi)],
  ["a second system message", messages(system, system, hi), "System message", 500],
  ["two users in a row", messages(hi, hi), "must alternate", 500],
  ["the assistant first", messages(system, calls(), answer()), "must alternate", 500],
  ["broken arguments", messages(hi, calls(NINE, "{"), answer()), "as JSON", 500],
  [
    "broken arguments on vLLM",
    { ...messages(hi, calls(NINE, "{"), answer()), model: "vllm-qwen3" },
    "as JSON",
  ],
  ["a long id on Mistral", loop("call_1"), "length 9", 500],
  ["a long id on another model", { ...loop("call_1"), model: "qwen3" }],
  ["an orphan result", messages(hi, answer()), "must be a response"],
  ["an unanswered call", messages(hi, calls(), hi), "must be followed"],
  ["an empty list of calls", messages(hi, { ...assistant("Hi."), tool_calls: [] }, hi), "empty array"],
  ["null content without calls", messages(hi, assistant(null), hi), "got null"],
  ["max_tokens on the o-series", { model: "o3", max_tokens: 100 }, "max_completion_tokens"],
  ["tools with reasoning on GPT-5.6", { model: "gpt-5.6-sol", tools }, "/v1/responses"],
  ["tools without reasoning on GPT-5.6", { model: "gpt-5.6-sol", tools, reasoning_effort: "none" }],
  ["a call without reasoning on DeepSeek", replayed("deepseek-v4-pro"), "must be passed back"],
  ["empty reasoning on DeepSeek", replayed("deepseek-v4-pro", { reasoning_content: "" })],
  ["empty reasoning on Kimi", replayed("kimi-k2.5", { reasoning_content: "" }), "message at index 1"],
  ["no reasoning on Kimi when it is off", { ...replayed("kimi-k2.5"), thinking: { type: "disabled" } }],
  ["reasoning_content on Groq", replayed("groq-kimi-k2", { reasoning_content: "Hm." }), "is unsupported"],
  ["reasoning on Groq", replayed("groq-kimi-k2", { reasoning: "Hm." })],
  [
    "reasoning_content on Cerebras",
    replayed("cerebras-qwen", { reasoning_content: "Hm." }),
    "is unsupported",
  ],
  ["reasoning on Cerebras", replayed("cerebras-qwen", { reasoning: "Hm." })],
  ["an unsigned call on Gemini", replayed("gemini-3-flash"), "missing a thought_signature"],
  ["xhigh on Gemini", { model: "gemini-3-flash", reasoning_effort: "xhigh" }, "Invalid reasoning_effort"],
  [
    "a blank text behind a gateway to Claude",
    { model: "claude-opus-5", ...messages(user(" ")) },
    "non-whitespace",
  ],
];

const nova = (...list) => ({ model: "us.amazon.nova-pro-v1:0", messages: list });
const greeting = user([{ text: "Hello." }]);
const toolUse = assistant([{ toolUse: { toolUseId: "a", name: "buy", input: {} } }]);
const toolResult = user([{ toolResult: { toolUseId: "a", content: [{ text: "Done." }] } }]);

const BEDROCK: Row[] = [
  ["a marker on the whole request", { cache_control: {} }, "cache_control: Extra inputs"],
  ["no version", { anthropic_version: undefined }, "anthropic_version"],
  ["a budget on 4.5", budget(1024, "us.anthropic.claude-haiku-4-5-20251001-v1:0")],
  [
    "a budget on 4.7 by its ARN",
    budget(1024, "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-4-7"),
    "thinking.type.enabled",
  ],
  [
    "a beta in the body",
    {
      thinking: { type: "adaptive", block_binding: {} },
      anthropic_beta: ["thinking-binding-controls-2026-08-01"],
    },
  ],
  ["blank text on Converse", nova(user([{ text: "" }])), "is blank"],
  ["an unanswered call on Converse", nova(greeting, toolUse, greeting), "Expected toolResult"],
  ["an orphan result on Converse", nova(toolResult), "exceeds the number of toolUse"],
  [
    "calls without tools on Converse",
    nova(greeting, toolUse, toolResult),
    "toolConfig field must be defined",
  ],
];

const onVertex = (model: string) => ({
  model,
  anthropic_version: "vertex-2023-10-16",
  max_tokens: 2000,
  ...messages(hi),
});

const VERTEX: Row[] = [
  ["a marker on the whole request", { ...onVertex("claude-opus-5"), cache_control: {} }, "Extra inputs"],
  [
    "adaptive thinking on 4.5",
    { ...onVertex("claude-haiku-4-5@20251001"), thinking: { type: "adaptive" } },
    "adaptive",
  ],
  [
    "a call's id",
    contents(said, { role: "model", parts: [{ functionCall: { id: "a", name: "buy" } }] }, answers()),
    "Cannot find field",
  ],
];

describe.each<[Protocol, Row[]]>([
  ["anthropic", ANTHROPIC],
  ["openai", OPENAI],
  ["google", GOOGLE],
  ["openrouter", OPENROUTER],
  ["compatible", COMPATIBLE],
  ["bedrock", BEDROCK],
  ["vertex", VERTEX],
])("%s", (protocol, rows) => {
  it.for(rows.filter((row) => row[2]))("refuses %s", async ([, body, message, status = 400]) => {
    const { mock, post } = await open(protocol);
    expect(await post(body)).toMatchObject({ status, text: expect.stringContaining(message) });
    expect(mock.rejections).toEqual([expect.stringContaining(message)]);
  });

  it.for(rows.filter((row) => !row[2]))("accepts %s", async ([, body]) => {
    const { mock, post } = await open(protocol);
    const { status } = await post(body);
    expect([status, ...mock.rejections]).toEqual([200]);
  });
});

it("wraps an upstream's refusal in OpenRouter's error", async () => {
  const { error } = (await (await open("openrouter")).post({ temperature: 0 })).body;
  expect(error).toMatchObject({ code: 400, message: "Provider returned error" });
  expect(JSON.parse(error.metadata.raw)).toMatchObject({
    type: "error",
    error: { type: "invalid_request_error" },
  });
});
