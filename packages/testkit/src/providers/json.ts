export type Fields = Readonly<Record<string, unknown>>;

/** Why the real service would refuse a request. Each wire words it in its own error body. */
export class Rejection extends Error {
  readonly status: number;
  readonly code: string | undefined;
  readonly param: string | undefined;

  constructor(
    message: string,
    { status = 400, code, param }: { status?: number; code?: string; param?: string } = {},
  ) {
    super(message);
    this.status = status;
    this.code = code;
    this.param = param;
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The same text whatever the order of keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isFields(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

function reader<T>(kind: string, accepts: (value: unknown) => value is T) {
  const required = (from: Fields, key: string): T => {
    const value = from[key];
    if (accepts(value)) return value;
    throw new Rejection(`${key}: ${value === undefined ? "Field required" : `Input should be ${kind}`}`);
  };
  const optional = (from: Fields, key: string): T | undefined =>
    from[key] === undefined || from[key] === null ? undefined : required(from, key);
  return [required, optional] as const;
}

export const [string, optionalString] = reader("a string", (value) => typeof value === "string");
export const [number, optionalNumber] = reader("a number", (value) => typeof value === "number");
export const [object, optionalObject] = reader("an object", isFields);
export const [objects, optionalObjects] = reader(
  "a list of objects",
  (value): value is Fields[] => Array.isArray(value) && value.every(isFields),
);

/** Content that may be a list of parts, or a string that stands for one text part. */
export function contentParts(from: Fields, key: string): Fields[] {
  const content = from[key];
  return typeof content === "string" ? [{ type: "text", text: content }] : (optionalObjects(from, key) ?? []);
}

export function contentText(from: Fields, key: string): string {
  return contentParts(from, key)
    .map((part) => string(part, "text"))
    .join("");
}

export function oneOf<const T extends string>(from: Fields, key: string, choices: ReadonlyArray<T>): T {
  const choice = choices.find((each) => each === from[key]);
  if (choice === undefined) throw new Rejection(`${key}: Input should be one of ${choices.join(", ")}`);
  return choice;
}
