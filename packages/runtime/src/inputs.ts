import { type ModelReply, type Overflow, type Refusal, sum, Unavailable, type Usage } from "@longhaul/core";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { type Price, priceOf, type RunConfig } from "./config.ts";
import type { RecordOf } from "./journal/records.ts";
import { encodeVector } from "./journal/vectors.ts";
import type { Arrival, Awaited, AwaitedReply, CountTokens } from "./machine/desk.ts";
import { Models, Sources } from "./outside.ts";

type Wall = RecordOf<"reply">["wall"];

export const wallNow: Effect.Effect<Wall> = Effect.map(Clock.currentTimeMillis, (now) => ({
  at: new Date(now).toISOString(),
}));

/** Below this share of our own count, a server has cut the context rather than counted it differently. */
const TRUNCATED_BELOW = 0.4;
const SHORTEST_TRUNCATED = 4000;

export interface Fetching {
  readonly config: RunConfig;
  readonly countTokens: CountTokens;
  readonly warn: (message: string) => void;
}

type Fetchable = Exclude<Awaited, { to: "person" }>;
type Unstamped<Record = Arrival> = Record extends unknown ? Omit<Record, "wall"> : never;

/** Gets one awaited input from its model or source, as the record that the journal will hold. */
export const fetchInput = Effect.fnUntraced(function* (
  awaited: Fetchable,
  fetching: Fetching,
): Effect.fn.Return<Arrival, Unavailable, Models | Sources> {
  const { at } = yield* wallNow;
  const record = yield* fetchRecord(awaited, fetching);
  return { ...record, wall: { at, ms: Math.max(0, (yield* Clock.currentTimeMillis) - Date.parse(at)) } };
});

const fetchRecord = Effect.fnUntraced(function* (
  awaited: Fetchable,
  { config, countTokens, warn }: Fetching,
): Effect.fn.Return<Unstamped, Unavailable, Models | Sources> {
  const request = awaited.id;
  if (awaited.to === "source")
    return { type: "answer", request, value: yield* (yield* Sources).fetch(awaited.source, awaited.request) };
  if (awaited.to === "embedder") {
    const reply = yield* (yield* Models).embed(awaited.texts);
    const { inputTokens = sum(awaited.texts, (text) => countTokens({ role: "user", text })) } = reply;
    const price = config.embeddings?.price;
    const costUsd = price === undefined ? reply.costUsd : (inputTokens * price) / 1e6;
    return {
      type: "vectors",
      request,
      vectors: reply.vectors.map(encodeVector),
      inputTokens,
      ...(costUsd !== undefined && { costUsd }),
    };
  }

  const result = yield* Effect.result((yield* Models).reply(awaited.model, awaited.request()));
  if (Result.isFailure(result)) return yield* rejectionRecord(awaited, result.failure);
  const record = replyRecord(awaited, result.success, config, countTokens);
  const sent = awaited.inputTokens();
  if (sent > SHORTEST_TRUNCATED && record.usage.inputTokens < TRUNCATED_BELOW * sent) {
    warn(
      `${awaited.model} reports far fewer input tokens than it was sent. Its server may be cutting the context without saying so, as Ollama does.`,
    );
  }
  return record;
});

/** A rejection becomes an input when the agent can act on it, and a reason to pause when it cannot. */
function rejectionRecord(
  awaited: AwaitedReply,
  fault: Unavailable | Overflow | Refusal,
): Effect.Effect<Unstamped, Unavailable> {
  if (fault._tag === "Unavailable") return Effect.fail(fault);
  const obstacle = fault._tag === "Overflow" ? awaited.cannotShrink(fault.window) : "";
  const reason = [obstacle, fault.message].filter(Boolean).join(" ");
  return obstacle === undefined || awaited.mayFail
    ? Effect.succeed({ type: "rejection", request: awaited.id, isOverflow: obstacle === undefined, reason })
    : Effect.fail(new Unavailable({ message: `${awaited.model}: ${reason}` }));
}

export function replyRecord(
  awaited: AwaitedReply,
  reply: ModelReply,
  config: RunConfig,
  countTokens: CountTokens,
): Omit<RecordOf<"reply">, "wall"> {
  const tokens = countTokens({ role: "assistant", parts: reply.parts });
  const usage = reply.usage ?? { inputTokens: awaited.inputTokens(), outputTokens: tokens };
  const price = priceOf(config, awaited.model);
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

export function costOf(usage: Usage, price: Price): number {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const perMillion =
    Math.max(0, inputTokens - cachedTokens - cacheWriteTokens) * price.input +
    cachedTokens * (price.cacheRead ?? price.input) +
    cacheWriteTokens * (price.cacheWrite ?? price.input) +
    outputTokens * price.output;
  return perMillion / 1e6;
}
