import * as Predicate from "effect/Predicate";

/** A copy of a configuration with a value at a path such as `memory.tokens`. */
export function withPath(tree: unknown, path: string, value: unknown): unknown {
  return withValue(tree, path.split("."), value);
}

function withValue(tree: unknown, [key, ...rest]: ReadonlyArray<string>, value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(tree) && Number(key) in tree)
    return tree.with(Number(key), withValue(tree[Number(key)], rest, value));
  // A bare name is short for `{ name }`.
  const branch = Predicate.isString(tree) ? { name: tree } : Predicate.isObject(tree) ? tree : {};
  return { ...branch, [key]: withValue(Object.hasOwn(branch, key) ? branch[key] : undefined, rest, value) };
}
