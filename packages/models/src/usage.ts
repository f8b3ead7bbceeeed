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
