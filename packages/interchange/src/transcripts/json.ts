import { decodeText, headOf, type Json, messageOf } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { bad, MOST_MARKS, MOST_NESTING, within } from "./limits.ts";

export type JsonObject = Readonly<Record<string, Json | undefined>>;

/** A value, and where a user would look for it. */
export interface Placed<Value = Json> {
  readonly place: string;
  readonly value: Value;
}

export const isObject = (value: unknown): value is JsonObject => Predicate.isObject(value);
export const isList = (value: unknown): value is ReadonlyArray<Json> => Array.isArray(value);
export const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listIn = (value: unknown): ReadonlyArray<Json> => (isList(value) ? value : []);

/** The first that is text, and not empty. */
export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => Predicate.isString(value) && value !== "");
}

export function isBlank(value: Json | undefined): boolean {
  return Predicate.isObjectKeyword(value) ? Object.keys(value).length === 0 : !value;
}

const IS_MARK = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(Buffer.from(",[]{}\r\n").includes(byte)),
);

/** The text of a file, unless it may hold too many values. */
export function textOf(bytes: Buffer, place = ""): string {
  let marks = 0;
  for (let at = 0; at < bytes.length && marks <= MOST_MARKS; at++)
    marks += IS_MARK[bytes[at] as number] as number;
  if (marks <= MOST_MARKS) return decodeText(bytes);
  throw bad(place, `It has over ${MOST_MARKS / 1e6} million commas, brackets and line breaks.`);
}

/** One value for a JSON document, and one for each line of JSONL. */
export function parseValues(text: string): Placed[] {
  const start = text.search(/\S/);
  if (start === -1) throw bad("", "The file is empty.");
  const firstEnd = text.indexOf("\n", start);
  const hasLines =
    firstEnd !== -1 &&
    text.trimEnd().length > firstEnd &&
    Result.isSuccess(Result.try(() => JSON.parse(strict(text.slice(start, firstEnd), () => "")) as Json));
  if (!hasLines) return [{ place: "", value: parseJson(text) }];
  return text
    .split("\n")
    .flatMap((line, at) =>
      line.trim() === "" ? [] : { place: `line ${at + 1}`, value: parseJson(line, "", at + 1) },
    );
}

export function parseJson(text: string, outer = "", firstLine = 1): Json {
  const placeOf = (source: string, offset: number): string =>
    within(outer, `line ${firstLine + source.slice(0, offset).split("\n").length - 1}`);
  const source = strict(text, (offset) => placeOf(text, offset));
  try {
    return JSON.parse(source) as Json;
  } catch (cause) {
    const offset = faultIn(source, messageOf(cause));
    const found = JSON.stringify(headOf(source.slice(offset, offset + 30).split("\n")[0] ?? "", 20));
    throw source.slice(offset).trim() === ""
      ? bad(placeOf(source, source.trimEnd().length), "The JSON breaks off. Was the file cut short?")
      : bad(placeOf(source, offset), `This is not JSON, from ${found} on.`);
  }
}

/** Refuses deep nesting, and puts null for the NaN and Infinity that Python writes. */
function strict(text: string, placeOf: (offset: number) => string): string {
  const token = /["[\]{}]|(?:NaN|-?Infinity)(?=\s*(?:[,\]}]|$))/g;
  const pieces: string[] = [];
  let [depth, copied] = [0, 0];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') token.lastIndex = endOfString(text, match.index);
    else if (found.length === 1) depth += "[{".includes(found) ? 1 : -1;
    else {
      pieces.push(text.slice(copied, match.index), "null");
      copied = token.lastIndex;
    }
    if (depth > MOST_NESTING)
      throw bad(placeOf(match.index), `The JSON is nested over ${MOST_NESTING} deep.`);
  }
  return pieces.join("") + text.slice(copied);
}

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

const STRAY = /^Unexpected token|is not valid JSON$/;

/** V8 gives no position for a stray character, so that is found as the shortest start that has it. */
function faultIn(source: string, message: string): number {
  if (!STRAY.test(message)) return Number(/at position (\d+)/.exec(message)?.[1] ?? source.length);
  let [sound, broken] = [0, source.length];
  while (broken - sound > 1) {
    const middle = Math.floor((sound + broken) / 2);
    const parsed = Result.try(() => JSON.parse(source.slice(0, middle)) as Json);
    if (Result.isFailure(parsed) && STRAY.test(messageOf(parsed.failure))) broken = middle;
    else sound = middle;
  }
  return sound;
}
