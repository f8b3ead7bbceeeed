import {
  BadInput,
  type Environment,
  faultInTable,
  type Happening,
  OwnTable,
  type Plugin,
  quote,
  type Tool,
  unknownName,
} from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";

/** Says what is wrong with the value at a path, if anything is. */
type Check = (value: unknown, path: string) => string | undefined;

function expecting(what: string, holds: (value: unknown) => boolean): Check {
  return (value, path) =>
    holds(value) ? undefined : `"${path}" ${value === undefined ? "is missing. It " : ""}must be ${what}.`;
}

const isText = expecting("text", Predicate.isString);
const isFunction = expecting("a function", Predicate.isFunction);
const isFields = expecting(
  "a plain object of Schemas, such as { units: integer(1, 9) }",
  (value) =>
    Predicate.isObject(value) && !Schema.isSchema(value) && Object.values(value).every(Schema.isSchema),
);

function optional(check: Check): Check {
  return (value, path) => (value === undefined ? undefined : check(value, path));
}

type Shape = Readonly<Record<string, Check>>;
type Definition = Readonly<Record<string, unknown>>;

/** `whole` looks at each definition whose members are sound. */
function listOf(shape: Shape, whole?: (item: Definition) => string | undefined): Check {
  return (list, path) => {
    if (!Array.isArray(list) || !list.every(Predicate.isObject))
      return `"${path}" must be a list of definitions.`;
    for (const [at, item] of list.entries()) {
      const fault =
        Object.entries(shape)
          .map(([key, check]) => check(item[key], `${path}.${at}.${key}`))
          .find(Predicate.isNotUndefined) ?? whole?.(item);
      if (fault === undefined) continue;
      return Predicate.isString(item.name) && !fault.startsWith("In ")
        ? `In ${quote(item.name)}: ${fault}`
        : fault;
    }
    return undefined;
  };
}

/** A misspelt optional member would never be called, and nobody would know. */
function strayIn(item: Definition, shape: Shape): string | undefined {
  const stray = Object.keys(item).find((key) => !Object.hasOwn(shape, key));
  return stray === undefined ? undefined : unknownName("member", stray, Object.keys(shape));
}

const hook = optional(isFunction);
const isWhole = expecting("a whole number", Number.isInteger);
const described = { name: isText, description: isText };
const models = listOf({ name: isText, reply: isFunction });
const sources = listOf({ name: isText, fetch: isFunction });
const probes = listOf({
  topic: isText,
  asks: isText,
  fact: isText,
  unit: expecting(
    '"money", "count" or a list of words',
    (unit) => unit === "money" || unit === "count" || (Array.isArray(unit) && unit.every(Predicate.isString)),
  ),
  meanings: optional(isFunction),
});
const TOOL: Record<keyof Tool<never>, Check> = {
  ...described,
  kind: optional(isText),
  parameters: isFields,
  minutes: expecting(
    "a whole number from 1, or a function, so that every call moves the clock",
    (minutes) => Predicate.isFunction(minutes) || (Number.isInteger(minutes) && (minutes as number) > 0),
  ),
  forSettings: hook,
  stakes: hook,
  precheck: hook,
  run: isFunction,
};
const tools = listOf(TOOL, (tool) => strayIn(tool, TOOL));
const HAPPENING: Record<keyof Happening<never>, Check> = {
  ...described,
  parameters: isFields,
  run: isFunction,
};
const happenings = listOf(HAPPENING, (happening) =>
  happening.name === "message"
    ? "Every environment has a happening of that name. Choose another."
    : strayIn(happening, HAPPENING),
);
const tables = listOf({}, (table) =>
  Schema.is(OwnTable)(table)
    ? faultInTable(table)
    : "A table must be made by defineTable({ name, description, event }).",
);

const ENVIRONMENT: Record<keyof Environment, Check> = {
  ...described,
  version: isWhole,
  earlierVersions: optional(
    expecting(
      "settings by version, such as { 1: { tips: false } }",
      Schema.is(Schema.Record(Schema.String, Schema.JsonObject)),
    ),
  ),
  currency: optional(isText),
  settings: isFields,
  defaults: optional(expecting("an object", Predicate.isObject)),
  seats: optional(expecting("a list of names", Schema.is(Schema.Array(Schema.String)))),
  workingHours: optional(expecting("such as { from: 8, to: 22 }", Predicate.isObject)),
  tools,
  extraTools: hook,
  waitTool: expecting("the name of the tool that only passes time", Predicate.isString),
  operators: optional(models),
  happenings: optional(happenings),
  tables: optional(tables),
  probes: optional(probes),
  sources: optional(sources),
  live: optional(expecting("what defineLive returned", Predicate.isObject)),
  models: hook,
  create: isFunction,
  briefing: isFunction,
  startDay: hook,
  morning: hook,
  elapse: hook,
  elapseTogether: hook,
  usualSeats: optional(expecting("a whole number", Number.isInteger)),
  endDay: hook,
  facts: hook,
  status: hook,
  figures: hook,
  score: isFunction,
  ceiling: hook,
};

function faultInEnvironment(environment: Environment): string | undefined {
  const { waitTool } = environment;
  if (!environment.extraTools && !environment.tools.some(({ name }) => name === waitTool))
    return `It lacks its wait tool, ${quote(waitTool)}. Add that tool to "tools", or change "waitTool".`;
  const names = environment.tables?.map(({ name }) => name) ?? [];
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  return repeated && `Two of its tables are named ${quote(repeated)}. Rename one.`;
}

const SHELVES: Readonly<Record<Exclude<keyof Plugin, "name">, Check>> = {
  environments: listOf(
    ENVIRONMENT,
    (environment) =>
      strayIn(environment, ENVIRONMENT) ?? faultInEnvironment(environment as unknown as Environment),
  ),
  memory: listOf({ ...described, options: optional(isFields), choose: isFunction }),
  scaffolds: listOf({ ...described, options: optional(isFields), tools, create: isFunction }),
  detectors: listOf({
    ...described,
    version: isWhole,
    watch: isFunction,
  }),
  guards: listOf({ ...described, options: optional(isFields), faultIn: hook, watch: isFunction }),
  models,
  providers: listOf({ prefix: isText, connect: isFunction }),
  sources,
};

/** A plugin file is loaded without a type check, so what the types demand is checked here. */
export function checkedPlugin(plugin: unknown, label: string): Plugin {
  const fault = faultIn(plugin);
  if (fault !== undefined) throw new BadInput({ message: `Cannot use the plugin ${label}. ${fault}` });
  return plugin as Plugin;
}

function faultIn(plugin: unknown): string | undefined {
  // A description gives away an environment or a scaffold that was not wrapped in a plugin.
  if (!Predicate.isObject(plugin) || !Predicate.isString(plugin.name) || "description" in plugin) {
    return "It must end with: export default definePlugin({ name, ... }), which lists what it offers, such as environments: [mine].";
  }
  const stray = Object.keys(plugin).find((key) => key !== "name" && !Object.hasOwn(SHELVES, key));
  if (stray !== undefined) return unknownName("key", stray, Object.keys(SHELVES));
  return Object.entries(SHELVES)
    .map(([key, check]) => optional(check)(plugin[key], key))
    .find(Predicate.isNotUndefined);
}
