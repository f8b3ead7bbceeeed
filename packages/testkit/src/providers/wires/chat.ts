import { callsIn } from "../conversation.ts";
import { type Fields, parseJson } from "../json.ts";
import type { ServiceOptions } from "../options.ts";
import { type Answer, data, deltasOf, type Rendering } from "../wire.ts";
import { contentOf } from "./chat-content.ts";

const STOPS = {
  end: "stop",
  calls: "tool_calls",
  "output-cap": "length",
  window: "length",
  refusal: "content_filter",
};

export function chatUsage({ usage }: Answer): Fields {
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cachedTokens, cache_write_tokens: usage.cacheWriteTokens },
    completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
  };
}

type ToolCall = {
  readonly id: string;
  readonly type: "function";
  readonly function: { readonly name: string; readonly arguments: unknown };
};

/** Where services that speak Chat differ in their replies. */
export interface Dialect {
  readonly reasoningDeltas: ReadonlyArray<Fields>;
  readonly reasoning: Fields;
  readonly usage: Fields | undefined;
  readonly failure: Fields;
  readonly extras?: Fields;
  /** Replaces the reason that the protocol would give. */
  readonly finishReason?: string;
  /** Whether each call comes in one delta that has no index, as Gemini's do. */
  readonly streamsWholeCalls?: boolean;
  callsOf?(calls: ToolCall[]): ToolCall[];
}

export function renderChat(answer: Answer, options: ServiceOptions, dialect: Dialect): Rendering<string> {
  const { usage, extras } = dialect;
  const head = { id: `chatcmpl-${answer.tag}`, created: 1_790_000_000, model: answer.model, ...extras };
  const chunk = (fields: Fields) => data({ ...head, object: "chat.completion.chunk", ...fields });
  const step = (delta: Fields, finish_reason: string | null = null) =>
    chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const text = contentOf(answer, options);
  const parsed = toolCallsOf(answer, options);
  const calls = dialect.callsOf?.(parsed) ?? parsed;
  const callDeltas = dialect.streamsWholeCalls ? calls : calls.flatMap(deltasOfCall);
  const message = {
    role: "assistant",
    content: text || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    ...(!options.thinkTags && dialect.reasoning),
  };
  const stop = answer.stop === "calls" && calls.length === 0 ? "end" : answer.stop;
  const finish_reason = options.finishReason === false ? null : (dialect.finishReason ?? STOPS[stop]);
  return {
    opening: step({ role: "assistant", content: "" }),
    content: [
      ...(options.thinkTags ? [] : dialect.reasoningDeltas),
      ...deltasOf(text).map((content) => ({ content })),
      ...callDeltas.map((delta) => ({ tool_calls: [delta] })),
    ].map((delta) => step(delta)),
    closing: [step({}, finish_reason), ...(usage ? [chunk({ choices: [], usage })] : []), "data: [DONE]\n\n"],
    failure: data(dialect.failure),
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
  };
}

function toolCallsOf({ blocks }: Answer, { toolParser, objectArguments }: ServiceOptions): ToolCall[] {
  if (toolParser === false) return [];
  return callsIn(blocks).map(({ id, tool, text }) => ({
    id,
    type: "function",
    function: { name: tool, arguments: objectArguments ? (parseJson(text) ?? text) : text },
  }));
}

function deltasOfCall(call: ToolCall, index: number): Fields[] {
  const { name, arguments: given } = call.function;
  if (typeof given !== "string") return [{ index, ...call }];
  return [
    { index, ...call, function: { name, arguments: "" } },
    ...deltasOf(given).map((delta) => ({ index, function: { arguments: delta } })),
  ];
}
