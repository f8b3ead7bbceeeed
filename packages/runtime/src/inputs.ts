import type { ModelReply, Unavailable, Usage } from "@longhaul/core";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Price, RunConfig } from "./config.ts";
import type { RecordOf } from "./journal/records.ts";
import type { Arrival, Awaited, AwaitedReply, CountTokens } from "./machine/desk.ts";
import { Models, Sources } from "./outside.ts";

type Wall = RecordOf<"reply">["wall"];

export const wallNow: Effect.Effect<Wall> = Effect.map(Clock.currentTimeMillis, (now) => ({
  at: new Date(now).toISOString(),
}));

/** Gets one awaited input from its model or source, as the record that the journal will hold. */
export const fetchInput = Effect.fnUntraced(function* (
  awaited: Awaited,
  config: RunConfig,
  countTokens: CountTokens,
): Effect.fn.Return<Arrival, Unavailable, Models | Sources> {
  const { at } = yield* wallNow;
  const elapsed = Effect.map(Clock.currentTimeMillis, (now) => ({
    at,
    ms: Math.max(0, now - Date.parse(at)),
  }));
  if (awaited.to === "source") {
    const value = yield* (yield* Sources).fetch(awaited.source, awaited.request);
    return { type: "answer", request: awaited.id, value, wall: yield* elapsed };
  }
  const reply = yield* (yield* Models).reply(awaited.model, awaited.request());
  return { ...replyRecord(awaited, reply, config, countTokens), wall: yield* elapsed };
});

export function replyRecord(
  awaited: AwaitedReply,
  reply: ModelReply,
  config: RunConfig,
  countTokens: CountTokens,
): Omit<RecordOf<"reply">, "wall"> {
  const tokens = countTokens({ role: "assistant", parts: reply.parts });
  const usage = reply.usage ?? { inputTokens: awaited.inputTokens(), outputTokens: tokens };
  const price = awaited.model === config.model ? config.price : undefined;
  return {
    type: "reply",
    request: awaited.id,
    ...reply,
    usage,
    ...(!reply.usage && { usageEstimated: true }),
    ...(price && { costUsd: costOf(usage, price) }),
    tokens,
  };
}

function costOf(usage: Usage, price: Price): number {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const perMillion =
    Math.max(0, inputTokens - cachedTokens - cacheWriteTokens) * price.input +
    cachedTokens * (price.cacheRead ?? price.input) +
    cacheWriteTokens * (price.cacheWrite ?? price.input) +
    outputTokens * price.output;
  return perMillion / 1e6;
}
