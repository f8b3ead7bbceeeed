/** Reads what a fork needs to know of the run that it is made from. */

import {
  decodeLine,
  findRun,
  hasWorld,
  JournalError,
  type Limits,
  type RunFolder,
  readHeader,
  readJournal,
  readLineTexts,
} from "@longhaul/journal";
import type { Host } from "../host.ts";
import { restore } from "../restore.ts";

/**
 * Gives the latest turn that can be forked: the last that a request follows, or in a transcript could follow.
 */
export async function latestTurn(folder: RunFolder): Promise<number> {
  const { config, parent } = await readHeader(folder);
  let [last, followed] = [parent?.turn ?? 0, parent?.turn ?? 0];
  for await (const lines of readJournal(folder, await lineOfFollowedTurn(folder))) {
    for (const { record } of lines) {
      if (record.type === "turn") last = record.turn;
      if (record.type === "request") followed = last;
    }
  }
  return hasWorld(config) ? followed : last;
}

/** Finds the last turn that a request follows by the lines' text, so that those before it need not be decoded. */
async function lineOfFollowedTurn(folder: RunFolder): Promise<number> {
  let [last, followed] = [1, 1];
  for await (const lines of readLineTexts(folder)) {
    for (const { number, text } of lines) {
      if (text.startsWith('{"type":"turn"')) last = number;
      if (text.startsWith('{"type":"request"')) followed = last;
    }
  }
  return followed;
}

/**
 * Finds the run that played a turn. A turn that a fork inherited belongs to an ancestor, and is forked from
 * there.
 */
export async function ownerOf(folder: RunFolder, turn: number, host: Host): Promise<RunFolder> {
  let { parent } = await readHeader(folder);
  if (!parent || turn >= parent.turn) return folder;
  // This replay throws unless every ancestor is there, and is still the run that was inherited from.
  await restore(folder, host, parent.turn, { usesSnapshots: true });
  let owner = folder;
  while (parent && turn < parent.turn) {
    owner = findRun(host.runsDir, parent.id);
    ({ parent } = await readHeader(owner));
  }
  host.warn?.(`Run "${folder.id}" inherits turn ${turn} from "${owner.id}", so that is the fork's parent.`);
  return owner;
}

/**
 * Gives a run's current limits. A limit that the user has since changed must not come back in a fork of an
 * early turn.
 */
export async function latestLimits(folder: RunFolder): Promise<Limits> {
  let { limits } = (await readHeader(folder)).config;
  try {
    for await (const lines of readLineTexts(folder)) {
      for (const { number, text } of lines.filter((line) => line.text.includes('"limits"'))) {
        // Only a header's line can begin with a byte order mark, which `trim` removes.
        const { record } = decodeLine(text.trim(), number);
        if (record.type === "limits") ({ limits } = record);
      }
    }
  } catch (cause) {
    // Damage matters only before the fork's turn, where the replay reports it.
    if (!(cause instanceof JournalError)) throw cause;
  }
  return limits;
}
