import type { MetadataExtractor } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { ModelReply } from "@longhaul/core";
import { cachePoints } from "../prompt.ts";
import type { Call, Protocol, Settings } from "../protocol.ts";
import type { Collected } from "../stream.ts";
import { fieldAt, withCacheCounts } from "../usage.ts";
import { upstreamSettings } from "./chat-options.ts";
import { withMendedStreams } from "./chat-stream.ts";
import { cacheControl, isClaude } from "./claude.ts";
import { REASONING_GPT } from "./responses.ts";

/** Stored replies have their signatures under this name. */
const NAME = "compatible";
/** Kimi takes an empty text for missing reasoning. */
const NO_REASONING = " ";

/** Chat Completions, as local servers, gateways and most other hosts speak it. */
export function chat(id: string): Protocol {
  return {
    open: async ({ fetch, ...connection }) =>
      (await import("@ai-sdk/openai-compatible"))
        .createOpenAICompatible({
          ...connection,
          fetch: withMendedStreams(fetch),
          name: NAME,
          includeUsage: true,
          metadataExtractor: reasoningField,
        })
        .chatModel(id),
    optionsKey: NAME,
    keyHeader: "authorization",
    hasInlineThoughts: true,
    checksOpenTurn: /gemini/i.test(id),
    settings,
    prepare(prompt, call) {
      for (const message of prompt) if (message.role === "assistant") returnReasoning(message, call);
      if (isClaude(id)) for (const message of cachePoints(prompt, call)) mark(message, call);
    },
    read,
  };
}

function settings(call: Call): Settings {
  const { reasoningEffort, maxOutputTokens } = call.options;
  // These models reject the usual name of the cap.
  const renamesCap = REASONING_GPT.test(call.id) || call.rejected.has("capName");
  return {
    ...upstreamSettings(call),
    ...(renamesCap && { maxOutputTokens: undefined }),
    own: { reasoningEffort, ...(renamesCap && { max_completion_tokens: maxOutputTokens }) },
  };
}

/** Notes when a server calls its reasoning `reasoning`, where the SDK assumes `reasoning_content`. */
const reasoningField: MetadataExtractor = {
  extractMetadata: () => Promise.resolve(undefined),
  createStreamExtractor() {
    let isRenamed = false;
    return {
      processChunk(chunk) {
        const delta = fieldAt(chunk, "choices", "0", "delta");
        isRenamed ||= Boolean(fieldAt(delta, "reasoning")) && !fieldAt(delta, "reasoning_content");
      },
      buildMetadata: () => (isRenamed ? { chat: { field: "reasoning" } } : undefined),
    };
  },
};

function read({ parts, metadata: { chat }, usage, rawUsage }: Collected): Partial<ModelReply> {
  return {
    parts: parts.map((part) =>
      part.type === "reasoning" && chat ? { ...part, opaque: { chat: { field: "reasoning" } } } : part,
    ),
    // The SDK knows only OpenAI's name for cache reads, and gives 0 where the server said nothing.
    usage: usage && withCacheCounts(usage, rawUsage),
  };
}

/**
 * Sends reasoning back in the field that it came in: DeepSeek and Kimi require `reasoning_content`,
 * which Groq and Cerebras reject. Gemini's signatures go where the SDK looks for them.
 */
function returnReasoning(
  message: Extract<LanguageModelV3Message, { role: "assistant" }>,
  { rejected }: Call,
): void {
  const thoughts = message.content.filter((part) => part.type === "reasoning");
  message.content = message.content.filter((part) => part.type !== "reasoning");
  for (const part of message.content)
    if (part.providerOptions?.[NAME]) part.providerOptions = { google: part.providerOptions[NAME] };
  const isRequired = rejected.has("missingReasoning");
  const text = thoughts.map((part) => part.text).join("") || (isRequired ? NO_REASONING : "");
  if (text === "" || rejected.has("returnedReasoning")) return;
  const field = thoughts[0]?.providerOptions?.chat && !isRequired ? "reasoning" : "reasoning_content";
  message.providerOptions = { openaiCompatible: { [field]: text } };
}

/** Gateways such as LiteLLM take a marker on a part of a message's content. */
function mark(message: LanguageModelV3Message, call: Call): void {
  const last = message.role === "system" ? message : message.content.at(-1);
  if (!last) return;
  const cache_control = cacheControl(call);
  const text = fieldAt(last, "content") ?? fieldAt(last, "text") ?? fieldAt(last, "output", "value");
  const isOneOfParts = message.role === "user" && message.content.length > 1;
  last.providerOptions = {
    openaiCompatible: isOneOfParts
      ? { cache_control }
      : { content: [{ type: "text", text: text as string, cache_control }] },
  };
}
