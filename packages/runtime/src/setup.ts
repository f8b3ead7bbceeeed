import {
  BadInput,
  decodeFields,
  type Environment,
  environmentId,
  type Fields,
  integer,
  type MemoryStrategy,
  modelOptionFields,
  type Naming,
  quote,
  type Scaffold,
  setting,
  unknownName,
  type ValuesOf,
} from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { type Limits, limitFields, priceFields, type RunConfig } from "./config.ts";
import type { Registry } from "./registry.ts";

type Options = Readonly<Record<string, unknown>>;
type Named = string | ({ readonly name: string } & Options);

/** A run configuration as users write it. The environment supplies whatever is left out. */
export interface RunInput {
  readonly environment: string;
  readonly model: string;
  readonly seed?: number;
  readonly settings?: Options;
  readonly modelOptions?: RunConfig["modelOptions"];
  readonly memory?: string | Options;
  readonly scaffolds?: ReadonlyArray<Named>;
  readonly limits?: { readonly [Name in keyof Limits]?: number | null };
  readonly price?: RunConfig["price"];
}

/** A checked configuration, with the plugins that it names. */
export interface RunSetup {
  readonly config: RunConfig;
  readonly environment: Environment;
  /** The environment's tools under these settings. */
  readonly tools: Environment["tools"];
  readonly memory: MemoryStrategy;
  readonly scaffolds: ReadonlyArray<{ readonly scaffold: Scaffold; readonly options: Options }>;
}

const section = Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown));
const inputFields = {
  environment: Schema.String,
  model: Schema.String,
  seed: setting(integer(0, Number.MAX_SAFE_INTEGER), 1, "Sets all luck."),
  settings: section,
  modelOptions: section,
  memory: Schema.optionalKey(Schema.Unknown),
  scaffolds: Schema.optionalKey(Schema.Unknown),
  limits: section,
  price: section,
};

const CONFIGURATION_KEY = { noun: "configuration key" };
const DEFAULT_MEMORY = { name: "window", tokens: 30_000 };
const memoryFields = { name: Schema.String, tokens: integer(500, 10_000_000) };

/** Throws `BadInput`, naming the field and the nearest valid choice. */
export function resolveSetup(input: unknown, registry: Registry): RunSetup {
  checkNesting(input, registry);
  const given = decode(inputFields, input, CONFIGURATION_KEY);
  const environment = registry.environment(given.environment);
  const defaults = decode(
    inputFields,
    { environment: "", model: "", ...environment.defaults },
    { noun: "default" },
  );

  const usual: Options = { ...DEFAULT_MEMORY, ...asOptions(defaults.memory ?? {}, "memory") };
  const chosen = asOptions(given.memory === undefined ? {} : given.memory, "memory");
  // The window is the same whichever strategy fills it, but options belong to their strategy.
  const inherited = (chosen.name ?? usual.name) === usual.name ? usual : { tokens: usual.tokens };
  const memory = registry.memory.get(String(chosen.name ?? usual.name));
  const memoryConfig = decodeSection("memory", { ...memoryFields, ...memory.options }, inherited, chosen);

  // Null must not stand for the default: whoever writes it in an ablation means none.
  const listed = given.scaffolds === undefined ? (defaults.scaffolds ?? []) : given.scaffolds;
  const scaffolds = (Array.isArray(listed) ? listed : [listed]).map((entry: unknown, index) => {
    const { name, ...options } = entry === null ? {} : asOptions(entry, `scaffolds.${index}`);
    if (!Predicate.isString(name)) {
      throw new BadInput({
        message: `Bad setting "scaffolds": expected a list of names or { name, ...options }, or [] for none, got ${quote(listed)}.`,
      });
    }
    const scaffold = registry.scaffolds.get(name);
    return { scaffold, options: decodeSection(`scaffolds.${index}`, scaffold.options ?? {}, options) };
  });
  const settings = decodeSection("settings", environment.settings, defaults.settings, given.settings);
  const tools = [...environment.tools, ...(environment.extraTools?.(settings) ?? [])];
  checkToolNames({ ...environment, tools }, scaffolds);

  const config = {
    environment: environmentId(environment),
    seed: given.seed,
    settings,
    model: given.model,
    modelOptions: decodeSection("modelOptions", modelOptionFields, defaults.modelOptions, given.modelOptions),
    memory: memoryConfig,
    scaffolds: scaffolds.map(({ scaffold, options }) => ({ name: scaffold.name, ...options })),
    limits: resolveLimits(defaults.limits, given.limits),
    ...(given.price && { price: decodeSection("price", priceFields, given.price) }),
  } as RunConfig;
  return { config, environment, tools, memory, scaffolds };
}

