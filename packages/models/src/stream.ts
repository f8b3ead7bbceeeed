import type {
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from "@ai-sdk/provider";
import type { ModelReply, Part, Usage } from "@longhaul/core";

interface Passage {
  readonly type: "text" | "reasoning";
  text: string;
  opaque?: Part["opaque"];
}

/** Gathers a stream into one reply. A stream that reports an error, or just stops, yields none. */
export async function collect(stream: AsyncIterable<LanguageModelV3StreamPart>): Promise<ModelReply> {
  const parts: Part[] = [];
  const open = new Map<string, Passage>();
  let servedModel: string | undefined;

  for await (const event of stream) {
    switch (event.type) {
      case "text-start":
      case "reasoning-start": {
        const passage: Passage = { type: event.type === "text-start" ? "text" : "reasoning", text: "" };
        open.set(event.id, passage);
        parts.push(passage);
        attach(passage, event.providerMetadata);
        break;
      }
      case "text-delta":
      case "reasoning-delta":
      case "text-end":
      case "reasoning-end": {
        const passage = open.get(event.id) as Passage;
        if ("delta" in event) passage.text += event.delta;
        attach(passage, event.providerMetadata);
        break;
      }
      case "tool-call":
        parts.push(
          attach(
            { type: "call", id: event.toolCallId, tool: event.toolName, arguments: event.input },
            event.providerMetadata,
          ),
        );
        break;
      case "response-metadata":
        servedModel = event.modelId ?? servedModel;
        break;
      case "error":
        throw event.error;
      case "finish":
        return { parts, finishReason: event.finishReason.unified, usage: usageOf(event.usage), servedModel };
      default:
    }
  }
  throw new Error("The stream ended before the reply did.");
}

function attach<P extends Part>(part: P, metadata: SharedV3ProviderMetadata | undefined): P {
  return metadata ? Object.assign(part, { opaque: metadata }) : part;
}

function usageOf({ inputTokens: input, outputTokens: output }: LanguageModelV3Usage): Usage | undefined {
  if (input.total === undefined || output.total === undefined) return undefined;
  return {
    inputTokens: input.total,
    outputTokens: output.total,
    cachedTokens: input.cacheRead,
    cacheWriteTokens: input.cacheWrite,
    reasoningTokens: output.reasoning,
  };
}
