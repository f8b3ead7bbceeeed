import { createHash } from "node:crypto";
import type { Header } from "./records.ts";

/**
 * Gives the id that tells a run from any other, whatever its folder is called. A copy of the folder has the
 * same id.
 */
export function uidOf(header: Header): string {
  // A header of format 1 has no random id, but it has the millisecond at which its run began.
  return header.wall.uid ?? createHash("sha256").update(JSON.stringify(header)).digest("hex").slice(0, 16);
}

/** Whether a run is the one that a fork was made from, rather than a later one that has its id. */
export function isParentOf(fork: Header, candidate: Header): boolean {
  const { parentUid } = fork.wall;
  return parentUid === undefined ? candidate.wall.at <= fork.wall.at : parentUid === uidOf(candidate);
}
