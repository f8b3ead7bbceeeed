import { textOf } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { RowOf } from "./table.ts";

/** What `turns` and `side_calls` both say about a call to a model. */
export const modelCallColumns = {
  input_tokens: ["BIGINT", "The provider's count, cache reads included."],
  cached_tokens: ["BIGINT", "Input read from the provider's cache. Null if it did not say."],
  cache_write_tokens: ["BIGINT", "Input written to the provider's cache. Null if it did not say."],
  output_tokens: ["BIGINT", "The provider's count, reasoning included."],
  reasoning_tokens: ["BIGINT", "How many of those were reasoning. Null if it did not say."],
  usage_estimated: ["BOOLEAN", "The model gave no counts, so these are Longhaul's own."],
  cost_usd: ["DOUBLE", "Null if unknown."],
  served_model: ["VARCHAR", "The model that the provider says answered."],
  served_by: ["VARCHAR", "The host that OpenRouter passed the request to."],
  adjustments: [
    "VARCHAR",
    "How the request differed from `modelOptions`, because the model would not take them.",
  ],
  requested_at: ["TIMESTAMPTZ", "When the call was made, by the wall clock."],
  latency_ms: ["BIGINT", "How long the reply took."],
  retries: ["INTEGER", "Attempts that failed before this reply."],
  discarded_attempts: [
    "INTEGER",
    "Attempts at this request that may have been billed, but gave no usable reply. Each has a row in `side_calls`.",
  ],
  waited_ms: ["BIGINT", "How much of the latency went on waiting to retry."],
  finish_reason: ["VARCHAR", "Why the model stopped."],
  text: ["VARCHAR", "The reply's prose. Empty if it had none."],
  reasoning: ["VARCHAR", "The reasoning that the provider showed. Empty if it showed none."],
} as const;

export function modelCallOf(reply: RecordOf<"reply">, discarded = 0): RowOf<typeof modelCallColumns> {
  return {
    input_tokens: reply.usage.inputTokens,
    cached_tokens: reply.usage.cachedTokens,
    output_tokens: reply.usage.outputTokens,
    cache_write_tokens: reply.usage.cacheWriteTokens,
    reasoning_tokens: reply.usage.reasoningTokens,
    retries: reply.retries?.count ?? 0,
    // A journal of format 1 has only the reply's own count.
    discarded_attempts: Math.max(discarded, reply.retries?.discarded ?? 0),
    waited_ms: reply.retries?.waitedMs ?? 0,
    usage_estimated: reply.usageEstimated ?? false,
    cost_usd: reply.costUsd,
    served_model: reply.servedModel,
    served_by: reply.servedBy,
    adjustments: reply.adjustments?.join(" "),
    requested_at: reply.wall.at,
    latency_ms: reply.wall.ms,
    finish_reason: reply.finishReason,
    text: textOf(reply.parts),
    reasoning: textOf(reply.parts, "reasoning"),
  };
}
