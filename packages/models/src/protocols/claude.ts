import type { LanguageModelV3Message } from "@ai-sdk/provider";
import { cachePoints } from "../prompt.ts";
import type { Call, Protocol, Settings } from "../protocol.ts";
import { leftOut } from "../rejections.ts";
import { THINKING_BUDGETS } from "./budgets.ts";

/** The rest of the output cap is kept for the answer. */
const MOST_THINKING_SHARE = 0.8;
/** Anthropic requires a cap. */
const OUTPUT_CAP = 32_000;

export function isClaude(id: string): boolean {
  return /claude|^~?anthropic\//i.test(id);
}

/** 4.5 for `claude-haiku-4-5`, however a host wraps that name. An id without a version counts as the newest. */
export function claudeVersion(id: string): number {
  const [, major, minor = "0"] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(id) ?? [];
  return major === undefined ? Infinity : Number(`${major}.${minor}`);
}

/** Anthropic's `cache_control`. Five minutes is its default, which gateways that know no other also take. */
export function cacheControl({ cacheTtl }: Call): { type: "ephemeral"; ttl?: "1h" } {
  return { type: "ephemeral", ...(cacheTtl === "1h" && { ttl: cacheTtl }) };
}

/** The Messages API, wherever it is hosted. */
export const messages: Omit<Protocol, "open"> = {
  bindsPrefix: true,
  optionsKey: "anthropic",
  settings,
  prepare(prompt: LanguageModelV3Message[], call: Call): void {
    for (const message of cachePoints(prompt, call))
      message.providerOptions = { anthropic: { cacheControl: cacheControl(call) } };
  },
};

function settings({ id, options, rejected, adjusted }: Call): Settings {
  const { reasoningEffort: effort, maxOutputTokens = OUTPUT_CAP } = options;
  const version = claudeVersion(id);
  const isAdaptive = version >= 4.6 !== rejected.has("thinkingStyle");
  const adaptive = { type: "adaptive", display: "summarized" };
  // From version 5 it thinks unasked, and shows a summary only if that is requested.
  if (effort === undefined)
    return {
      maxOutputTokens,
      own: isAdaptive && version >= 5 && version < Infinity ? { thinking: adaptive } : {},
    };
  if (effort === "none") return { maxOutputTokens, own: { thinking: { type: "disabled" } } };
  if (isAdaptive)
    return { maxOutputTokens, own: { thinking: adaptive, effort: effort === "minimal" ? "low" : effort } };

  const budgetTokens = Math.min(THINKING_BUDGETS[effort], Math.floor(MOST_THINKING_SHARE * maxOutputTokens));
  if (budgetTokens < THINKING_BUDGETS.minimal)
    return { maxOutputTokens, own: leftOut("reasoningEffort", adjusted) };
  // The SDK adds the budget back, and a cap includes reasoning for every other model.
  return {
    maxOutputTokens: maxOutputTokens - budgetTokens,
    own: { thinking: { type: "enabled", budgetTokens } },
  };
}
