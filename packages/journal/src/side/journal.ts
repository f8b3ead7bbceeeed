import { appendFileSync, existsSync, mkdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { MOST_MB, readWhole } from "../files/read.ts";
import type { RunFolder } from "../folder.ts";
import { JournalError } from "../line.ts";
import { withLock } from "../lock.ts";

/** An append-only record of paid calls about a run, kept as `NAME.jsonl` beside the run's own journal. */
export interface SideJournal<Entry> {
  readonly name: string;
  readonly format: number;
  readonly entry: Schema.Decoder<Entry>;
}

const decodeHeader = Schema.decodeUnknownSync(
  Schema.Struct({ type: Schema.Literal("header"), format: Schema.Natural }),
);

function pathOf(folder: RunFolder, { name }: SideJournal<unknown>): string {
  return join(folder.path, `${name}.jsonl`);
}

/** Reads a file up to its last newline. A last line without one was torn by a crash, or is being written. */
function wholeLinesOf(path: string): Uint8Array {
  try {
    const bytes = existsSync(path) ? readWhole(path, MOST_MB.records) : new Uint8Array();
    return bytes.subarray(0, bytes.lastIndexOf("\n".charCodeAt(0)) + 1);
  } catch (cause) {
    throw new JournalError({ message: `Cannot read ${path}. ${messageOf(cause)}` });
  }
}

/**
 * Reads a side journal's entries, or none if there is no such file. Throws a `JournalError` that names a
 * damaged line.
 */
export function readSideJournal<Entry>(folder: RunFolder, journal: SideJournal<Entry>): Entry[] {
  const path = pathOf(folder, journal);
  const decodeEntry = Schema.decodeUnknownSync(journal.entry);
  const lines = new TextDecoder().decode(wholeLinesOf(path)).split("\n");
  return lines.flatMap((text, index) => {
    try {
      if (text.trim() === "") return [];
      if (index > 0) return [decodeEntry(JSON.parse(text))];
      const { format } = decodeHeader(JSON.parse(text));
      if (format <= journal.format) return [];
      throw new Error(
        `It has format ${format}, and this Longhaul reads up to ${journal.format}. Upgrade Longhaul.`,
      );
    } catch (cause) {
      throw new JournalError({ message: `Cannot read line ${index + 1} of ${path}. ${messageOf(cause)}` });
    }
  });
}

/** Runs a function while holding the side journal's write lock. An entry is on disk when `append` returns. */
export function withSideJournal<Entry, A>(
  folder: RunFolder,
  journal: SideJournal<Entry>,
  use: (earlier: ReadonlyArray<Entry>, append: (entry: Entry) => void) => Promise<A>,
): Promise<A> {
  // The side journal has a lock of its own, so that the run can play on meanwhile.
  const lock = {
    id: `${folder.id}/${journal.name}`,
    path: join(folder.path, "cache", `${journal.name}-lock`),
  };
  mkdirSync(lock.path, { recursive: true });
  return withLock(lock, () => {
    const path = pathOf(folder, journal);
    const append = (entry: unknown): void =>
      appendFileSync(path, `${JSON.stringify(entry)}\n`, { flush: true });
    const earlier = readSideJournal(folder, journal);
    const { length } = wholeLinesOf(path);
    if (existsSync(path)) truncateSync(path, length);
    if (length === 0) append({ type: "header", format: journal.format });
    return use(earlier, append);
  });
}
