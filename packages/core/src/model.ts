import type * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import type { Json } from "./data.ts";
import { decimal, integer, type ValuesOf } from "./fields.ts";
import { type Message, Part } from "./message.ts";

/** A value now, a promise of one, or an Effect that yields one. */
export type Eventually<A> = A | PromiseLike<A> | Effect.Effect<A, unknown>;

export const ToolSpec = Schema.Struct({
  name: Schema.String,
  description: Schema.String,
  parameters: Schema.JsonObject,
});
export type ToolSpec = typeof ToolSpec.Type;

export const modelOptionFields = {
  temperature: Schema.optionalKey(decimal(0, 2)),
  maxOutputTokens: Schema.optionalKey(integer(1, 1_000_000)),
  reasoningEffort: Schema.optionalKey(Schema.Literals(["none", "minimal", "low", "medium", "high", "xhigh"])),
  toolChoice: Schema.optionalKey(Schema.Literals(["auto", "required"])),
  /**
   * These options are keyed by the prefix of a model's name, so that no provider is sent another's options.
   */
  providerOptions: Schema.optionalKey(Schema.Record(Schema.String, Schema.JsonObject)),
};
export type ModelOptions = ValuesOf<typeof modelOptionFields>;

export interface ModelRequest {
  readonly briefing: string;
  readonly messages: ReadonlyArray<Message>;
  readonly tools: ReadonlyArray<ToolSpec>;
  readonly options: ModelOptions;
  /** A scripted model may take its randomness only from this seed. */
  readonly seed: string;
  /** Replies before this index came from another model, so their opaque parts are of no use. */
  readonly ownFrom?: number;
  /** Replies before this index were made in a context that has changed since, as by a trim. */
  readonly intactFrom?: number;
}

/** The provider's own counts. Input includes cache reads and writes; output includes reasoning. */
export const Usage = Schema.Struct({
  inputTokens: Schema.Natural,
  outputTokens: Schema.Natural,
  cachedTokens: Schema.optionalKey(Schema.Natural),
  cacheWriteTokens: Schema.optionalKey(Schema.Natural),
  reasoningTokens: Schema.optionalKey(Schema.Natural),
});
export type Usage = typeof Usage.Type;

export const ModelReply = Schema.Struct({
  parts: Schema.Array(Part),
  /**
   * Four reasons have a meaning to the run: `length` for a reply that was cut off, `window-full` if it
   * was the model's window that cut it, `content-filter` for a refusal, and `malformed-call` for a call that the server could not read.
   */
  finishReason: Schema.optionalKey(Schema.String),
  /** If a reply has no usage, the run counts with its own tokenizer and marks the turn as estimated. */
  usage: Schema.optionalKey(Usage),
  servedModel: Schema.optionalKey(Schema.String),
  /** The host that a router, such as OpenRouter, passed the request to. */
  servedBy: Schema.optionalKey(Schema.String),
  costUsd: Schema.optionalKey(Schema.Finite),
  /** How the request differed from the configured options, because the model would not take them. */
  adjustments: Schema.optionalKey(Schema.Array(Schema.String)),
  /** How many earlier replies were sent without their reasoning, because the provider would refuse it. */
  droppedReasoning: Schema.optionalKey(Schema.Natural),
  /**
   * The counts of the attempts that failed before this reply. A discarded attempt broke off or went silent,
   * and may have been billed.
   */
  retries: Schema.optionalKey(
    Schema.Struct({ count: Schema.Natural, discarded: Schema.Natural, waitedMs: Schema.Natural }),
  ),
});
export type ModelReply = typeof ModelReply.Type;

/** An attempt that gave no reply, but may have been billed. Its usage and cost are estimates. */
export interface LostAttempt {
  readonly cause: "broke-off" | "timed-out";
  readonly usage: Usage;
  readonly costUsd?: number | undefined;
}

export interface ReplyContext {
  /** The signal aborts when the reply is no longer wanted. */
  readonly signal: AbortSignal;
  /** Tells the user, once for each different message. */
  readonly warn: (message: string) => void;
  /** The run keeps a real clock, so its next request may be many minutes away. */
  readonly isLive?: boolean;
  /** Counts an attempt against the cost limits. Resolves once it has been recorded. */
  readonly charge?: (attempt: LostAttempt) => Promise<void>;
  /** Ask this before each further attempt. It gives false when the caller has stopped spending. */
  readonly mayRetry?: () => Promise<boolean>;
}

/** A harness's own request to its provider. `path` follows the provider's base URL, as `/responses` does. */
export interface RelayedRequest {
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array;
}

export interface RelayedResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  readonly retries?: ModelReply["retries"];
}

/** Passes a harness's requests on to a model's provider, with the user's key. */
export interface Relay {
  /**
   * Waits out passing faults, and rejects for one that no harness could mend, such as an empty account. A response
   * holds no key. `onSilence` is told of each attempt that timed out, and so may have been billed.
   */
  send(
    request: RelayedRequest,
    context: Pick<ReplyContext, "signal" | "warn" | "mayRetry"> & { onSilence(): Promise<void> },
  ): Promise<RelayedResponse>;
  /** Reads the `usage` of a reply, as the provider wrote it. `estimate` stands in where that has no counts. */
  bill(
    reported: Json | undefined,
    estimate: () => Usage,
  ): { readonly usage: Usage; readonly usageEstimated?: boolean; readonly costUsd?: number | undefined };
}

export interface Model {
  readonly name: string;
  readonly description?: string;
  /** Every reply of the model has a `costUsd`, so a cost limit can be enforced. */
  readonly isPriced?: boolean;
  /**
   * An `Overflow` shrinks the context for another try. A `Refusal` of the request fails a sub-agent's
   * task. Any other failure, and those two when they cannot be handled, pause the run.
   */
  reply(request: ModelRequest, context: ReplyContext): Eventually<ModelReply>;
  /** A harness can play only a model that has this. */
  readonly relay?: Relay;
}

export function defineModel(model: Model): Model {
  return model;
}

export const EmbedderReply = Schema.Struct({
  vectors: Schema.Array(Schema.Array(Schema.Finite)),
  inputTokens: Schema.optionalKey(Schema.Natural),
  costUsd: Schema.optionalKey(Schema.Finite),
});
export type EmbedderReply = typeof EmbedderReply.Type;

export interface Embedder {
  readonly isPriced?: boolean;
  /** Gives one vector for each text, in order. */
  embed(texts: ReadonlyArray<string>, context: ReplyContext): Eventually<EmbedderReply>;
}

/** Serves every model whose name starts with `PREFIX/`. The prefix `*` stands for all that are left. */
export interface Provider {
  readonly prefix: string;
  /** Throws `BadInput` when the model cannot be used, as when its endpoint is not set. */
  connect(name: string): Model;
  connectEmbedder?(name: string): Embedder;
}
