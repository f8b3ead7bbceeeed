import type { LanguageModelV3Usage } from "@ai-sdk/provider";
import { type ModelRequest, type Part, sum, textOf, type Usage } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { countTokens } from "./tokens.ts";

/** A value inside a provider's own JSON, whose shape no SDK has checked. */
export function fieldAt(json: unknown, ...path: ReadonlyArray<string>): unknown {
  return path.reduce((value, key) => (Predicate.hasProperty(value, key) ? value[key] : undefined), json);
}

/** Counts that cannot be true are left out, and then estimated, rather than costing us the reply. */
export function usageOf({
  inputTokens: input,
  outputTokens: output,
  raw,
}: LanguageModelV3Usage): Usage | undefined {
  const [inputTokens, stated] = [countOf(input.total), countOf(output.total)];
  if (!inputTokens || stated === undefined) return undefined;
  const reasoning = countOf(output.reasoning) ?? 0;
  // xAI, and Gemini over Chat, leave reasoning out of the output, and count it only in the total.
  const uncounted =
    Math.max(0, (countOf(raw?.total_tokens) ?? 0) - inputTokens - stated) ||
    (reasoning > stated ? reasoning : 0);
  return {
    inputTokens,
    outputTokens: stated + uncounted,
    cachedTokens: countOf(input.cacheRead),
    cacheWriteTokens: countOf(input.cacheWrite),
    reasoningTokens: reasoning || uncounted || countOf(output.reasoning),
  };
}

/** Reads the cache's counts from a Chat Completions reply, under each name that hosts give them. */
export function withCacheCounts(usage: Usage, raw: unknown): Usage {
  const countAt = (...path: string[]): number | undefined => countOf(fieldAt(raw, ...path));
  const cachedTokens =
    countAt("prompt_tokens_details", "cached_tokens") ??
    countAt("prompt_cache_hit_tokens") ??
    countAt("cache_read_input_tokens") ??
    countAt("cached_tokens");
  const cacheWriteTokens =
    countAt("prompt_tokens_details", "cache_write_tokens") ?? countAt("cache_creation_input_tokens");
  const inCache = (cachedTokens ?? 0) + (cacheWriteTokens ?? 0);
  // Some gateways count the input as Anthropic does, without what the cache has.
  const inputTokens = usage.inputTokens + (inCache > usage.inputTokens ? inCache : 0);
  return { ...usage, inputTokens, cachedTokens, cacheWriteTokens };
}

/** Reads the `usage` of a reply that no SDK has read: one of Chat Completions, Responses or Anthropic's Messages. */
export function reportedUsage(raw: unknown): Usage | undefined {
  const countAt = (...path: string[]): number | undefined => countOf(fieldAt(raw, ...path));
  const isChat = countAt("prompt_tokens") !== undefined;
  const [input, output] = isChat ? ["prompt_tokens", "completion_tokens"] : ["input_tokens", "output_tokens"];
  // Only Anthropic's form has these two beside its input, which leaves them out.
  const [read, written] = isChat
    ? []
    : [countAt("cache_read_input_tokens"), countAt("cache_creation_input_tokens")];
  const usage = usageOf({
    inputTokens: {
      total: (countAt(input) ?? 0) + (read ?? 0) + (written ?? 0),
      noCache: undefined,
      cacheRead: read ?? countAt(`${input}_details`, "cached_tokens"),
      cacheWrite: written ?? countAt(`${input}_details`, "cache_write_tokens"),
    },
    outputTokens: {
      total: countAt(output),
      text: undefined,
      reasoning: countAt(`${output}_details`, "reasoning_tokens"),
    },
    raw: { total_tokens: countAt("total_tokens") },
  });
  return usage && isChat ? withCacheCounts(usage, raw) : usage;
}

/** What OpenRouter says that a reply cost, in USD. */
export function billedIn(rawUsage: unknown): number | undefined {
  const cost = fieldAt(rawUsage, "cost");
  if (!Predicate.isNumber(cost)) return undefined;
  const upstream = fieldAt(rawUsage, "cost_details", "upstream_inference_cost");
  // With the user's own key, `cost` is only OpenRouter's fee. Other replies repeat `cost` as the upstream's.
  const isOwnKey = fieldAt(rawUsage, "is_byok") ?? cost === 0;
  return cost + (isOwnKey && Predicate.isNumber(upstream) ? upstream : 0);
}

export function countOf(tokens: unknown): number | undefined {
  return Number.isSafeInteger(tokens) && (tokens as number) >= 0 ? (tokens as number) : undefined;
}

/** By our own tokenizer, and as if nothing were cached. */
export function estimatedUsage(
  { briefing, tools, messages }: ModelRequest,
  parts: ReadonlyArray<Part>,
): Usage {
  const tokensIn = (text: string): number => (text === "" ? 0 : countTokens({ role: "user", text }));
  return {
    inputTokens: tokensIn(briefing + JSON.stringify(tools)) + sum(messages, countTokens),
    outputTokens: countTokens({ role: "assistant", parts }) + tokensIn(textOf(parts, "reasoning")),
  };
}
