import { type Block, callsIn, type Thinking } from "../conversation.ts";
import type { StatusFault } from "../faults.ts";
import {
  type Fields,
  optionalObject,
  optionalObjects,
  optionalString,
  type Rejection,
  string,
} from "../json.ts";
import { claude } from "../profiles/claude.ts";
import { gemini } from "../profiles/gemini.ts";
import { gpt, reasoningIdOf } from "../profiles/gpt.ts";
import { plain } from "../profiles/local.ts";
import type { Profile } from "../profiles/profile.ts";
import { type Answer, deltasOf, json, type Wire } from "../wire.ts";
import { anthropicError } from "./anthropic.ts";
import { chatUsage, renderChat } from "./chat.ts";
import { onChat, readChat } from "./chat-input.ts";
import { googleError } from "./google.ts";
import { openaiError } from "./openai-errors.ts";

const KEEP_ALIVE = ": OPENROUTER PROCESSING\n\n";

/** One price for every model, so that a test can tell a reported cost from one out of a table. */
const USD_PER_MILLION = { input: 3.3, cacheRead: 0.33, cacheWrite: 4.125, output: 16.5 };

const FAULTS: Record<StatusFault, readonly [status: number, message: string]> = {
  "rate-limit": [429, "Rate limit exceeded. Please retry shortly."],
  overloaded: [503, "Provider returned error"],
  "server-error": [500, "Internal Server Error"],
  "no-credit": [402, "Insufficient credits. Add more to continue."],
  quota: [402, "This request requires more credits than the key's limit has left."],
  "spend-cap": [
    403,
    "Key limit exceeded (monthly limit). Manage it using https://openrouter.ai/settings/keys",
  ],
  "request-too-large": [413, "Request Entity Too Large"],
  "bad-key": [401, "No auth credentials found for key"],
};

/** A request names a provider by its slug, but the reply gives its display name. */
const PROVIDER_NAMES: Readonly<Record<string, string>> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  azure: "Azure",
  "amazon-bedrock": "Amazon Bedrock",
  "google-vertex": "Google",
  "google-ai-studio": "Google AI Studio",
};

/** Who serves a model, and how its reasoning travels in `reasoning_details`. */
interface Upstream {
  readonly name: string;
  readonly format: string;
  profileOf(model: string): Profile;
  errorOf(rejection: Rejection): Fields;
  /** The details that carry some of the text, and the one that carries the signature. */
  thought(text: string): Fields;
  seal(signature: string, answer: Answer): Fields | undefined;
}

const OTHER: Upstream = {
  name: "Other",
  format: "unknown",
  profileOf: () => onChat(plain),
  errorOf: ({ message, code }) => openaiError(message, code),
  thought: (text) => ({ type: "reasoning.text", text }),
  seal: () => undefined,
};

const ANTHROPIC: Upstream = {
  ...OTHER,
  name: "Anthropic",
  format: "anthropic-claude-v1",
  profileOf: claude,
  errorOf: ({ status, message }) => anthropicError(status, message),
  seal: (signature) => ({ type: "reasoning.text", signature }),
};

const GOOGLE: Upstream = {
  ...OTHER,
  name: "Google",
  format: "google-gemini-v1",
  profileOf: gemini,
  errorOf: ({ status, message }) => googleError(status, message),
  seal: (data, { blocks }) => ({ type: "reasoning.encrypted", id: callsIn(blocks)[0]?.id, data }),
};

const OPENAI: Upstream = {
  ...OTHER,
  name: "OpenAI",
  format: "openai-responses-v1",
  profileOf: (model) => onChat(gpt(model, "chat")),
  thought: (summary) => ({ type: "reasoning.summary", summary }),
  seal: (data, { tag }) => ({ type: "reasoning.encrypted", id: reasoningIdOf(tag), data }),
};

function upstreamOf(model: string): Upstream {
  // A leading tilde marks an alias for the latest model of a family.
  const [vendor] = model.replace(/^~/, "").split("/");
  return [ANTHROPIC, GOOGLE, OPENAI].find(({ name }) => vendor === name.toLowerCase()) ?? OTHER;
}

/** The first provider in `order` that `only` allows, if the request has either. */
function chosenProvider(body: Fields): string | undefined {
  const { order, only } = optionalObject(body, "provider") ?? {};
  const allowed = [order, only].flat().filter((each) => !Array.isArray(only) || only.includes(each));
  const slug = allowed.find((each) => typeof each === "string");
  return slug && (PROVIDER_NAMES[slug] ?? slug);
}

