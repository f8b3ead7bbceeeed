import type { ModelReply } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import type { Call, Protocol, Settings } from "../protocol.ts";
import type { Collected } from "../stream.ts";
import { billedIn } from "../usage.ts";
import { upstreamSettings } from "./chat-options.ts";
import { withMendedStreams } from "./chat-stream.ts";
import { cacheControl, isClaude } from "./claude.ts";

const GEMINI = /^~?google\/gemini/;

export function openrouter(id: string): Protocol {
  return {
    hosting: { usualUrl: "https://openrouter.ai/api/v1" },
    async open({ fetch, ...connection }) {
      // Or it prints a line for each of Gemini's unsigned thoughts, on every turn.
      (globalThis as { AI_SDK_LOG_WARNINGS?: unknown }).AI_SDK_LOG_WARNINGS ??= false;
      const { createOpenRouter } = await import("@openrouter/ai-sdk-provider");
      const options = { ...connection, fetch: withMendedStreams(fetch), compatibility: "strict" } as const;
      return createOpenRouter(options).chat(id);
    },
    optionsKey: "openrouter",
    keyHeader: "authorization",
    bindsPrefix: isClaude(id),
    checksOpenTurn: GEMINI.test(id),
    hasInlineThoughts: true,
    sendsBill: true,
    settings,
    // The briefing and tools stay cached through a trim.
    prepare([first], call) {
      if (needsMarkers(call) && first?.role === "system")
        first.providerOptions = { openrouter: { cacheControl: cacheControl(call) } };
    },
    read,
  };
}

function needsMarkers({ id, rejected }: Call): boolean {
  return isClaude(id) && !rejected.has("cacheMarkers");
}

function settings(call: Call): Settings {
  const { reasoningEffort: effort } = call.options;
  return {
    ...upstreamSettings(call),
    own: {
      usage: { include: true },
      // Otherwise it may cut the middle out of a long context, and say nothing.
      transforms: [],
      // Its tool messages have no field for a marker. One on the request stands for one on the last block.
      ...(needsMarkers(call) && { cache_control: cacheControl(call) }),
      ...(effort && { reasoning: { effort } }),
      // Gemini's signatures do not carry over between its two upstreams.
      ...(GEMINI.test(call.id) && { provider: { order: ["google-ai-studio"], allow_fallbacks: false } }),
    },
  };
}

function read({ metadata, rawUsage }: Collected): Partial<ModelReply> {
  const costUsd = billedIn(rawUsage);
  const provider = metadata.openrouter?.provider;
  return {
    ...(costUsd !== undefined && { costUsd }),
    ...(Predicate.isString(provider) && { servedBy: provider }),
  };
}
