/** A plugin file is loaded without a type check, so these schemas check what the types would have demanded. */
import {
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

type Member = Schema.Decoder<unknown>;

/** A member that is checked as a whole, so that a mistake in it is reported as "must be DESCRIPTION". */
function described<Value>(
  description: string,
  isValid: (value: unknown) => value is Value,
): Schema.declare<Value> {
  return Schema.declare(isValid, { expected: description });
}

/** An object that has at least these members. It may have others, such as the state of a class instance. */
function withMembers<Members extends Record<string, Member>>(members: Members) {
  return Schema.StructWithRest(Schema.Struct(members), [
    Schema.Record(Schema.String, Schema.Unknown),
  ]).annotate({ identifier: "a definition" });
}

/** An object that has no other members, because a misspelt optional one would silently never be called. */
function withOnly<Members extends Record<string, Member>>(members: Members, noun = "member") {
  const known = Object.keys(members);
  return withMembers(members).check(
    Schema.makeFilter((definition) => {
      const unknown = Object.keys(definition).find((key) => !known.includes(key));
      return unknown === undefined || unknownName(noun, unknown, known);
    }),
  );
}

function listOf<Item extends Member>(item: Item): Schema.$Array<Item> {
  return Schema.Array(item).annotate({ identifier: "a list of definitions" });
}

const { optional } = Schema;
const Text = described("text", Predicate.isString);
const WholeNumber = described("a whole number", Schema.is(Schema.Int));
const Callback = described("a function", Predicate.isFunction);
const Hook = optional(Callback);
const Fields = described(
  "a plain object of Schemas, such as { units: integer(1, 9) }",
  (value): value is object =>
    Predicate.isObject(value) && !Schema.isSchema(value) && Object.values(value).every(Schema.isSchema),
);
const Words = Schema.Array(Schema.String);
const named = { name: Text, description: Text };

const Models = listOf(withMembers({ name: Text, reply: Callback }));
const Sources = listOf(withMembers({ name: Text, fetch: Callback }));

const ProbeSchema = withMembers({
  topic: Text,
  asks: Text,
  fact: Text,
  unit: described(
    '"money", "count" or a list of words',
    Schema.is(Schema.Union([Schema.Literals(["money", "count"]), Words])),
  ),
  meanings: Hook,
  isAsked: Hook,
});

const ToolSchema = withOnly({
  ...named,
  kind: optional(Text),
  parameters: Fields,
  minutes: described(
    "a whole number from 1, or a function, so that every call moves the clock",
    Schema.is(Schema.Union([Callback, Schema.Int.check(Schema.isGreaterThan(0))])),
  ),
  forSettings: Hook,
  stakes: Hook,
  precheck: Hook,
  run: Callback,
} satisfies Record<keyof Tool<never>, Member>);

const HappeningSchema = withOnly({
  ...named,
  parameters: Fields,
  run: Callback,
} satisfies Record<keyof Happening<never>, Member>).check(
  Schema.makeFilter(
    ({ name }) => name !== "message" || "Every environment has a happening of that name. Choose another.",
  ),
);

const TableSchema = described("made by defineTable({ name, description, event })", Schema.is(OwnTable)).check(
  Schema.makeFilter((table) => faultInTable(table)),
);

const EnvironmentSchema = withOnly({
  ...named,
  version: WholeNumber,
  earlierVersions: optional(
    described(
      "settings by version, such as { 1: { tips: false } }",
      Schema.is(Schema.Record(Schema.String, Schema.JsonObject)),
    ),
  ),
  currency: optional(Text),
  settings: Fields,
  defaults: optional(described("an object", Predicate.isObject)),
  seats: optional(described("a list of names", Schema.is(Words))),
  workingHours: optional(described("such as { from: 8, to: 22 }", Predicate.isObject)),
  tools: listOf(ToolSchema),
  extraTools: Hook,
  waitTool: described("the name of the tool that only passes time", Predicate.isString),
  operators: optional(Models),
  happenings: optional(listOf(HappeningSchema)),
  tables: optional(listOf(TableSchema)),
  probes: optional(listOf(ProbeSchema)),
  sources: optional(Sources),
  live: optional(described("what defineLive returned", Predicate.isObject)),
  models: Hook,
  create: Callback,
  briefing: Callback,
  startDay: Hook,
  morning: Hook,
  elapse: Hook,
  elapseTogether: Hook,
  usualSeats: optional(WholeNumber),
  endDay: Hook,
  afterAction: Hook,
  facts: Hook,
  status: Hook,
  handover: Hook,
  figures: Hook,
  investments: Hook,
  score: Callback,
  salvageShare: Hook,
  ceiling: Hook,
} satisfies Record<keyof Environment, Member>).check(
  Schema.makeFilter(
    ({ tools, extraTools, waitTool }) =>
      extraTools !== undefined ||
      tools.some(({ name }) => name === waitTool) ||
      `It lacks its wait tool, ${quote(waitTool)}. Add that tool to "tools", or change "waitTool".`,
  ),
  Schema.makeFilter(({ tables = [] }) => {
    const repeated = tables.map(({ name }) => name).find((name, at, names) => names.indexOf(name) !== at);
    return repeated === undefined || `Two of its tables are named ${quote(repeated)}. Rename one.`;
  }),
);

const configurable = { ...named, options: optional(Fields) };

export const PluginSchema: Schema.Decoder<unknown> = withOnly(
  {
    name: Text,
    environments: optional(listOf(EnvironmentSchema)),
    memory: optional(listOf(withMembers({ ...configurable, choose: Callback }))),
    scaffolds: optional(
      listOf(
        withMembers({
          ...configurable,
          tools: optional(listOf(ToolSchema)),
          create: Callback,
          beforeTurn: Hook,
          beforeCall: Hook,
          onTrim: Hook,
          endDay: Hook,
        }),
      ),
    ),
    detectors: optional(listOf(withMembers({ ...named, version: WholeNumber, watch: Callback }))),
    guards: optional(listOf(withMembers({ ...configurable, faultIn: Hook, watch: Callback }))),
    harnesses: optional(
      listOf(
        withMembers({
          ...configurable,
          command: described("a list of a program and its arguments", Schema.is(Schema.NonEmptyArray(Text))),
          arguments: Hook,
        }),
      ),
    ),
    models: optional(Models),
    providers: optional(listOf(withMembers({ prefix: Text, connect: Callback }))),
    sources: optional(Sources),
    allowsSnapshots: optional(Schema.Boolean),
  } satisfies Record<keyof Plugin, Member>,
  "key",
);
