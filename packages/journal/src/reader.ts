import { open } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf } from "@longhaul/core";
import { isPacked } from "./copies.ts";
import { MOST_MB } from "./files/read.ts";
import { journalPath, openJournalPath, packedJournalPath, type RunFolder } from "./folder.ts";
import { decodeLine, JournalError, type JournalLine } from "./line.ts";
import { FORMAT, type Header } from "./records.ts";

const NEWLINE = 0x0a;

/** A line of a journal that has not been decoded or checked. */
export type LineText = Omit<JournalLine, "record">;

/**
 * Streams a journal in batches of lines, the header first. A last line without its newline was torn
 * by a crash, or is being written, and is left out, as are blank lines. Loads no plugin. With `firstLine`,
 * the lines before that one are passed over unchecked.
 */
export function readJournal(folder: RunFolder, firstLine = 1): AsyncGenerator<JournalLine[]> {
  return readLines(folder, (text, number, isFirst) => {
    if (number < firstLine) return undefined;
    return isFirst ? decodeHeader(text, number) : decodeLine(text, number);
  });
}

/** Streams the same lines as `readJournal`, as text, which is many times quicker. */
export function readLineTexts(folder: RunFolder): AsyncGenerator<LineText[]> {
  return readLines(folder, (text, number) => ({ number, text }));
}

async function* readLines<Line>(
  folder: RunFolder,
  decode: (text: string, number: number, isFirst: boolean) => Line | undefined,
): AsyncGenerator<Line[]> {
  let number = 0;
  let hasHeader = false;
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  const lines: Line[] = [];
  try {
    for await (const chunk of (await openBytes(folder)) as AsyncIterable<Buffer>) {
      const end = chunk.lastIndexOf(NEWLINE);
      unfinishedBytes += end === -1 ? chunk.length : chunk.indexOf(NEWLINE);
      if (unfinishedBytes > MOST_MB.records * 2 ** 20) throw tooLong(number + 1);
      if (end === -1) {
        unfinished.push(chunk);
        continue;
      }
      const texts = Buffer.concat([...unfinished, chunk.subarray(0, end)])
        .toString()
        .split("\n");
      unfinished = [chunk.subarray(end + 1)];
      unfinishedBytes = chunk.length - end - 1;
      for (const text of texts) {
        number++;
        if (text.trim() === "") continue;
        const line = decode(text, number, !hasHeader);
        if (line) lines.push(line);
        hasHeader = true;
      }
      if (lines.length > 0) yield lines.splice(0);
    }
  } catch (cause) {
    // The lines before the damage are sound, and may be all that a fork needs.
    if (lines.length > 0) yield lines;
    if (cause instanceof JournalError) throw cause;
    throw new JournalError({
      message: `Cannot read ${journalPath(folder) ?? folder.path}: ${messageOf(cause)}`,
    });
  }
  if (!hasHeader) throw new JournalError({ message: "The journal is empty." });
}

export async function readHeader(folder: RunFolder): Promise<Header> {
  const batches = readLines(folder, (text, number, isFirst) =>
    isFirst ? decodeHeader(text, number) : undefined,
  );
  const first = await batches.next();
  await batches.return(undefined);
  return (first.value as [JournalLine])[0].record as Header;
}

function tooLong(line: number): JournalError {
  return new JournalError({ line, message: `Line ${line} of the journal is over ${MOST_MB.records} MB.` });
}

async function openBytes(folder: RunFolder): Promise<Readable> {
  // The plain file may be packed and gone by the time that it is opened.
  const plain = isPacked(folder)
    ? undefined
    : await open(openJournalPath(folder)).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "ENOENT") throw error;
      });
  if (plain) return plain.createReadStream();
  const packed = await open(packedJournalPath(folder));
  // An error in either stream also reaches whoever iterates the last one.
  return pipeline(packed.createReadStream(), createGunzip({ chunkSize: 1 << 16 }), () => {});
}

function decodeHeader(firstLine: string, number: number): JournalLine {
  const text = firstLine.replace(/^\ufeff/, "");
  const format = Number(/"format": ?(\d+)/.exec(text)?.[1]);
  if (format > FORMAT) {
    throw new JournalError({
      message: `The journal has format ${format}, and this Longhaul reads up to ${FORMAT}. Upgrade Longhaul.`,
    });
  }
  const line = decodeLine(text, number);
  if (line.record.type !== "header")
    throw new JournalError({ line: number, message: "The journal has no header." });
  return line;
}
