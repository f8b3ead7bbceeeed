import type { LanguageModelV3StreamPart, SharedV3ProviderMetadata, SharedV3Warning } from "@ai-sdk/provider";
import type { ModelReply, Part } from "@longhaul/core";
import * as Result from "effect/Result";
import { usageOf } from "./usage.ts";

type Draft<P = Part> = { -readonly [Key in keyof P]: P[Key] };
type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;

export interface Collected extends Pick<ModelReply, "parts" | "finishReason" | "usage" | "servedModel"> {
  readonly metadata: SharedV3ProviderMetadata;
  /** The counts in the provider's own words. */
  readonly rawUsage: unknown;
  readonly warnings: ReadonlyArray<SharedV3Warning>;
}

/** A stream that failed after the model had begun to write, which may be billed. */
export class BrokenStream extends Error {
  readonly parts: ReadonlyArray<Part>;

  constructor(parts: ReadonlyArray<Part>, cause: unknown) {
    super("", { cause });
    this.parts = parts;
  }
}

/** Stands in for the `finish_reason` of a Chat stream that ended without one. */
export const UNSTATED_REASON = "unstated";
/** Gemini's and Bedrock's reasons for a call that they could not read. */
const MALFORMED_CALL = /MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL|malformed_tool_use/;

/** Reasons that servers give when they drop a reply: vLLM and SGLang, DeepSeek, GLM, OpenRouter and Gemini. */
const ABORTED = /^(?:abort|insufficient_system_resource|(?:\w+_)?error|OTHER)$/;

/** In the words that a run knows. */
function reasonOf({ raw = "", unified }: Finish["finishReason"]): string {
  if (MALFORMED_CALL.test(raw)) return "malformed-call";
  if (raw === "model_context_window_exceeded") return "window-full";
  // GLM's word for a reply that its classifier stopped.
  return raw === "sensitive" ? "content-filter" : unified;
}

/** Gathers a stream into one reply. One that reports an error, or just stops, yields none. */
export async function collect(stream: AsyncIterable<LanguageModelV3StreamPart>): Promise<Collected> {
  const parts: Draft[] = [];
  /** Some SDKs give one id to each passage in turn. */
  const current = new Map<string, Draft>();
  let servedModel: string | undefined;
  let warnings: Collected["warnings"] = [];

  const begin = (key: string, part: Draft): Draft => {
    parts.push(part);
    current.set(key, part);
    return part;
  };
  const callOf = (id: string, tool: string): Draft =>
    current.get(`call ${id}`) ?? begin(`call ${id}`, { type: "call", id, tool, arguments: "" });

  /** The part that an event is about. */
  function apply(event: LanguageModelV3StreamPart): Draft | undefined {
    switch (event.type) {
      case "text-start":
        return begin(`text ${event.id}`, { type: "text", text: "" });
      case "reasoning-start":
        return begin(`reasoning ${event.id}`, { type: "reasoning", text: "" });
      case "tool-input-start":
        return callOf(event.id, event.toolName);
      case "text-delta":
      case "reasoning-delta":
      case "text-end":
      case "reasoning-end": {
        const passage = current.get(`${event.type.split("-")[0]} ${event.id}`);
        if (passage && "text" in passage && "delta" in event) passage.text += event.delta;
        return passage;
      }
      case "tool-input-delta": {
        const call = current.get(`call ${event.id}`);
        if (call?.type === "call") call.arguments += event.delta;
        return undefined;
      }
      case "tool-call": {
        const call = callOf(event.toolCallId, event.toolName);
        // OpenRouter's SDK turns broken arguments into {}, and the agent must hear that they were broken.
        if (call.type === "call" && (event.input !== "{}" || call.arguments === ""))
          call.arguments = event.input;
        current.delete(`call ${event.toolCallId}`);
        return call;
      }
      case "stream-start":
        warnings = event.warnings;
        return undefined;
      case "response-metadata":
        servedModel = event.modelId ?? servedModel;
        return undefined;
      case "error":
        throw event.error;
      default:
        return undefined;
    }
  }

  try {
    for await (const event of stream) {
      if (event.type === "finish" && isWhole(event, parts)) {
        const { finishReason, usage, providerMetadata: metadata = {} } = event;
        return {
          parts,
          finishReason: reasonOf(finishReason),
          usage: usageOf(usage),
          rawUsage: usage.raw,
          servedModel,
          metadata,
          warnings,
        };
      }
      const part = apply(event);
      if (part && "providerMetadata" in event && event.providerMetadata)
        part.opaque = event.providerMetadata as Part["opaque"];
    }
    throw new Error("The stream ended before the reply did.");
  } catch (cause) {
    throw parts.length > 0 ? new BrokenStream(parts, cause) : cause;
  }
}

/** Some SDKs make up a finish when a stream is cut. A real one has the provider's reason, or its counts. */
function isWhole({ finishReason, usage }: Finish, parts: ReadonlyArray<Part>): boolean {
  if (ABORTED.test(finishReason.raw ?? "")) return false;
  // A gateway may also write [DONE] when its upstream breaks off, which shows in what is missing.
  if (finishReason.raw === UNSTATED_REASON && usage.outputTokens.total === undefined) {
    const last = parts.at(-1);
    if (last?.type !== "call") return last?.type === "text";
    return Result.isSuccess(Result.try((): unknown => JSON.parse(last.arguments || "{}")));
  }
  return (
    finishReason.raw !== undefined ||
    (usage.outputTokens.total !== undefined && finishReason.unified !== "other")
  );
}
