import { type Fields, messageOf } from "@longhaul/core";
import { isDeeperThan } from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";

const MOST_LEVELS = 32;

/** Parses the arguments that a model wrote into an object, or says why they are not one. */
export function parseArguments(text: string, parameters: Fields): Result.Result<unknown, string> {
  // Models send no text at all for a tool without parameters.
  if (text.trim() === "") return Result.succeed({});
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (cause) {
    return Result.fail(`The arguments are not valid JSON: ${messageOf(cause)}.`);
  }
  if (isDeeperThan(parsed, MOST_LEVELS))
    return Result.fail(`The arguments nest deeper than ${MOST_LEVELS} levels.`);
  if (/\d{16}/.test(text) && isRounded(parsed))
    return Result.fail("A number in the arguments is too large to be exact.");
  if (!Predicate.isObject(parsed)) return Result.succeed(parsed);
  // Models send null for an optional parameter that they mean to leave out.
  const takesNull = (key: string): boolean =>
    Schema.isSchema(parameters[key]) && Schema.is(parameters[key])(null);
  const given = Object.entries(parsed).filter(([key, value]) => value !== null || takesNull(key));
  return Result.succeed(Object.fromEntries(given));
}

function isRounded(value: unknown): boolean {
  if (Predicate.isNumber(value)) return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return Predicate.isObjectKeyword(value) && Object.values(value).some(isRounded);
}
