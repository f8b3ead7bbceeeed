import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { messageOf, plural } from "@longhaul/core";
import type { Recorded } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { readArchive } from "./archive.ts";
import { numbered, readChats } from "./chat.ts";
import { isInspectLog, readSample } from "./inspect.ts";
import { listIn, parseValues, textOf } from "./json.ts";
import { bad, MOST_BYTES, TOO_BIG } from "./limits.ts";

export interface Transcripts {
  readonly format: "messages" | "inspect";
  /** The conversations in which the model replies. */
  readonly conversations: ReadonlyArray<Recorded>;
  /** The places of the conversations in which the model never replies. */
  readonly skipped: ReadonlyArray<string>;
}

/**
 * Reads a transcript file, whose format it tells by content and not by name. Throws `BadInput` with the place
 * and the cause.
 */
export async function readTranscripts(file: string): Promise<Transcripts> {
  if ((await stat(file)).size > MOST_BYTES) throw bad("", `The file ${TOO_BIG}.`);
  // A pipe has no size until it has been read.
  const bytes = await buffer(createReadStream(file, { end: MOST_BYTES }));
  if (bytes.length > MOST_BYTES) throw bad("", `The file ${TOO_BIG}.`);
  const [format, all] = await conversationsIn(bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzip(bytes) : bytes);

  const conversations = all.filter(({ replies }) => replies.length > 0);
  if (conversations.length > 0)
    return {
      format,
      conversations,
      skipped: all.flatMap(({ replies, place }) => (replies.length > 0 ? [] : place)),
    };
  const [first] = all;
  if (!first) throw bad("", "The log holds no samples.");
  const subject = all.length > 1 ? `None of its ${plural(all.length, "conversation")} has a` : "It has no";
  const leftOut = first.warnings.filter((warning) => !warning.startsWith("Changed"));
  throw bad("", [`${subject} message with the role "assistant".`, ...leftOut].join(" "));
}

async function conversationsIn(bytes: Buffer): Promise<[Transcripts["format"], Recorded[]]> {
  if (bytes.toString("latin1", 0, 2) === "PK") return ["inspect", await readArchive(bytes)];
  const values = parseValues(textOf(bytes));
  const log = values.length === 1 ? values[0]?.value : undefined;
  if (!isInspectLog(log)) return ["messages", readChats(values)];
  return ["inspect", numbered(listIn(log.samples), "", "sample").map((sample) => readSample(sample, log))];
}

function gunzip(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MOST_BYTES });
  } catch (cause) {
    throw Predicate.hasProperty(cause, "code") && cause.code === "ERR_BUFFER_TOO_LARGE"
      ? bad("", `Unpacked, the file ${TOO_BIG}.`)
      : bad("", `The gzip file is damaged or cut short: ${messageOf(cause)}.`);
  }
}
