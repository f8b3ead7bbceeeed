import { BadInput, integer, modelOptionFields, setting } from "@longhaul/core";
import { isOutside, isScripted, priceFields } from "@longhaul/journal";
import { decode, examineModel, type ModelCheck, type RunInput } from "@longhaul/runtime";
import * as Schema from "effect/Schema";
import { hostFor, type Options } from "./host.ts";

export interface CheckModelOptions extends Options, Pick<RunInput, "modelOptions" | "price"> {
  /** The window to try. */
  readonly memory?: { readonly tokens?: number };
}

/** The window of `vending`, the largest that a built-in business has. */
const USUAL_WINDOW = 69_000;

export const modelCheckFields = {
  modelOptions: Schema.optionalKey(Schema.Struct(modelOptionFields)),
  price: Schema.optionalKey(Schema.Struct(priceFields)),
  memory: Schema.optionalKey(Schema.Struct({ tokens: setting(integer(500, 10_000_000), USUAL_WINDOW, "") })),
};

/** Tries a model in a few calls, and says what would spoil a long run. Rejects with `BadInput` if it cannot be named. */
export async function checkModel(name: string, options: CheckModelOptions = {}): Promise<ModelCheck> {
  if (isScripted(name) || isOutside(name))
    throw new BadInput({ message: `"${name}" has no server to check. Name a model such as local/qwen3.` });
  const given = { modelOptions: options.modelOptions, price: options.price, memory: options.memory };
  const {
    modelOptions = {},
    price,
    memory,
  } = decode(modelCheckFields, JSON.parse(JSON.stringify(given)), { noun: "setting" });
  const host = await hostFor(options);
  const trial = {
    model: host.registry.model(name),
    options: modelOptions,
    price,
    tokens: memory?.tokens ?? USUAL_WINDOW,
  };
  return examineModel(trial, host);
}
