import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { BadInput } from "./errors.ts";
import { declareEvent, type EventDeclaration } from "./event-declaration.ts";
import {
  decodeFields,
  type Fields,
  guardOf,
  type JsonSchema,
  jsonSchemaOf,
  type ValuesOf,
} from "./fields.ts";
import { quote, unknownName } from "./text.ts";
import type { Time } from "./time.ts";

/** Something that happened. Applying events is the only way in which a world changes. */
export interface WorldEvent<World> {
  readonly kind: string;
  readonly data: object;
  readonly apply: (world: World, now: Time) => void;
}

export interface EventType<World, Data> extends EventDeclaration<Data> {
  (data: Data): WorldEvent<World>;
  /** Tells a reader of a journal whether some data is this event's. */
  readonly is: (data: unknown) => data is Data;
}

/**
 * Declares a kind of event: its data, and what it does to a world. Data that does not fit the
 * fields, such as a fraction of a cent, fails the run.
 */
export function defineEvent<World, F extends Fields>(
  kind: string,
  fields: F,
  apply: (world: World, data: ValuesOf<F>, now: Time) => void,
): EventType<World, ValuesOf<F>> {
  const is = guardOf(Schema.Struct(fields));
  const create = (data: ValuesOf<F>): WorldEvent<World> => {
    if (!is(data)) {
      Result.getOrThrowWith(
        decodeFields(fields, data, { noun: "field" }),
        (problem) => new Error(`Event "${kind}" has bad data. ${problem}`),
      );
    }
    return { kind, data, apply: (world, now) => apply(world, data, now) };
  };
  return Object.assign(create, declareEvent(kind, fields), { is });
}

/** An event in a catalogue, which can be read without the code that applies it to a world. */
export interface CatalogueEvent<Data> extends EventDeclaration<Data> {
  /** Says what the event does to a world, and gives the same as `defineEvent` does. */
  define<World>(apply: (world: World, data: Data, now: Time) => void): EventType<World, Data>;
}

/** Makes a catalogue of events from the fields of each kind. */
export function declareEvents<Kinds extends Readonly<Record<string, Fields>>>(
  kinds: Kinds,
): { readonly [Kind in keyof Kinds]: CatalogueEvent<ValuesOf<Kinds[Kind]>> } {
  const entries = Object.entries(kinds).map(([kind, fields]): [string, CatalogueEvent<ValuesOf<Fields>>] => [
    kind,
    { ...declareEvent(kind, fields), define: (apply) => defineEvent(kind, fields, apply) },
  ]);
  return Object.fromEntries(entries) as ReturnType<typeof declareEvents<Kinds>>;
}

/** An environment's own table. It is data, so that the journal can hold it and a reader needs no plugin. */
export const OwnTable = Schema.Struct({
  name: Schema.String,
  description: Schema.String,
  /** Each event of this kind is a row. */
  event: Schema.String,
  columns: Schema.Array(
    Schema.Struct({
      name: Schema.String,
      field: Schema.String,
      type: Schema.Literals(["boolean", "integer", "number", "money", "string", "json"]),
    }),
  ),
});
export type OwnTable = typeof OwnTable.Type;
export type OwnColumn = OwnTable["columns"][number];

/** Declares a table with a row for each event of one type, and a column for each field: `cupsSold` is `cups_sold`. */
export function defineTable<World, Data>(table: {
  readonly name: string;
  readonly description: string;
  readonly event: EventType<World, Data>;
  /** The fields that hold minor units. Their columns show major units. */
  readonly money?: ReadonlyArray<keyof Data & string>;
}): OwnTable {
  const { name, description, event } = table;
  const money: ReadonlyArray<string> = table.money ?? [];
  const refuse = (reason: string): never => {
    throw new BadInput({ message: `Cannot make the table ${quote(name)}. ${reason}` });
  };
  if (!event?.fields) refuse('Its "event" must be what defineEvent returned.');
  const fields = Object.keys(event.fields);
  for (const field of money) if (!fields.includes(field)) refuse(unknownName("money field", field, fields));
  const shapes = jsonSchemaOf(event.fields).properties as Readonly<Record<string, JsonSchema>>;
  const columns = fields.map((field) => ({
    name: field.replace(/(?<=[a-z\d])[A-Z]/g, "_$&").toLowerCase(),
    field,
    type: money.includes(field) ? ("money" as const) : typeOf(shapes[field] ?? {}),
  }));
  const own = { name, description, event: event.kind, columns };
  const fault = faultInTable(own);
  return fault === undefined ? own : refuse(fault);
}

function typeOf(shape: JsonSchema): OwnColumn["type"] {
  // Any column can be null, and `Schema.Number` lists NaN and the infinities as words.
  const types = ((shape.anyOf ?? [shape]) as ReadonlyArray<JsonSchema>)
    .filter((member) => member.type !== "null" && !/"(NaN|-?Infinity)"/.test(JSON.stringify(member.enum)))
    .map((member) => member.type);
  const plain = ["boolean", "integer", "number", "string"] as const;
  return plain.find((type) => types.length > 0 && types.every((each) => each === type)) ?? "json";
}

/**
 * These are the tables of the first release, listed here so that loading a plugin need not load DuckDB. Later ones are
 * not refused, since a stored run's plugin may have taken their names. SQL gives such a table the prefix `own_`.
 */
const BUILT_IN_TABLES =
  "runs seats turns tool_calls side_calls days transfers mail orders events facts findings detectors episodes interventions probes verdicts trials".split(
    " ",
  );
const DUCKDB_CATALOGUE = /^(duckdb|pg|pragma|sqlite)_/;
/** A plain name is safe as a file's name, and cannot clash by case in SQL, which ignores case. */
const PLAIN_NAME = /^[a-z][a-z\d_]{0,62}$/;
const PLAINLY = "up to 63 lower-case letters, digits and underscores, from a letter";

/** Every table of an environment's own starts with these columns. */
export const PLACE_COLUMNS = ["run_id", "seat", "line", "turn", "day", "time"] as const;

/** Says what is wrong with a table's names, if anything is. */
export function faultInTable({ name, columns }: OwnTable): string | undefined {
  if (!PLAIN_NAME.test(name ?? "")) return `Name it with ${PLAINLY}.`;
  if (BUILT_IN_TABLES.includes(name) || DUCKDB_CATALOGUE.test(name))
    return "That name belongs to a built-in table. Choose another.";
  const taken = new Set<string>(PLACE_COLUMNS);
  for (const column of columns) {
    if (!PLAIN_NAME.test(column.name) || !/^\w+$/.test(column.field))
      return `Rename the field ${quote(column.field)}: a column's name is ${PLAINLY}.`;
    if (taken.has(column.name))
      return `Rename or drop the field ${quote(column.field)}: the table already has the column ${column.name}.`;
    taken.add(column.name);
  }
  return undefined;
}
