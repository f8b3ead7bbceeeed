import { BadInput, type Json, messageOf, quote } from "@longhaul/core";
import { withPath } from "@longhaul/runtime";
import { parse } from "yaml";

type Tree = Record<string, unknown>;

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
    return parse(text, { logLevel: "error" });
  } catch (cause) {
    throw new BadInput({ message: `The value of --set ${path} is not YAML: ${messageOf(cause)}` });
  }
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
  const given = Object.entries(flagged).filter(([, value]) => value !== undefined);
  return [...given, ...parseSets(set)].reduce<Tree>(
    (tree, [path, value]) => withPath(tree, path, value) as Tree,
    {},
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
