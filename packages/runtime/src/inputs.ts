import {
  type LostAttempt,
  type ModelReply,
  type Overflow,
  type Refusal,
  sum,
  textOf,
  Unavailable,
  type Usage,
} from "@longhaul/core";
import {
  encodeVector,
  isLive,
  isScripted,
  type Price,
  priceOf,
  type RecordOf,
  type RunConfig,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import type { Arrival, Awaited, AwaitedReply, CountTokens } from "./machine/pending-requests.ts";
import { Models, Sources } from "./outside.ts";
import type { ServerMonitor } from "./serving/monitor.ts";
import { withoutRunawayCalls } from "./serving/runaway.ts";
import type { RunSetup } from "./setup/run-setup.ts";

type Wall = RecordOf<"reply">["wall"];

/** The wall-clock time, as inputs and marks carry it. */
export function wallNow(): Wall {
  return { at: new Date().toISOString() };
}

/** The time at which a call began, with how long it has taken by now. */
export function wallSince({ at }: Wall): Required<Wall> {
  return { at, ms: Math.max(0, Date.now() - Date.parse(at)) };
}

/** A discarded attempt, the start of a harness, or a harness's model call. Only the first has no time of its own. */
export type Note = Unstamped<RecordOf<"discarded">> | RecordOf<"launched" | "proxied">;

export interface FetchContext {
  readonly setup: RunSetup;
  readonly monitor: ServerMonitor;
  readonly countTokens: CountTokens;
  readonly warn: (message: string) => void;
  /** Journals something that happened on the way to the input, and resolves once the record is in the journal. */
  readonly note: (record: Note) => Promise<void>;
  readonly mayRetry: () => Promise<boolean>;
}

type Fetchable = Exclude<Awaited, { to: "person" }>;
type Unstamped<Record = Arrival> = Record extends unknown ? Omit<Record, "wall"> : never;
type UnstampedReply = Unstamped<RecordOf<"reply">>;

/** Gets one awaited input from its model or source, as the record that the journal will hold. */
export const fetchInput = Effect.fnUntraced(function* (
  awaited: Fetchable,
  fetchContext: FetchContext,
): Effect.fn.Return<Arrival, Unavailable, Models | Sources> {
  const start = wallNow();
  const record = yield* fetchRecord(awaited, fetchContext);
  return { ...record, wall: wallSince(start) };
});

const fetchRecord = Effect.fnUntraced(function* (
  awaited: Fetchable,
  fetchContext: FetchContext,
): Effect.fn.Return<Unstamped, Unavailable, Models | Sources> {
  const { setup, countTokens, mayRetry } = fetchContext;
  const request = awaited.id;
  if (awaited.to === "source")
    return { type: "answer", request, value: yield* (yield* Sources).fetch(awaited.source, awaited.request) };
  if (awaited.to === "embedder") {
    const reply = yield* (yield* Models).embed(awaited.texts, { mayRetry });
    const { inputTokens = sum(awaited.texts, (text) => countTokens({ role: "user", text })) } = reply;
    const price = setup.config.embeddings?.price;
    const costUsd = price === undefined ? reply.costUsd : (inputTokens * price) / 1e6;
    return {
      type: "vectors",
      request,
      vectors: reply.vectors.map(encodeVector),
      inputTokens,
      ...(costUsd !== undefined && { costUsd }),
    };
  }
  return yield* fetchReply(awaited, fetchContext);
});

/**
 * Asks until there is a reply that is the agent's own doing. A reply that is the server's fault is paid for
 * and discarded.
 */
const fetchReply = Effect.fnUntraced(function* (
  awaited: AwaitedReply,
  { setup, monitor, countTokens, warn, note, mayRetry }: FetchContext,
): Effect.fn.Return<Unstamped, Unavailable, Models> {
  const { config } = setup;
  const { id, model } = awaited;
  const request = awaited.request();
  const price = priceOf(config, model);
  const charge = ({ cause, usage, costUsd }: LostAttempt): Promise<void> =>
    note({
      type: "discarded",
      request: id,
      cause,
      usage,
      usageEstimated: true,
      costUsd: price ? costOf(usage, price) : costUsd,
    });
  const cacheProblem = monitor.cacheProblemOf(id);
  if (cacheProblem !== undefined) warn(`${model}: ${cacheProblem}`);

  while (true) {
    const result = yield* Effect.result(
      (yield* Models).reply(model, request, { charge, mayRetry, isLive: isLive(config) }),
    );
    if (Result.isFailure(result)) return yield* rejectionRecord(awaited, result.failure, monitor);
    const thought = isScripted(model) ? "" : textOf(result.success.parts, "reasoning");
    const record = replyRecord(awaited, result.success, config, countTokens, thought);
    const objection = monitor.objectionTo(record, awaited, request);
    if (!objection) return playable(record, setup, countTokens);
    const { cause, advice } = objection;
    const { usage, usageEstimated, costUsd, parts } = record;
    yield* Effect.promise(() =>
      note({ type: "discarded", request: id, cause, usage, usageEstimated, costUsd, parts }),
    );
    if (cause === "window-full")
      return {
        type: "rejection",
        request: id,
        isOverflow: true,
        reason: "Its window filled while it wrote.",
      };
    if (advice !== undefined || !(yield* Effect.promise(mayRetry)))
      return yield* new Unavailable({ message: `${model}: ${advice ?? cause}` });
    warn(`${model}: A reply was set aside and asked for again (${cause}). See side_calls.`);
  }
});

/** A rejection becomes an input when the agent can act on it, and a reason to pause when it cannot. */
function rejectionRecord(
  awaited: AwaitedReply,
  fault: Unavailable | Overflow | Refusal,
  monitor: ServerMonitor,
): Effect.Effect<Unstamped, Unavailable> {
  if (fault._tag === "Unavailable") return Effect.fail(fault);
  const obstacle = fault._tag === "Overflow" ? awaited.cannotShrink(fault.window) : "";
  const tooOften = fault._tag === "Refusal" && awaited.mayFail ? monitor.countRefusal(awaited) : undefined;
  const reason = [obstacle, tooOften, fault.message].filter(Boolean).join(" ");
  return obstacle === undefined || (awaited.mayFail && tooOften === undefined)
    ? Effect.succeed({ type: "rejection", request: awaited.id, isOverflow: obstacle === undefined, reason })
    : Effect.fail(new Unavailable({ message: `${awaited.model}: ${reason}` }));
}

/** Gives a reply as its agent's history will hold it. */
export function playable(record: UnstampedReply, setup: RunSetup, countTokens: CountTokens): UnstampedReply {
  const { parts, runaway } = withoutRunawayCalls(record, setup);
  return runaway ? { ...record, parts, runaway, tokens: countTokens({ role: "assistant", parts }) } : record;
}

/** `thought` is reasoning that was paid for, and so counts when the usage has to be estimated. */
export function replyRecord(
  awaited: AwaitedReply,
  reply: ModelReply,
  config: RunConfig,
  countTokens: CountTokens,
  thought = "",
): UnstampedReply {
  const tokens = countTokens({ role: "assistant", parts: reply.parts });
  const usage = reply.usage ?? {
    inputTokens: awaited.inputTokens(),
    outputTokens: tokens + (thought === "" ? 0 : countTokens({ role: "user", text: thought })),
  };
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
