import { BadInput, messageOf, quote } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { parse } from "yaml";

type Tree = Record<string, unknown>;

/** Applies each `path=value` of `--set`, in order, to a copy of the configuration. */
function applySets(config: Tree, sets: ReadonlyArray<string>): Tree {
  return sets.reduce((tree, set) => {
    const [, path, text] = /^([^=]+)=(.*)$/s.exec(set) ?? [];
    if (path === undefined || text === undefined) {
      throw new BadInput({
        message: `Bad --set ${quote(set)}: expected path=value, such as memory.tokens=4000.`,
      });
    }
    return withValue(tree, path.trim().split("."), valueOf(text, path)) as Tree;
  }, config);
}

function valueOf(text: string, path: string): unknown {
  try {
    return parse(text, { logLevel: "error" });
  } catch (cause) {
    throw new BadInput({ message: `The value of --set ${path} is not YAML: ${messageOf(cause)}` });
  }
}

function withValue(tree: unknown, [key, ...rest]: ReadonlyArray<string>, value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(tree) && Number(key) in tree)
    return tree.with(Number(key), withValue(tree[Number(key)], rest, value));
  // A bare name is short for `{ name }`.
  const branch = Predicate.isString(tree) ? { name: tree } : Predicate.isObject(tree) ? tree : {};
  return { ...branch, [key]: withValue(Object.hasOwn(branch, key) ? branch[key] : undefined, rest, value) };
}

interface Flags {
  readonly environment?: string;
  readonly model?: string | undefined;
  readonly seed?: number | undefined;
  readonly days?: number | undefined;
  readonly set: ReadonlyArray<string>;
}

/** The part of a configuration that a command's flags give. */
export function configOf({ environment, model, seed, days, set }: Flags): Tree {
  const flagged = { environment, model, seed, settings: days === undefined ? undefined : { days } };
  return applySets(
    Object.fromEntries(Object.entries(flagged).filter(([, value]) => value !== undefined)),
    set,
  );
}

/** For a command that takes one key only. `complaint` words the refusal of any other. */
export function onlySection(
  key: string,
  { [key]: section, ...others }: Tree,
  complaint: (stray: string) => string,
): unknown {
  const [stray] = Object.keys(others);
  if (stray !== undefined) throw new BadInput({ message: complaint(quote(stray)) });
  return section;
}
