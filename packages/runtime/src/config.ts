import { decimal, integer, modelOptionFields, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const limitFields = {
  turns: Schema.optionalKey(integer(1, 1e9)),
  messages: Schema.optionalKey(integer(1, 1e9)),
  /** All input plus all output. */
  tokens: Schema.optionalKey(integer(1, 1e15)),
};
export type Limits = ValuesOf<typeof limitFields>;

/** USD per million tokens. */
export const priceFields = {
  input: decimal(0, 1e6),
  output: decimal(0, 1e6),
  cacheRead: Schema.optionalKey(decimal(0, 1e6)),
  cacheWrite: Schema.optionalKey(decimal(0, 1e6)),
};
export type Price = ValuesOf<typeof priceFields>;

const options = [Schema.Record(Schema.String, Schema.Json)] as const;

/** A run configuration with every default filled in, as the journal stores it. */
export const RunConfig = Schema.Struct({
  environment: Schema.String,
  seed: Schema.Int,
  settings: Schema.JsonObject,
  model: Schema.String,
  modelOptions: Schema.Struct(modelOptionFields),
  memory: Schema.StructWithRest(Schema.Struct({ name: Schema.String, tokens: Schema.Int }), options),
  scaffolds: Schema.Array(Schema.StructWithRest(Schema.Struct({ name: Schema.String }), options)),
  limits: Schema.Struct(limitFields),
  price: Schema.optionalKey(Schema.Struct(priceFields)),
});
export type RunConfig = typeof RunConfig.Type;

/** The model whose replies come from outside, one `call` at a time. */
export const EXTERNAL = "external";

export function isScripted(model: string): boolean {
  return model === "scripted" || model.startsWith("scripted/");
}
