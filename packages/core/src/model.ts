import type * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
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
  toolChoice: Schema.optionalKey(Schema.Literals(["auto", "required"])),
};
export type ModelOptions = ValuesOf<typeof modelOptionFields>;

export interface ModelRequest {
  readonly briefing: string;
  readonly messages: ReadonlyArray<Message>;
  readonly tools: ReadonlyArray<ToolSpec>;
  readonly options: ModelOptions;
  /** The only luck that a scripted model may use. */
  readonly seed: string;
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
  finishReason: Schema.optionalKey(Schema.String),
  /** Without it, the run counts with its own tokenizer and marks the turn as estimated. */
  usage: Schema.optionalKey(Usage),
  servedModel: Schema.optionalKey(Schema.String),
  costUsd: Schema.optionalKey(Schema.Finite),
});
export type ModelReply = typeof ModelReply.Type;

export interface Model {
  readonly name: string;
  readonly description?: string;
  /** A failure pauses the run. */
  reply(request: ModelRequest): Eventually<ModelReply>;
}

export function defineModel(model: Model): Model {
  return model;
}

/** Serves every model whose name starts with `PREFIX/`. The prefix `*` stands for all that are left. */
export interface Provider {
  readonly prefix: string;
  /** Throws `BadInput` when the model cannot be used, as when its endpoint is not set. */
  connect(name: string): Model;
}
