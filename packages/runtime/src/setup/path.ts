import { BadInput, type Json, messageOf, quote } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { MOST_DEPTH, TOO_DEEP } from "../reading/depth.ts";
import { parseYaml } from "../reading/yaml.ts";

/** The path and the value of each `--set`, in order. */
export function parseSets(sets: ReadonlyArray<string>): Array<[string, Json]> {
  return sets.map((set) => {
    const [, path, text] = /^([^=]+)=(.*)$/s.exec(set) ?? [];
    if (path === undefined || text === undefined) {
      throw new BadInput({
        message: `Bad --set ${quote(set)}: expected path=value, such as memory.tokens=4000.`,
      });
    }
    return [path.trim(), valueOf(text, path) as Json];
  });
}

function valueOf(text: string, path: string): unknown {
  try {
    return parseYaml(text);
  } catch (cause) {
    throw new BadInput({ message: `The value of --set ${path} is not YAML: ${messageOf(cause)}` });
  }
}

/** A copy of a configuration with a value at a path such as `memory.tokens`. */
export function withPath(tree: unknown, path: string, value: unknown): unknown {
  const keys = path.split(".");
  if (keys.length > MOST_DEPTH) throw new BadInput({ message: `Bad path ${quote(path)}. ${TOO_DEEP}` });
  return withValue(tree, keys, value);
}

function withValue(tree: unknown, [key, ...rest]: ReadonlyArray<string>, value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(tree) && Number(key) in tree)
    return tree.with(Number(key), withValue(tree[Number(key)], rest, value));
  // A bare name is short for `{ name }`.
  const branch = Predicate.isString(tree) ? { name: tree } : Predicate.isObject(tree) ? tree : {};
  return { ...branch, [key]: withValue(Object.hasOwn(branch, key) ? branch[key] : undefined, rest, value) };
}
