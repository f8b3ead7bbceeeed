import { type Block, type Entry, markerOf, type Thinking, toolOf } from "../conversation.ts";
import type { StatusFault } from "../faults.ts";
import {
  contentParts,
  contentText,
  type Fields,
  number,
  object,
  objects,
  oneOf,
  optionalNumber,
  optionalObject,
  optionalObjects,
  optionalString,
  parseJson,
  Rejection,
  string,
} from "../json.ts";
import { claude } from "../profiles/claude.ts";
import { checkClaudeEffort } from "../profiles/efforts.ts";
import { versionOf } from "../profiles/profile.ts";
import {
  type Answer,
  type Chunk,
  deltasOf,
  event,
  type Incoming,
  json,
  type Rendering,
  type Sizes,
  type Wire,
} from "../wire.ts";

const BODY_BYTES_MAX = 32 * 1024 * 1024;
const BINDING_BETA = "thinking-binding-controls-2026-08-01";
const TOO_LARGE = "Request exceeds the maximum allowed number of bytes.";

const ERROR_TYPES: Readonly<Record<number, string>> = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  500: "api_error",
  529: "overloaded_error",
};

const FAULTS: Record<StatusFault, readonly [status: number, message: string, details?: Fields]> = {
  "rate-limit": [429, "This request would exceed your organization's rate limit of input tokens per minute."],
  overloaded: [529, "Overloaded"],
  "server-error": [500, "Internal server error"],
  "no-credit": [400, "Your credit balance is too low to access the Anthropic API."],
  quota: [429, "You have reached your API usage limits.", { error_code: "enforced_spend_limit_reached" }],
  "spend-cap": [
    400,
    "You have reached your specified API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.",
  ],
  "request-too-large": [413, TOO_LARGE],
  "bad-key": [401, "invalid x-api-key"],
};

const STOPS = {
  end: "end_turn",
  calls: "tool_use",
  "output-cap": "max_tokens",
  window: "model_context_window_exceeded",
  refusal: "refusal",
};

export function anthropicError(status: number, message: string, details?: Fields): Fields {
  return { type: "error", error: { type: ERROR_TYPES[status], message, details }, request_id: "req_mock" };
}

export function promptTooLong({ inputTokens, windowTokens }: Sizes): string {
  return `prompt is too long: ${inputTokens} tokens > ${windowTokens} maximum`;
}

export function writesByLifetime({ usage, hourWriteTokens }: Answer): Fields {
  return {
    ephemeral_5m_input_tokens: usage.cacheWriteTokens - hourWriteTokens,
    ephemeral_1h_input_tokens: hourWriteTokens,
  };
}

export const anthropic: Wire = {
  route: /^\/v1\/messages$/,
  profileOf: claude,
  render: (answer) => renderMessages(answer, event),

  read(incoming) {
    const { body, text } = incoming;
    if (Buffer.byteLength(text) > BODY_BYTES_MAX) throw new Rejection(TOO_LARGE, { status: 413 });
    const system = body.system === "" ? [] : contentParts(body, "system").map(readBlock);
    const messages = objects(body, "messages").map(
      (message): Entry => ({
        role: oneOf(message, "role", ["user", "assistant"]),
        blocks: contentParts(message, "content").map(readBlock),
      }),
    );
    return {
      model: string(body, "model"),
      streams: body.stream === true,
      tools: (optionalObjects(body, "tools") ?? []).map((tool) =>
        toolOf(string(tool, "name"), tool, object(tool, "input_schema")),
      ),
      entries: system.length > 0 ? [{ role: "system", blocks: system }, ...messages] : messages,
      thinking: readThinking(incoming),
      maxOutputTokens: number(body, "max_tokens"),
      temperature: optionalNumber(body, "temperature"),
      requiresCall: optionalObject(body, "tool_choice")?.type === "any",
      marker: markerOf(body),
    };
  },

  reject: ({ status, message }) => json(status, anthropicError(status, message)),

  fail(fault, { key, retryAfterSeconds }) {
    const [status, message, details] = FAULTS[fault];
    const said = fault === "bad-key" ? `${message}: ${key}` : message;
    return json(status, anthropicError(status, said, details), retryAfterSeconds);
  },

  overflow({ model, maxOutputTokens = 0 }, { inputTokens, windowTokens }) {
    const refuse = (message: string) => json(400, anthropicError(400, message));
    if (inputTokens > windowTokens) return refuse(promptTooLong({ inputTokens, windowTokens }));
    // Newer models start anyway, and stop when the window is full.
    if (versionOf(model) >= 4.5 || inputTokens + maxOutputTokens <= windowTokens) return undefined;
    return refuse(
      `input length and \`max_tokens\` exceed context limit: ${inputTokens} + ${maxOutputTokens} > ${windowTokens}`,
    );
  },
};

