import {
  BadInput,
  decodeFields,
  type Fields,
  integer,
  membersOf,
  type Naming,
  quote,
  setting,
  text,
  type ValuesOf,
} from "@longhaul/core";
import { type Limits, limitFields, OtherPrices, type RunConfig } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";

export type Options = Readonly<Record<string, unknown>>;
type Named = string | ({ readonly name: string } & Options);

/** A run configuration as users write it. The environment supplies whatever is left out. */
export interface RunInput
  extends Partial<
    Pick<
      RunConfig,
      | "seed"
      | "modelOptions"
      | "tools"
      | "prompt"
      | "price"
      | "prices"
      | "meltdown"
      | "live"
      | "incident"
      | "overseer"
    >
  > {
  readonly environment: string;
  /** The model may be left out when every seat names its own. */
  readonly model?: string;
  /** A ready harness's name, `{ name, ...options }` or `{ command }`. Null means Longhaul's own loop. */
  readonly harness?: string | Options | null;
  readonly settings?: Options;
  readonly memory?: string | Options;
  readonly scaffolds?: ReadonlyArray<Named>;
  /**
   * The number of seats, or a list of what sets each seat apart: `model`, `harness`, `modelOptions`, `memory`,
   * `scaffolds` or `price`.
   */
  readonly seats?: number | ReadonlyArray<string | Options> | Options;
  readonly guards?: ReadonlyArray<Named>;
  /** The embedding model's name, or `{ model, price }`. Null means no embedding model. */
  readonly embeddings?: string | RunConfig["embeddings"] | null;
  readonly limits?: { readonly [Name in keyof Limits]?: number | null };
}

const section = Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown));
const anything = Schema.optionalKey(Schema.Unknown);

export const inputFields = {
  environment: Schema.String,
  model: Schema.String,
  seed: setting(integer(0, Number.MAX_SAFE_INTEGER), 1, "Sets all luck."),
  harness: anything,
  settings: section,
  modelOptions: section,
  memory: anything,
  scaffolds: anything,
  seats: anything,
  guards: anything,
  meltdown: section,
  embeddings: anything,
  tools: section,
  prompt: section,
  overseer: Schema.optionalKey(text(100).check(Schema.isMinLength(1))),
  live: section,
  incident: section,
  handover: section,
  limits: section,
  price: section,
  prices: Schema.optionalKey(OtherPrices),
};

export const CONFIGURATION_KEY = { noun: "configuration key" };

/**
 * Finds configuration keys that were put among other options. They would be ignored there, and the user would
 * pay for a run without them.
 */
export function configurationKeysIn(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]) =>
    value !== undefined && Object.hasOwn(inputFields, key) ? [key] : [],
  );
}

/** Decodes a user's input, or throws `BadInput`. */
export function decode<F extends Fields>(fields: F, input: unknown, naming: Naming): ValuesOf<F> {
  return Result.getOrThrowWith(decodeFields(fields, input, naming), (message) => new BadInput({ message }));
}

export function decodeSection<F extends Fields>(
  path: string,
  fields: F,
  base: Options = {},
  over?: Options,
): ValuesOf<F> {
  const merged: Record<string, unknown> = { ...base, ...over };
  for (const [name, value] of Object.entries(over ?? {})) {
    const below = base[name];
    if (membersOf(fields[name]) && Predicate.isObject(below) && Predicate.isObject(value))
      merged[name] = { ...below, ...value };
  }
  return decode(fields, merged, { noun: "setting", prefix: `${path}.` });
}

/** Merges changes into a section whose keys are all optional. A null removes a key. */
export function mergeSection<F extends Fields>(
  path: string,
  fields: F,
  base: Options = {},
  changes: Options = {},
): ValuesOf<F> {
  decode({ [path]: section }, { [path]: changes }, CONFIGURATION_KEY);
  const kept = Object.entries({ ...base, ...changes }).filter(
    ([name, value]) => value !== null || !Object.hasOwn(fields, name),
  );
  return decodeSection(path, fields, Object.fromEntries(kept));
}

export function resolveLimits(current?: Options, changes?: Options): Limits {
  return mergeSection("limits", limitFields, current, changes);
}

/** Reads an entry as options. A bare text is short for `{ [key]: text }`. */
export function asOptions(entry: unknown, path: string, key = "name"): Options {
  if (Predicate.isString(entry)) return { [key]: entry };
  if (Predicate.isObject(entry)) return entry;
  throw new BadInput({
    message: `Bad setting "${path}": expected a name or { ${key}, ...options }, got ${quote(entry)}.`,
  });
}

/** Resolves a list of things that plugins offer, each given as a name or as `{ name, ...options }`. */
export function resolveList<Item extends { readonly options?: Fields }>(
  path: string,
  listed: unknown,
  find: (name: string) => Item,
): Array<{ item: Item; options: Options }> {
  return (Array.isArray(listed) ? listed : [listed]).map((entry: unknown, index) => {
    // Null must not stand for the default: whoever writes it in an ablation means none.
    const { name, ...options } = entry === null ? {} : asOptions(entry, `${path}.${index}`);
    if (!Predicate.isString(name)) {
      throw new BadInput({
        message: `Bad setting "${path}": expected a list of names or { name, ...options }, or [] for none, got ${quote(listed)}.`,
      });
    }
    const item = find(name);
    return { item, options: decodeSection(`${path}.${index}`, item.options ?? {}, options) };
  });
}
