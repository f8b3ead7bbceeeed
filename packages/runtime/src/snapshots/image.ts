/*
 * Copies a graph of objects by looking at it, so that a new field is copied without anybody having to list it. Whatever
 * cannot be copied faithfully, such as a closure or a `#private` field, is refused and never left out.
 */
import { Rebuilt } from "./rebuilt.ts";

type Container = Record<string | number, unknown>;

/** A graph of objects as plain data. The first object is the root. */
export interface Image {
  /** The name of each object's class. */
  readonly kinds: ReadonlyArray<string>;
  /** Each object's fields, or a collection's items, with null in the place of every other object. */
  readonly contents: ReadonlyArray<object>;
  /** Link `n` says that object `from[n]` has, under `keys[n]`, the object with the index or the fixture with the name `to[n]`. */
  readonly from: ReadonlyArray<number>;
  readonly keys: ReadonlyArray<string | number>;
  readonly to: ReadonlyArray<number | string>;
}

/** All that an image may refer to by name. An image can therefore bring no code with it. */
export interface Vocabulary {
  /** The classes whose instances are copied field by field. */
  readonly classes: Readonly<Record<string, { readonly prototype: object }>>;
  /** The objects and functions that are not copied, since they never change. */
  readonly fixtures: ReadonlyMap<string, unknown>;
}

/** Something in a run's state cannot be put into a snapshot. */
export class NotCopyable extends Error {}

const BUILT_IN_KINDS = new Map<unknown, string>([
  [Object.prototype, "Object"],
  [null, "Dictionary"],
  [Array.prototype, "Array"],
  [Map.prototype, "Map"],
  [Set.prototype, "Set"],
  [Float32Array.prototype, "Float32Array"],
  [Rebuilt.prototype, "Rebuilt"],
]);

const USES_PRIVATE_NAME = /\bthis\.#/;

/** Throws `NotCopyable`, with the path to the first thing that cannot be copied. */
export function imageOf(root: object, { classes, fixtures }: Vocabulary): Image {
  const kindOf = new Map(BUILT_IN_KINDS);
  for (const [name, { prototype }] of Object.entries(classes))
    if (!USES_PRIVATE_NAME.test(String(prototype.constructor))) kindOf.set(prototype, name);
  const known = new Map<unknown, number | string>([...fixtures].map(([name, value]) => [value, name]));
  const objects: unknown[] = [root];
  known.set(root, 0);
  const image = {
    kinds: [] as string[],
    contents: [] as object[],
    from: [] as number[],
    keys: [] as Array<string | number>,
    to: [] as Array<number | string>,
  };

  function link(index: number, content: Container, key: string | number): void {
    const value = content[key];
    const type = typeof value;
    if (value === null || (type !== "object" && type !== "function" && type !== "symbol")) return;
    if (!known.has(value)) known.set(value, objects.push(value) - 1);
    content[key] = null;
    image.from.push(index);
    image.keys.push(key);
    image.to.push(known.get(value) as number | string);
  }

  for (const [index, object] of objects.entries()) {
    const kind = kindOf.get(Object.getPrototypeOf(object));
    const content = kind === undefined ? undefined : contentOf(object as object, kind);
    if (kind === undefined || content === undefined) {
      throw new NotCopyable(
        `A snapshot cannot hold ${pathTo(index, image)} (${(object as object).constructor?.name}). It takes plain data, Maps, Sets and the listed classes, with no accessors of their own and no #private members.`,
      );
    }
    image.kinds.push(kind);
    image.contents.push(content);
    if (Array.isArray(content))
      for (const at of content.keys()) link(index, content as object as Container, at);
    else if (kind !== "Float32Array") for (const key in content) link(index, content as Container, key);
  }
  return image;
}

/** Gives a shallow copy of what an object holds, or undefined if that would lose something. */
function contentOf(object: object, kind: string): object | undefined {
  if (kind === "Rebuilt") return {};
  if (object instanceof Float32Array) return object.slice();
  const keys = Reflect.ownKeys(object);
  if (Array.isArray(object))
    return keys.length === object.length + 1 && keys.at(-1) === "length" ? object.slice() : undefined;
  if (object instanceof Map) return keys.length === 0 ? [...object].flat() : undefined;
  if (object instanceof Set) return keys.length === 0 ? [...object] : undefined;
  return keys.every((key) => isPlainField(object, key)) ? { ...object } : undefined;
}

function isPlainField(object: object, key: string | symbol): boolean {
  const field = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
  return typeof key === "string" && field.enumerable === true && "value" in field;
}

function pathTo(index: number, image: Image): string {
  const link = index === 0 ? -1 : image.to.indexOf(index);
  return link === -1 ? "state" : `${pathTo(image.from[link] as number, image)}.${image.keys[link]}`;
}

/** Makes a new graph from an image, and gives its root. It shares nothing that can change with the image. */
export function copyFrom(
  { kinds, contents, from, keys, to }: Image,
  { classes, fixtures }: Vocabulary,
): unknown {
  const objects = contents.map((content, index) => unlinked(kinds[index] as string, content, classes));
  // A Map or a Set is filled last, from a list of its items that has been linked like any other object.
  const lists = new Map<number, unknown[]>();
  const targets = objects.map((object, index) => {
    if (!(object instanceof Map || object instanceof Set)) return object as Container;
    const items = (contents[index] as unknown[]).slice();
    lists.set(index, items);
    return items as object as Container;
  });
  for (let link = 0; link < from.length; link++) {
    const name = to[link] as number | string;
    const value = typeof name === "number" ? objects[name] : fixtures.get(name);
    if (value === undefined) throw new NotCopyable(`The snapshot refers to "${name}", which this run lacks.`);
    (targets[from[link] as number] as Container)[keys[link] as string | number] = value;
  }
  for (const [index, items] of lists) {
    const collection = objects[index] as Map<unknown, unknown> | Set<unknown>;
    if (collection instanceof Set) for (const item of items) collection.add(item);
    else for (let at = 0; at < items.length; at += 2) collection.set(items[at], items[at + 1]);
  }
  return objects[0];
}

function unlinked(kind: string, content: object, classes: Vocabulary["classes"]): object {
  switch (kind) {
    case "Object":
      return { ...content };
    case "Array":
    case "Float32Array":
      return (content as unknown[]).slice();
    case "Map":
      return new Map();
    case "Set":
      return new Set();
    case "Rebuilt":
      return new Rebuilt();
    default: {
      const prototype = kind === "Dictionary" ? null : classes[kind]?.prototype;
      if (prototype === undefined) throw new NotCopyable(`The snapshot has an unknown class, "${kind}".`);
      return Object.assign(Object.create(prototype) as object, content);
    }
  }
}
