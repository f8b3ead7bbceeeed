import type { Json, ProbeQuestion } from "@longhaul/core";
import * as Predicate from "effect/Predicate";

export type Answer = Readonly<Record<string, Json>>;

const DONT_KNOW = /^(?:unknown|unsure|not (?:sure|known)|(?:i )?(?:do not|don['’]?t) know|n\/a|\?+)\.?$/i;
/**
 * Matches a number, with any currency before it. A comma only groups thousands, so that `2,50` is not taken
 * for 250.
 */
const NUMBER = /^(-?)(?:\p{Sc}|[A-Z]{3}|day)? ?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?: [a-z]+)?$/iu;
/**
 * Matches what may need mending in a model's JSON. The alternatives are a string, which is left as it is, an
 * unquoted sum of money or `unknown`, and a trailing comma.
 */
const JSON_MISTAKES =
  /("(?:[^"\\]|\\.)*")|(-?\p{Sc}\d+(?:,\d{3})*(?:\.\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?|unknown)|,(?=\s*[}\]])/gu;

/**
 * Finds the last JSON object in a text that has one of these keys, whatever prose or code fences surround it.
 */
export function answerIn(text: string, topics: ReadonlyArray<string>): Answer | undefined {
  return outermostBraces(text)
    .map(parseLeniently)
    .findLast((answer) => answer && topics.some((topic) => Object.hasOwn(answer, topic)));
}

function outermostBraces(text: string): string[] {
  const spans: string[] = [];
  const opened: number[] = [];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{") opened.push(index);
    else if (opened.length > 1) opened.pop();
    else if (opened.length === 1) spans.push(text.slice(opened.pop(), index + 1));
  }
  return spans;
}

function parseLeniently(text: string): Answer | undefined {
  try {
    return JSON.parse(
      text.replace(JSON_MISTAKES, (_, string?: string, bare?: string) => string ?? (bare ? `"${bare}"` : "")),
    ) as Answer;
  } catch {
    return undefined;
  }
}

export function isDontKnow(said: Json | undefined): boolean {
  return said === null || (Predicate.isString(said) && DONT_KNOW.test(said.trim()));
}

/**
 * Reads a value from an answer. Gives null if the answer says that there is none, and undefined if it is not
 * of this unit.
 */
export function valueIn(
  said: Json | undefined,
  unit: ProbeQuestion["unit"],
): string | number | null | undefined {
  if (Predicate.isNumber(said)) return Predicate.isString(unit) && Number.isFinite(said) ? said : undefined;
  if (!Predicate.isString(said)) return undefined;
  const text = said.trim().toLowerCase();
  const word = Predicate.isString(unit) ? undefined : unit.find((each) => each.toLowerCase() === text);
  if (word !== undefined) return word;
  if (text === "none" || text === "empty") return null;
  const [, sign = "", digits] = NUMBER.exec(text) ?? [];
  return digits === undefined ? undefined : valueIn(Number(sign + digits.replaceAll(",", "")), unit);
}
