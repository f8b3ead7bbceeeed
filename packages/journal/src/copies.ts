import { existsSync, readFileSync } from "node:fs";
import { constants, gunzipSync } from "node:zlib";
import { messageOf } from "@longhaul/core";
import { openJournalPath, packedJournalPath, type RunFolder } from "./folder.ts";
import { JournalError } from "./line.ts";

/**
 * Whether a run's journal is to be read from its packed file rather than the plain one. Both are there
 * for a moment while a run is packed or reopened, and for good in a folder that was copied mid-run and
 * again at the end. Throws a `JournalError` unless one continues the other.
 */
export function isPacked(folder: RunFolder): boolean {
  const [plainPath, packedPath] = [openJournalPath(folder), packedJournalPath(folder)];
  if (!existsSync(packedPath)) return false;
  if (!existsSync(plainPath)) return true;
  const conflict = (how: string): JournalError =>
    new JournalError({
      message: `Run "${folder.id}" has two journals, ${plainPath} and ${packedPath}, and ${how}. Both are left as they are. Move the one that you do not want out of the folder.`,
    });
  let [plain, packed]: Buffer[] = [];
  try {
    const zipped = readFileSync(packedPath);
    plain = readFileSync(plainPath);
    // A copy may have been cut short, and what it has still counts.
    packed = gunzipSync(zipped, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch (cause) {
    const { code, path } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") return path === plainPath;
    throw conflict(`one cannot be read (${messageOf(cause)})`);
  }
  const [a, b] = [plain, packed].map((bytes) => bytes.subarray(0, bytes.lastIndexOf("\n") + 1)) as [
    Buffer,
    Buffer,
  ];
  const shared = Math.min(a.length, b.length);
  if (!a.subarray(0, shared).equals(b.subarray(0, shared))) throw conflict("neither continues the other");
  return b.length > a.length;
}
