import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import * as SchemaJITCompiler from "effect/schema/SchemaJITCompiler";
import { clamp, type Json } from "./data.ts";
import { BadInput } from "./errors.ts";
import { nearest, quote, unknownName } from "./text.ts";

/** Settings, options, tool parameters and event data are all declared as named Schemas. */
export type Fields = Readonly<Record<string, Schema.Decoder<unknown>>>;
export type ValuesOf<F extends Fields> = Schema.Struct.Type<F>;
export type JsonSchema = { readonly [keyword: string]: Json };

/** A field that users may leave out. `list` shows its default and description. */
export function setting<S extends Schema.Decoder<unknown>>(
  schema: S,
  fallback: S["Encoded"],
  description: string,
): Schema.withDecodingDefaultKey<S["Rebuild"]> {
  return Schema.withDecodingDefaultKey<S["Rebuild"]>(Effect.succeed(fallback))(
    schema.annotate({ description }),
  );
}

const groupFields = new WeakMap<object, Fields>();

/** Settings that users name with a dot, such as `obligations.perMonth`. Setting one of them leaves the others as they were. */
export function settingGroup<F extends Fields>(
  fields: F,
  description: string,
  faultIn: (values: ValuesOf<F>) => string | undefined = () => undefined,
): Schema.Decoder<ValuesOf<F>> {
  const struct = Schema.Struct(fields).check(Schema.makeFilter((values) => faultIn(values)));
  const group = setting(struct as unknown as Schema.Decoder<ValuesOf<F>>, {}, description);
  groupFields.set(group, fields);
  return group;
}

/** Gives the settings inside a field that `settingGroup` made, and undefined for any other field. */
export function membersOf(field: object | undefined): Fields | undefined {
  return field && groupFields.get(field);
}

const forkableFields = new WeakSet<object>();

/** Marks a setting that a fork may change: one that rules read as they go, and `create` does not. */
export function forkable<S extends object>(field: S): S {
  forkableFields.add(field);
  return field;
}

export function isForkable(field: object): boolean {
  return forkableFields.has(field);
}

const fileFields = new WeakSet<object>();

/** Marks a setting that users may give as the path of a JSON file. Its content goes into the configuration. */
export function fromFile<S extends object>(field: S): S {
  fileFields.add(field);
  return field;
}

export function isFromFile(field: object): boolean {
  return fileFields.has(field);
}

export function integer(minimum: number, maximum: number): Schema.Int {
  return Schema.Int.check(Schema.isBetween({ minimum, maximum }));
}

export function decimal(minimum: number, maximum: number): Schema.Finite {
  return Schema.Finite.check(Schema.isBetween({ minimum, maximum }));
}

export function text(maxLength: number): Schema.String {
  return Schema.String.check(Schema.isMaxLength(maxLength));
}

/** `Schema.is`, compiled on first use, for what is checked on every event or line. */
export function guardOf<S extends Schema.Top>(schema: S): (value: unknown) => value is S["Type"] {
  const type = Schema.toType(schema);
  SchemaJITCompiler.enable(type.ast);
  return Schema.is(type);
}

export function jsonSchemaOf(fields: Fields): JsonSchema {
  // An empty Struct stands for any value but null, which providers reject as a parameter list.
  if (Object.keys(fields).length === 0)
    return { type: "object", properties: {}, additionalProperties: false };
  const document = Schema.toJsonSchemaDocument(Schema.Struct(fields), { onExcessProperty: "error" });
  return document.schema as JsonSchema;
}

/** How a complaint names a field: `{ noun: "setting", prefix: "settings." }`. */
export interface Naming {
  readonly noun: string;
  readonly prefix?: string;
}

const formatIssues = SchemaIssue.makeFormatterStandardSchemaV1();
const structs = new WeakMap<Fields, Schema.Decoder<unknown>>();
const MOST_COMPLAINTS = 5;

