/** Brings a run that is in memory up to date with what other processes have added to its journal. */
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import {
  decodeLine,
  journalPath,
  openJournalPath,
  type RunFolder,
  readHeader,
  uidOf,
} from "@longhaul/journal";
import { type Replayed, replay } from "./replay.ts";
import type { OpenRun } from "./restore.ts";

/** Where a journal ended when a run was last in step with it. */
export interface JournalEnd {
  readonly path: string;
  readonly size: number;
  /** The file's last bytes, which show whether a longer file goes on from this one. */
  readonly lastBytes: Buffer;
}

const COMPARED_BYTES = 4096;
const NEWLINE = 0x0a;

/** The caller holds the run's lock. */
export function journalEndOf(folder: RunFolder): JournalEnd | undefined {
  const path = journalPath(folder);
  if (path === undefined) return undefined;
  const { size, bytes } = readFrom(path, (length) => length - COMPARED_BYTES);
  return { path, size, lastBytes: bytes };
}

/**
 * Applies the lines that have come after `end`, and gives what follows from them but is not in the journal yet. Gives
 * undefined if the run must be restored instead, which also finds the line number of any damage. The run may then have
 * been changed, and is of no more use.
 */
export async function catchUp(open: OpenRun, end: JournalEnd): Promise<Replayed["unwritten"] | undefined> {
  const { folder, tally } = open;
  const { path, lastBytes } = end;
  try {
    if (journalPath(folder) !== path) return undefined;
    const { bytes } = readFrom(path, () => end.size - lastBytes.length);
    if (!bytes.subarray(0, lastBytes.length).equals(lastBytes)) return undefined;
    const added = bytes.subarray(lastBytes.length);
    if (added.length > 0) {
      const isWholeLines =
        path === openJournalPath(folder) && lastBytes.at(-1) === NEWLINE && added.at(-1) === NEWLINE;
      if (!isWholeLines || uidOf(await readHeader(folder)) !== uidOf(tally.header)) return undefined;
    }
    const texts = added.toString().split("\n").slice(0, -1);
    return (await replay([texts.map((text, index) => decodeLine(text, index + 1))], open)).unwritten;
  } catch {
    return undefined;
  }
}

/** Reads a file to its end, from the position that `startIn` gives for its size. */
function readFrom(path: string, startIn: (size: number) => number): { size: number; bytes: Buffer } {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const start = Math.min(size, Math.max(0, startIn(size)));
    const bytes = Buffer.alloc(size - start);
    return { size, bytes: bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start)) };
  } finally {
    closeSync(file);
  }
}