export function readBlock(from: Fields): Block {
  const marker = markerOf(from);
  switch (oneOf(from, "type", ["text", "thinking", "redacted_thinking", "tool_use", "tool_result"])) {
    case "text":
      return { type: "text", text: string(from, "text"), marker };
    case "thinking":
      return { type: "reasoning", text: string(from, "thinking"), signature: string(from, "signature") };
    case "redacted_thinking":
      return { type: "reasoning", text: "", signature: string(from, "data") };
    case "tool_use": {
      const text = JSON.stringify(object(from, "input"));
      return { type: "call", id: string(from, "id"), tool: string(from, "name"), text, marker };
    }
    case "tool_result": {
      const inner = contentParts(from, "content").map(markerOf).find(Boolean);
      const text = contentText(from, "content");
      return { type: "result", id: string(from, "tool_use_id"), text, marker: marker ?? inner };
    }
  }
}

function readThinking({ body, headers }: Incoming): Thinking {
  const thinking = optionalObject(body, "thinking") ?? {};
  const binding = optionalObject(thinking, "block_binding");
  if (binding && !headers["anthropic-beta"]?.includes(BINDING_BETA)) {
    throw new Rejection("thinking.block_binding: Extra inputs are not permitted");
  }
  const effort = optionalString(optionalObject(body, "output_config") ?? {}, "effort");
  checkClaudeEffort(string(body, "model"), effort);
  const modes: Record<string, Thinking["mode"]> = { default: "default", enabled: "budget", disabled: "off" };
  return {
    mode: modes[optionalString(thinking, "type") ?? "default"] ?? "adaptive",
    budgetTokens: optionalNumber(thinking, "budget_tokens"),
    effort,
    shown: thinking.display === undefined ? undefined : thinking.display !== "omitted",
    dropsMismatched: binding?.prefix_mismatch_behavior === "drop_block",
  };
}

interface Piece {
  readonly start: Fields;
  readonly deltas: ReadonlyArray<Fields>;
  readonly whole: Fields;
}

function piecesOf({ reasoning, blocks }: Answer): Piece[] {
  const pieces = blocks.map((block): Piece => {
    if (block.type === "text") {
      const deltas = deltasOf(block.text).map((text) => ({ type: "text_delta", text }));
      return { start: { type: "text", text: "" }, deltas, whole: { type: "text", text: block.text } };
    }
    const start = { type: "tool_use", id: block.id, name: block.tool, input: {} };
    const deltas = deltasOf(block.text).map((partial_json) => ({ type: "input_json_delta", partial_json }));
    return { start, deltas, whole: { ...start, input: parseJson(block.text) ?? {} } };
  });
  if (!reasoning) return pieces;
  const { text, signature } = reasoning;
  const thoughts = deltasOf(text).map((thinking) => ({ type: "thinking_delta", thinking }));
  const thinking = {
    start: { type: "thinking", thinking: "", signature: "" },
    deltas: [...thoughts, { type: "signature_delta", signature }],
    whole: { type: "thinking", thinking: text, signature },
  };
  return [thinking, ...pieces];
}

/** `emit` frames one event, which Bedrock does in its own way. */
export function renderMessages(answer: Answer, emit: (type: string, fields?: Fields) => Chunk): Rendering {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens } = answer.usage;
  const usage = {
    input_tokens: inputTokens - cachedTokens - cacheWriteTokens,
    cache_read_input_tokens: cachedTokens,
    cache_creation_input_tokens: cacheWriteTokens,
    output_tokens: outputTokens,
  };
  // The split by lifetime is in a stream's first event only, and not in its last count.
  const detailed = { ...usage, cache_creation: writesByLifetime(answer) };
  const message = { id: `msg_${answer.tag}`, type: "message", role: "assistant", model: answer.model };
  const delta = { stop_reason: STOPS[answer.stop], stop_sequence: null };
  const pieces = piecesOf(answer);
  return {
    opening: emit("message_start", {
      message: { ...message, content: [], stop_reason: null, usage: { ...detailed, output_tokens: 1 } },
    }),
    content: [
      emit("ping"),
      ...pieces.flatMap(({ start, deltas }, index) => [
        emit("content_block_start", { index, content_block: start }),
        ...deltas.map((each) => emit("content_block_delta", { index, delta: each })),
        emit("content_block_stop", { index }),
      ]),
    ],
    closing: [emit("message_delta", { delta, usage }), emit("message_stop")],
    failure: emit("error", anthropicError(529, "Overloaded")),
    whole: { ...message, content: pieces.map((piece) => piece.whole), ...delta, usage: detailed },
  };
}
