import { statSync } from "node:fs";
import { BadInput, decodeFields, type Fields, isFromFile, messageOf } from "@longhaul/core";
import { MOST_MB, readText } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import type { Registry } from "../registry.ts";
import type { Options } from "./input.ts";

/** Gives the settings with each path of a `fromFile` field replaced by what its file holds. */
export function withFiles(fields: Fields, settings: Options, { findFile }: Registry): Options {
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => {
      const field = fields[name];
      const isPath = field !== undefined && isFromFile(field) && Predicate.isString(value);
      return [name, isPath ? readSetting(name, field, findFile?.(value) ?? value) : value];
    }),
  );
}

function readSetting(name: string, field: Fields[string], path: string): unknown {
  const bad = (problem: string): BadInput =>
    new BadInput({ message: `The file of "settings.${name}", ${path}, ${problem}` });
  const attempt = <A>(get: () => A): A =>
    Result.getOrThrowWith(Result.try(get), (cause) => bad(`cannot be read: ${messageOf(cause)}`));

  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats) throw bad("does not exist.");
  if (!stats.isFile()) throw bad("is not a file.");
  const text = attempt(() => readText(path, MOST_MB.settings));
  // The parser's message is not used because it quotes the file, which may be a private one given by mistake.
  const content = Result.getOrThrowWith(
    Result.try((): unknown => JSON.parse(text)),
    () => bad("is not JSON."),
  );
  if (!Predicate.isObject(content)) throw bad("does not hold a JSON object.");
  const checked = decodeFields(
    { [name]: field },
    { [name]: content },
    { noun: "setting", prefix: "settings." },
  );
  if (Result.isFailure(checked)) throw bad(`does not fit. ${checked.failure}`);
  return content;
}
