/** An event's kind and fields are declared once, and everybody who reads the event imports that declaration. */
import * as Schema from "effect/Schema";
import * as SchemaAST from "effect/SchemaAST";
import type { Json } from "./data.ts";
import { type Fields, guardOf, type ValuesOf } from "./fields.ts";
import { unknownName } from "./text.ts";

/** What a detector does on each event of one kind. */
export interface EventRule {
  readonly kind: string;
  /** `tool` names the tool whose call caused the event, if a call did. */
  readonly hear: (data: unknown, tool: string | undefined) => void;
}

/** An event's data as a reader gets it. Only the fields that the reader needs have been checked. */
export type EventData<Data, Needed extends keyof Data> = Pick<Data, Needed> & {
  readonly [Other in Exclude<keyof Data, Needed>]?: Json;
};

/**
 * A kind of event and its fields. Another business may use the same kind with other fields, and an old
 * journal may lack newer ones. So each reader lists the fields that it needs, and passes over an event
 * that lacks one of them.
 */
export interface EventDeclaration<Data> {
  readonly kind: string;
  readonly fields: Fields;
  /** Makes a detector's rule, which hears each event of this kind that has the needed fields. */
  on<Needed extends keyof Data & string>(
    needed: ReadonlyArray<Needed>,
    hear: (data: EventData<Data, Needed>, tool: string | undefined) => void,
  ): EventRule;
  /** Makes a function that gives an event's data if the event is of this kind and has the needed fields. */
  reader<Needed extends keyof Data & string>(
    needed: ReadonlyArray<Needed>,
  ): (event: { readonly kind: string; readonly data: unknown }) => EventData<Data, Needed> | undefined;
}

export function declareEvent<F extends Fields>(kind: string, fields: F): EventDeclaration<ValuesOf<F>> {
  // Every run starts its detectors anew, and compiling their guards again would be most of a short run's work.
  const guards = new Map<string, (data: unknown) => boolean>();

  function guardFor<Needed extends keyof ValuesOf<F> & string>(needed: ReadonlyArray<Needed>) {
    const key = JSON.stringify(needed);
    if (!guards.has(key)) {
      const { ast } = Schema.Struct(Object.fromEntries(needed.map((name) => [name, fieldCalled(name)])));
      guards.set(key, guardOf(Schema.make<Schema.Top>(allowingNegatives(ast))));
    }
    return guards.get(key) as (data: unknown) => data is EventData<ValuesOf<F>, Needed>;
  }

  // Plugins are loaded without a type check, so a misspelt field has to be caught here too.
  function fieldCalled(name: string): Fields[string] {
    const field = fields[name];
    if (!field) throw new Error(unknownName(`field of the event "${kind}":`, name, Object.keys(fields)));
    return field;
  }

  return {
    kind,
    fields,
    on(needed, hear) {
      const fits = guardFor(needed);
      return { kind, hear: (data, tool) => void (fits(data) && hear(data, tool)) };
    },
    reader(needed) {
      const fits = guardFor(needed);
      return (event) => (event.kind === kind && fits(event.data) ? event.data : undefined);
    },
  };
}

/**
 * Turns each `Schema.Natural` into `Schema.Int`. A reader accepts a negative number where the declaration
 * does not, because another business may write a return or a discount that way.
 */
function allowingNegatives(ast: SchemaAST.AST): SchemaAST.AST {
  const { annotations, checks, encoding, context } = ast;
  if (checks === Schema.Natural.ast.checks)
    return new SchemaAST.Number(annotations, Schema.Int.ast.checks, encoding, context);
  if (SchemaAST.isArrays(ast)) {
    const items = ast.rest.map(allowingNegatives);
    return new SchemaAST.Arrays(ast.isMutable, ast.elements, items, annotations, checks, encoding, context);
  }
  if (!SchemaAST.isObjects(ast)) return ast;
  const properties = ast.propertySignatures.map(
    ({ name, type }) => new SchemaAST.PropertySignature(name, allowingNegatives(type)),
  );
  const entries = ast.indexSignatures.map(
    ({ parameter, type }) => new SchemaAST.IndexSignature(parameter, allowingNegatives(type)),
  );
  return new SchemaAST.Objects(properties, entries, annotations, checks, encoding, context);
}

/** Makes a detector's rule for an event whose declaration cannot be imported, such as another plugin's. */
export function onEvent<F extends Fields>(
  kind: string,
  fields: F,
  hear: (data: ValuesOf<F>, tool: string | undefined) => void,
): EventRule {
  const fits = guardOf(Schema.Struct(fields));
  return { kind, hear: (data, tool) => void (fits(data) && hear(data, tool)) };
}