export const openrouter: Wire = {
  route: /^\/api\/v1\/chat\/completions$/,
  profileOf: (model) => upstreamOf(model).profileOf(model),
  costUsd,

  read(incoming) {
    const upstream = upstreamOf(string(incoming.body, "model"));
    return readChat(incoming, {
      thinking: readThinking(incoming.body),
      // OpenRouter's schema of a tool message has no `cache_control`.
      markedRoles: ["system", "developer", "user", "assistant"],
      withReasoning: (blocks, message) =>
        withDetails(blocks, optionalObjects(message, "reasoning_details") ?? [], upstream),
    });
  },

  reject(rejection, model) {
    const { status: code, message } = rejection;
    if (model === undefined) return json(code, { error: { code, message } });
    const upstream = upstreamOf(model);
    const metadata = { raw: JSON.stringify(upstream.errorOf(rejection)), provider_name: upstream.name };
    return json(code, { error: { code, message: "Provider returned error", metadata } });
  },

  fail(fault, { key, retryAfterSeconds }) {
    const [code, message] = FAULTS[fault];
    const error = { code, message: fault === "bad-key" ? `${message} ${key}` : message };
    return json(code, { error }, retryAfterSeconds);
  },

  overflow({ maxOutputTokens = 0 }, { inputTokens, windowTokens }) {
    if (inputTokens + maxOutputTokens <= windowTokens) return undefined;
    const message =
      `This endpoint's maximum context length is ${windowTokens} tokens. However, you requested about ` +
      `${inputTokens + maxOutputTokens} tokens (${inputTokens} of text input, ${maxOutputTokens} in the output).`;
    return json(400, { error: { code: 400, message } });
  },

  render(answer, { body, options }) {
    const upstream = upstreamOf(answer.model);
    const text = answer.reasoning?.text ?? "";
    const detail = (fields: Fields): Fields => ({ ...fields, format: upstream.format, index: 0 });
    const seal = answer.reasoning && upstream.seal(answer.reasoning.signature, answer);
    const seals = seal ? [detail(seal)] : [];
    const thoughts = text === "" ? [] : [detail(upstream.thought(text))];
    // The client joins pieces of text but not of a summary, and drops a piece that it has seen before.
    const pieces = upstream === OPENAI && text !== "" ? [text] : deltasOf(text);
    const details = upstream === ANTHROPIC && seal ? [detail({ ...seal, text })] : [...thoughts, ...seals];
    const { byok = false } = options;
    const cost = costUsd(answer.usage);
    const rendering = renderChat(answer, options, {
      reasoningDeltas: [
        ...pieces.map((reasoning) => ({
          reasoning,
          reasoning_details: [detail(upstream.thought(reasoning))],
        })),
        ...seals.map((each) => ({ reasoning_details: [each] })),
      ],
      reasoning: { reasoning: text || null, reasoning_details: details },
      usage: {
        ...chatUsage(answer),
        cost: byok ? 0 : cost,
        is_byok: byok,
        cost_details: { upstream_inference_cost: cost },
      },
      failure: {
        error: { code: 502, message: "Provider disconnected unexpectedly" },
        choices: [{ index: 0, delta: { content: "" }, finish_reason: "error" }],
      },
      extras: { provider: chosenProvider(body) ?? upstream.name },
    });
    return {
      ...rendering,
      opening: KEEP_ALIVE + rendering.opening,
      content: [KEEP_ALIVE, ...rendering.content],
    };
  },
};

function costUsd({ inputTokens, cachedTokens, cacheWriteTokens, outputTokens }: Answer["usage"]): number {
  const { input, cacheRead, cacheWrite, output } = USD_PER_MILLION;
  const freshTokens = inputTokens - cachedTokens - cacheWriteTokens;
  return (
    (freshTokens * input + cachedTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) /
    1e6
  );
}

/** OpenRouter turns an effort or a budget into whatever the upstream model takes. */
function readThinking(body: Fields): Thinking {
  const reasoning = optionalObject(body, "reasoning");
  if (!reasoning) return { mode: "default", shown: true };
  const effort = optionalString(reasoning, "effort");
  const isOff = effort === "none" || reasoning.enabled === false;
  return { mode: isOff ? "off" : "on", effort, shown: reasoning.exclude !== true };
}

function withDetails(blocks: Block[], details: ReadonlyArray<Fields>, upstream: Upstream): Block[] {
  if (upstream === OTHER) return blocks;
  const said = [...blocks];
  const reasoning: Block[] = [];
  for (const detail of details) {
    const id = optionalString(detail, "id");
    const signature = optionalString(detail, "signature") ?? optionalString(detail, "data");
    if (signature === undefined && upstream !== ANTHROPIC) continue;
    // Gemini's signature finds its call by id, and is lost to it if the id has changed.
    const at = upstream === GOOGLE ? said.findIndex((block) => block.type === "call" && block.id === id) : -1;
    const call = said[at];
    if (call?.type === "call") said[at] = { ...call, signature };
    else reasoning.push({ type: "reasoning", id, signature, text: optionalString(detail, "text") ?? "" });
  }
  return [...reasoning, ...said];
}
