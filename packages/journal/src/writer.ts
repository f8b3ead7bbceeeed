import * as fs from "node:fs";
import { dirname } from "node:path";
import type { Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { isPacked } from "./copies.ts";
import { openJournalPath, packedJournalPath, type RunFolder } from "./folder.ts";
import { encodeLine } from "./line.ts";
import type { Header } from "./records.ts";

const SYNC_INTERVAL_MS = 500;

/** Appends to a journal. The caller holds the run's lock. */
export class JournalWriter {
  readonly #descriptor: number;
  #syncedAt = 0;
  #pendingSync: NodeJS.Timeout | undefined;

  private constructor(path: string) {
    dropTornLine(path);
    this.#descriptor = fs.openSync(path, "a");
  }

  static create(folder: RunFolder, header: Header, lines = ""): void {
    const path = openJournalPath(folder);
    fs.writeFileSync(`${path}.part`, encodeLine(header) + lines, { flush: true });
    fs.renameSync(`${path}.part`, path);
    syncFolder(folder.path);
    syncFolder(dirname(folder.path));
  }

  static async open(folder: RunFolder): Promise<JournalWriter> {
    const path = openJournalPath(folder);
    if (isPacked(folder)) await convert(packedJournalPath(folder), createGunzip(), path);
    else fs.rmSync(packedJournalPath(folder), { force: true });
    return new JournalWriter(path);
  }

  /**
   * Appends text. On return it survives a crash of this process, and within a second a crash of the machine.
   */
  append(text: string): void {
    fs.appendFileSync(this.#descriptor, text);
    if (performance.now() - this.#syncedAt >= SYNC_INTERVAL_MS) this.#sync();
    else this.#pendingSync ??= setTimeout(() => this.#syncQuietly(), SYNC_INTERVAL_MS).unref();
  }

  close(): void {
    this.#syncQuietly();
    fs.closeSync(this.#descriptor);
  }

  #sync(): void {
    clearTimeout(this.#pendingSync);
    this.#pendingSync = undefined;
    fs.fdatasyncSync(this.#descriptor);
    this.#syncedAt = performance.now();
  }

  #syncQuietly(): void {
    try {
      this.#sync();
    } catch {
      // A timer cannot pause the run. The next append will sync again, and report the fault.
    }
  }
}

/** Gzips the journal of a finished run. */
export async function packJournal(folder: RunFolder): Promise<void> {
  const path = openJournalPath(folder);
  // A crash while the run was being reopened may have left this file, or a torn line.
  fs.rmSync(`${path}.part`, { force: true });
  if (isPacked(folder) || !fs.existsSync(path)) return fs.rmSync(path, { force: true });
  dropTornLine(path);
  await convert(path, createGzip(), packedJournalPath(folder));
}

/** Packs or unpacks a journal. The old file is removed only when the new one is whole and on disk. */
async function convert(from: string, through: Transform, to: string): Promise<void> {
  const part = `${to}.part`;
  try {
    await pipeline(fs.createReadStream(from), through, fs.createWriteStream(part, { flush: true }));
    fs.renameSync(part, to);
  } finally {
    fs.rmSync(part, { force: true });
  }
  syncFolder(dirname(to));
  fs.rmSync(from);
}

/**
 * Syncs a folder, because a file's new name survives a crash of the machine only once its folder is on disk.
 */
function syncFolder(path: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path, "r");
    fs.fsyncSync(descriptor);
  } catch {
    // Windows and some network file systems cannot sync a folder.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function dropTornLine(path: string): void {
  const descriptor = fs.openSync(path, "r+");
  try {
    const block = Buffer.alloc(1 << 16);
    for (let end = fs.fstatSync(descriptor).size; end > 0; end -= block.length) {
      const start = Math.max(0, end - block.length);
      const length = fs.readSync(descriptor, block, 0, end - start, start);
      const newline = block.subarray(0, length).lastIndexOf("\n");
      if (newline !== -1) return fs.ftruncateSync(descriptor, start + newline + 1);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}
