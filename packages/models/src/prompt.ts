import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { Message, ModelRequest, Part } from "@longhaul/core";
import * as Predicate from "effect/Predicate";

type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];

/** Servers reject an assistant message with nothing in it. */
const SILENCE: AssistantPart = { type: "text", text: "(no reply)" };

const LONGEST_BOUND = 1000;

/** A request as the AI SDK takes it. What would make a server reject it is repaired here, never in history. */
export function toCallOptions({
  briefing,
  messages,
  tools,
  options,
}: ModelRequest): LanguageModelV3CallOptions {
  return {
    prompt: [{ role: "system", content: briefing.toWellFormed() }, ...messages.map(toWire)],
    temperature: options.temperature,
    maxOutputTokens: options.maxOutputTokens,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: "function",
        name,
        description,
        inputSchema: withoutLongBounds(parameters),
      })),
      toolChoice: options.toolChoice && { type: options.toolChoice },
    }),
  };
}

/**
 * llama.cpp unrolls a length bound into its grammar, and past about 2,000 silently drops the whole
 * grammar. The tool still refuses what is too long.
 */
function withoutLongBounds(schema: object): object {
  const text = JSON.stringify(schema, (key, value: unknown) =>
    /^max(Length|Items)$/.test(key) && Predicate.isNumber(value) && value > LONGEST_BOUND ? undefined : value,
  );
  return JSON.parse(text) as object;
}

function toWire(message: Message): LanguageModelV3Message {
  if (message.role === "user")
    return { role: "user", content: [{ type: "text", text: message.text.toWellFormed() }] };
  if (message.role === "tool") {
    const output = { type: "text", value: message.text.toWellFormed() } as const;
    return {
      role: "tool",
      content: [{ type: "tool-result", toolCallId: message.callId, toolName: message.tool, output }],
    };
  }
  const content = message.parts
    .filter((part) => part.type !== "text" || part.text.trim() !== "")
    .map(partToWire);
  return {
    role: "assistant",
    content: content.some((part) => part.type !== "reasoning") ? content : [...content, SILENCE],
  };
}

function partToWire(part: Part): AssistantPart {
  const providerOptions = part.opaque as SharedV3ProviderOptions | undefined;
  return part.type === "call"
    ? {
        type: "tool-call",
        toolCallId: part.id,
        toolName: part.tool,
        input: inputOf(part.arguments),
        providerOptions,
      }
    : { type: part.type, text: part.text.toWellFormed(), providerOptions };
}

/** Broken arguments in a history make llama.cpp and vLLM refuse every later request. */
function inputOf(text: string): object {
  try {
    const input: unknown = JSON.parse(text.trim() || "{}", (_, value: unknown) =>
      Predicate.isString(value) ? value.toWellFormed() : value,
    );
    if (Predicate.isObject(input)) return input;
  } catch {
    // Shown to the model as text, below.
  }
  return { invalid_arguments: text.toWellFormed() };
}
