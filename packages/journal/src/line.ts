import { crc32 } from "node:zlib";
import { guardOf } from "@longhaul/core";
import * as Data from "effect/Data";
import * as Predicate from "effect/Predicate";
import { isDeeperThan } from "./files/depth.ts";
import { isRecomputed, type JournalRecord, recordSchemas } from "./records.ts";

/** A journal cannot be read, or is not what its run would have written. The journal is left unchanged. */
export class JournalError extends Data.TaggedError("JournalError")<{
  readonly message: string;
  readonly line?: number;
}> {}

export interface JournalLine {
  /** Lines are numbered from 1. */
  readonly number: number;
  readonly text: string;
  readonly record: JournalRecord;
}

/**
 * The deepest nesting allowed in a line. It is above what a configuration or a transcript may hold, and below
 * what overflows the stack.
 */
const MOST_LEVELS = 500;

const guards = new Map(Object.entries(recordSchemas).map(([type, schema]) => [type, guardOf(schema)]));

/**
 * Encodes a record as a line. A record that a replay cannot recompute gets a checksum, which shows an edit.
 */
export function encodeLine(record: JournalRecord): string {
  if (isRecomputed(record)) return `${JSON.stringify(record)}\n`;
  const summed = summedPartOf(record);
  const wall = "wall" in record ? `,"wall":${JSON.stringify(record.wall)}` : "";
  return `${summed.slice(0, -1)}${wall},"sum":"${checksumOf(summed)}"}\n`;
}

/** Whether a reader of the journal would accept the value as a record of this type. */
export function isRecord(type: JournalRecord["type"], value: unknown): value is JournalRecord {
  return guards.get(type)?.(value) === true;
}

export function decodeLine(text: string, number: number): JournalLine {
  const damaged = (how: string): JournalError =>
    new JournalError({ line: number, message: `Line ${number} of the journal ${how}.` });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw damaged("is not JSON");
  }
  // Each level takes two brackets, so most lines are too short to need a look.
  if (text.length >= 2 * MOST_LEVELS && isDeeperThan(value, MOST_LEVELS))
    throw damaged(`is nested over ${MOST_LEVELS} deep`);
  const type = Predicate.hasProperty(value, "type") && Predicate.isString(value.type) ? value.type : "";
  const isValid = guards.get(type);
  if (!isValid) throw damaged("is not a known kind of record");
  if (!isValid(value)) throw damaged(`is not a valid "${type}" record`);
  const record = value as JournalRecord & { readonly sum?: string };
  if (!isRecomputed(record) && record.sum !== checksumOf(summedPartOf(record))) {
    throw damaged(`("${type}") was changed after it was written`);
  }
  return { number, text, record };
}

function summedPartOf(record: JournalRecord): string {
  return JSON.stringify({ ...record, wall: undefined, sum: undefined });
}

function checksumOf(text: string): string {
  return crc32(text).toString(36);
}
