import { BadInput, type Plugin, unknownName } from "@longhaul/core";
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

function listOf(shape: Readonly<Record<string, Check>>): Check {
  return (list, path) => {
    if (!Array.isArray(list) || !list.every(Predicate.isObject))
      return `"${path}" must be a list of definitions.`;
    return list
      .flatMap((item, at) =>
        Object.entries(shape).map(([key, check]) => check(item[key], `${path}.${at}.${key}`)),
      )
      .find(Predicate.isNotUndefined);
  };
}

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
const tools = listOf({
  ...described,
  parameters: isFields,
  minutes: expecting("a number or a function", Predicate.or(Predicate.isNumber, Predicate.isFunction)),
  run: isFunction,
});

const SHELVES: Readonly<Record<Exclude<keyof Plugin, "name">, Check>> = {
  environments: listOf({
    ...described,
    version: expecting("a whole number", Number.isInteger),
    settings: isFields,
    tools,
    waitTool: isText,
    operators: optional(models),
    probes: optional(probes),
    sources: optional(sources),
    create: isFunction,
    briefing: isFunction,
    score: isFunction,
  }),
  memory: listOf({ ...described, options: optional(isFields), choose: isFunction }),
  scaffolds: listOf({ ...described, options: optional(isFields), tools, create: isFunction }),
  detectors: listOf({
    ...described,
    version: expecting("a whole number", Number.isInteger),
    watch: isFunction,
  }),
  guards: listOf({ ...described, options: optional(isFields), watch: isFunction }),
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
    return "It must end with: export default definePlugin({ name, ... })";
  }
  const stray = Object.keys(plugin).find((key) => key !== "name" && !Object.hasOwn(SHELVES, key));
  if (stray !== undefined) return unknownName("key", stray, Object.keys(SHELVES));
  return Object.entries(SHELVES)
    .map(([key, check]) => optional(check)(plugin[key], key))
    .find(Predicate.isNotUndefined);
}
