import { BadInput, quote } from "@longhaul/core";
import { decode, parseSets, withPath } from "@longhaul/runtime";
import * as Schema from "effect/Schema";

type Tree = Record<string, unknown>;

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

/** What a command that calls a model beside a run takes from its flags: the model, its price and a cost cap. */
export function sideCallsOf(flags: Flags): Tree {
  const { model, price, ...others } = configOf(flags);
  const limits = onlySection(
    "limits",
    { limits: {}, ...others },
    (stray) => `Only "limits.costUsd" and "price" can be set here, not ${stray}.`,
  );
  const { costUsd } = decode({ costUsd: Schema.optionalKey(Schema.Unknown) }, limits, {
    noun: "setting",
    prefix: "limits.",
  });
  return { model, price, costUsd };
}