/** Decodes input, or says which field is wrong and what the nearest valid choice is. */
export function decodeFields<F extends Fields>(
  fields: F,
  input: unknown,
  naming: Naming,
): Result.Result<ValuesOf<F>, string> {
  if (!Predicate.isObject(input)) {
    return Result.fail(`Expected an object of ${naming.noun}s, got ${quote(input)}.`);
  }
  const stray = Object.keys(input).find((key) => !Object.hasOwn(fields, key));
  if (stray !== undefined) return Result.fail(explain(fields, input, [stray], "", naming));

  const struct = structs.get(fields) ?? Schema.Struct<Fields>(fields);
  structs.set(fields, struct);
  const decoded = Schema.decodeUnknownResult(struct)(input, { errors: "all", onExcessProperty: "error" });
  if (Result.isSuccess(decoded)) return Result.succeed(decoded.success as ValuesOf<F>);

  const complaints = new Map<string, string>();
  for (const issue of formatIssues(decoded.failure.issue).issues) {
    const path = (issue.path ?? []).map(String);
    if (complaints.has(path.join()) || complaints.size === MOST_COMPLAINTS) continue;
    complaints.set(path.join(), explain(fields, input, path, issue.message, naming));
  }
  return Result.fail([...complaints.values()].join(" "));
}

/** Decodes the options that `fields` declares, and ignores the others and any that is undefined. Throws `BadInput`. */
export function checkOptions<F extends Fields>(fields: F, options: object): ValuesOf<F> {
  const given = Object.entries(options).filter(([key, value]) => key in fields && value !== undefined);
  const decoded = decodeFields(fields, Object.fromEntries(given), { noun: "option" });
  return Result.getOrThrowWith(decoded, (message) => new BadInput({ message }));
}

/** The keywords of a JSON Schema that say which values fit it. */
export interface JsonShape {
  readonly type?: string;
  readonly properties?: Readonly<Record<string, JsonShape>>;
  readonly items?: JsonShape;
  readonly anyOf?: ReadonlyArray<JsonShape>;
  readonly enum?: ReadonlyArray<Json>;
  readonly minimum?: number;
  readonly maximum?: number;
}

function explain(fields: Fields, input: unknown, path: string[], problem: string, naming: Naming): string {
  let shape: JsonShape | undefined = jsonSchemaOf(fields);
  let value = input;
  let prefix = naming.prefix ?? "";
  for (const key of path) {
    if (shape?.properties && !Object.hasOwn(shape.properties, key)) {
      const choices = Object.keys(shape.properties).map((choice) => prefix + choice);
      return unknownName(naming.noun, prefix + key, choices);
    }
    shape = shape?.properties?.[key] ?? shape?.items;
    value = Predicate.hasProperty(value, key) ? value[key] : undefined;
    prefix += `${key}.`;
  }
  const field = quote(prefix.slice(0, -1));
  if (value === undefined) return `The ${naming.noun} ${field} is missing.`;
  const closest = shape && nearestValid(shape, value);
  const hint = closest === undefined ? "" : ` The nearest valid value is ${quote(closest)}.`;
  return `Bad ${naming.noun} ${field}: ${problem.replace(/^E/, "e")}, got ${quote(value)}.${hint}`;
}

function nearestValid(shape: JsonShape, value: unknown): string | number | undefined {
  if (shape.anyOf) {
    return shape.anyOf.map((member) => nearestValid(member, value)).find(Predicate.isNotUndefined);
  }
  if (shape.enum && Predicate.isString(value)) return nearest(value, shape.enum.filter(Predicate.isString));
  if (!Predicate.isNumber(value) || Number.isNaN(value) || shape.minimum === undefined) return undefined;
  const rounded = shape.type === "integer" ? Math.round(value) : value;
  const closest = clamp(rounded, shape.minimum, shape.maximum ?? Number.MAX_SAFE_INTEGER);
  return closest === value ? undefined : closest;
}
