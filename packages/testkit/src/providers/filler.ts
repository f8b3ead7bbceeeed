import { type Fields, isFields, parseJson } from "./json.ts";

const FILLERS: Fields = { string: "", number: 0, integer: 0, boolean: false, array: [], object: {} };

/** Strict mode requires every property, so a model has to write something for those it would leave out. */
export function withFiller(argumentsText: string, schema: unknown): string {
  const given = parseJson(argumentsText);
  if (!isFields(given)) return argumentsText;
  const text = JSON.stringify(filled(given, schema));
  return text === JSON.stringify(given) ? argumentsText : text;
}

function filled(given: unknown, schema: unknown): unknown {
  if (!isFields(schema)) return given ?? null;
  const { anyOf, enum: choices, type, items, properties } = schema;
  if (given === undefined) {
    if (Array.isArray(anyOf)) return filled(undefined, anyOf[0]);
    if (Array.isArray(choices)) return choices[0];
    return filled(FILLERS[String(Array.isArray(type) ? type[0] : type)] ?? null, schema);
  }
  if (Array.isArray(given)) return given.map((item) => filled(item, items));
  if (!isFields(given) || !isFields(properties)) return given;
  const entries = Object.entries(properties).map(
    ([name, inner]) => [name, filled(given[name], inner)] as const,
  );
  return { ...given, ...Object.fromEntries(entries) };
}