/** `days` for `settings.days` is a likelier slip than any misspelling. */
function checkNesting(input: unknown, registry: Registry): void {
  if (!Predicate.isObject(input) || !Predicate.isString(input.environment)) return;
  const { settings } = registry.environment(input.environment);
  const sections = { settings, limits: limitFields, memory: memoryFields, modelOptions: modelOptionFields };
  for (const key of Object.keys(input).filter((each) => !Object.hasOwn(inputFields, each))) {
    const paths = Object.entries(sections).flatMap(([name, fields]) =>
      Object.hasOwn(fields, key) ? [`${name}.${key}`] : [],
    );
    if (paths.length > 0) throw new BadInput({ message: unknownName(CONFIGURATION_KEY.noun, key, paths) });
  }
}

/** The set-up of a stored run. Today's defaults must not add a limit that it did not have. */
export function restoreSetup(config: RunConfig, registry: Registry): RunSetup {
  const setup = resolveSetup(config, registry);
  return { ...setup, config: { ...setup.config, limits: config.limits } };
}

/** A null lifts a limit. */
export function resolveLimits(current: Options = {}, changes: Options = {}): Limits {
  decode({ limits: section }, { limits: changes }, CONFIGURATION_KEY);
  const merged = Object.entries({ ...current, ...changes });
  const set = merged.filter(([name, value]) => value !== null || !Object.hasOwn(limitFields, name));
  return decodeSection("limits", limitFields, Object.fromEntries(set));
}

function decode<F extends Fields>(fields: F, input: unknown, naming: Naming): ValuesOf<F> {
  return Result.getOrThrowWith(decodeFields(fields, input, naming), (message) => new BadInput({ message }));
}

function decodeSection<F extends Fields>(
  path: string,
  fields: F,
  base: Options = {},
  over?: Options,
): ValuesOf<F> {
  return decode(fields, { ...base, ...over }, { noun: "setting", prefix: `${path}.` });
}

function asOptions(entry: unknown, path: string): Options {
  if (Predicate.isString(entry)) return { name: entry };
  if (Predicate.isObject(entry)) return entry;
  throw new BadInput({
    message: `Bad setting "${path}": expected a name or { name, ...options }, got ${quote(entry)}.`,
  });
}

// The strictest of the providers' rules for a tool's name.
const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

function checkToolNames(environment: Environment, scaffolds: RunSetup["scaffolds"]): void {
  const owners = new Map<string, string>();
  for (const owner of [environment, ...scaffolds.map(({ scaffold }) => scaffold)]) {
    for (const { name } of owner.tools) {
      if (!TOOL_NAME.test(name)) {
        throw new BadInput({
          message: `"${owner.name}" has a tool ${quote(name)}. Providers take up to 64 letters, digits, "_" and "-".`,
        });
      }
      if (owners.has(name)) {
        throw new BadInput({
          message: `"${owners.get(name)}" and "${owner.name}" both offer the tool "${name}".`,
        });
      }
      owners.set(name, owner.name);
    }
  }
  if (!owners.has(environment.waitTool)) {
    throw new BadInput({ message: `"${environment.name}" lacks its wait tool, "${environment.waitTool}".` });
  }
}
