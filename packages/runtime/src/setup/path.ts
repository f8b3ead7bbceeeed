import { BadInput, type Json, messageOf, quote } from "@longhaul/core";
import { MOST_DEPTH, TOO_DEEP } from "@longhaul/journal";
import { parseYaml } from "@longhaul/journal/yaml";
import * as Predicate from "effect/Predicate";

const NAMED_BY_MODEL = new Set(["seats", "embeddings"]);
const MORE_SEATS_THAN_ANY = 1000;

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

/**
 * Sets a value in a copy of one level of the tree. `section` is the nearest key above that is not an index.
 */
function withValue(
  given: unknown,
  [key, ...rest]: ReadonlyArray<string>,
  value: unknown,
  section = "",
): unknown {
  if (key === undefined) return value;
  const tree = inFull(given, section);
  if (Array.isArray(tree)) {
    if (!(Number(key) in tree))
      throw new BadInput({
        message: `There is no ${quote(`${section}.${key}`)}, in a list of ${tree.length} that is numbered from 0.`,
      });
    return tree.with(Number(key), withValue(tree[Number(key)], rest, value, section));
  }
  const branch = Predicate.isObject(tree) ? tree : {};
  const inner = Object.hasOwn(branch, key) ? branch[key] : undefined;
  return { ...branch, [key]: withValue(inner, rest, value, /^\d+$/.test(key) ? section : key) };
}

/** Spells out a short form: a name, a model's name, or a number of seats. */
function inFull(short: unknown, section: string): unknown {
  if (Predicate.isString(short)) return { [NAMED_BY_MODEL.has(section) ? "model" : "name"]: short };
  if (section !== "seats" || !Predicate.isNumber(short)) return short;
  return Array.from({ length: Math.min(short, MORE_SEATS_THAN_ANY) }, () => ({}));
}
