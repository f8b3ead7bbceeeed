import { type Fields, isFields } from "../json.ts";

const SCHEMAS_BY_NAME = ["properties", "$defs", "definitions"];
const SCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"];

/** A schema and all within it. A property that is merely named like a keyword is not mistaken for one. */
function subschemas(schema: unknown): Fields[] {
  if (Array.isArray(schema)) return schema.flatMap(subschemas);
  if (!isFields(schema)) return [];
  const named = SCHEMAS_BY_NAME.map((key) => schema[key]).filter(isFields);
  const inner = [...named.flatMap((each) => Object.values(each)), ...SCHEMAS.map((key) => schema[key])];
  return [schema, ...inner.flatMap(subschemas)];
}

export function findKeyword(schema: unknown, keywords: ReadonlyArray<string>): string | undefined {
  const all = subschemas(schema);
  return keywords.find((keyword) => all.some((each) => keyword in each));
}

export function hasOpenObject(schema: unknown): boolean {
  return subschemas(schema).some((each) => each.type === "object" && each.additionalProperties !== false);
}

export function findOptionalProperty(schema: unknown): string | undefined {
  return subschemas(schema).flatMap(({ properties, required }) =>
    Object.keys(isFields(properties) ? properties : {}).filter(
      (name) => !Array.isArray(required) || !required.includes(name),
    ),
  )[0];
}

export function isRecursive(root: Fields, schema: unknown = root, path: ReadonlyArray<string> = []): boolean {
  return subschemas(schema).some(({ $ref }) => {
    if (typeof $ref !== "string") return false;
    const target = $ref
      .split("/")
      .slice(1)
      .reduce<unknown>((outer, key) => (isFields(outer) ? outer[key] : undefined), root);
    return path.includes($ref) || isRecursive(root, target ?? null, [...path, $ref]);
  });
}
