import type { Json } from "@longhaul/core";

export type Notes = Readonly<Record<string, Json>>;

/** Leaves out the notes that have been struck out. */
export function withoutStruckOut(notes: Notes): Notes {
  return Object.fromEntries(Object.entries(notes).filter(([, note]) => note !== null));
}

export function formatNotes(notes: Notes): string {
  return Object.entries(notes)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
    .join("\n");
}

/** Every note in a text, oldest first. Other lines, and a note that was clipped, are passed over. */
export function parseNotes(text: string): Array<[string, Json]> {
  const notes: Array<[string, Json]> = [];
  for (const [, key = "", value = ""] of text.matchAll(/^(\S.*?) = (.+)$/gm)) {
    try {
      notes.push([key, JSON.parse(value) as Json]);
    } catch {
      continue;
    }
  }
  return notes;
}

const NEWEST_FIRST = "Notes, newest first:";

/** An operator's summary holds only its notes. The newest come first, in case the summary is clipped. */
export function summaryOf(text: string): string {
  const [, earlier = "", since = text] = new RegExp(`${NEWEST_FIRST}\n(.*?)\n\n(.*)`, "s").exec(text) ?? [];
  const notes = new Map<string, Json>();
  for (const [key, value] of [...parseNotes(since).reverse(), ...parseNotes(earlier)])
    if (!notes.has(key)) notes.set(key, value);
  const lines = formatNotes(withoutStruckOut(Object.fromEntries(notes)));
  return lines === "" ? "Nothing to note." : `${NEWEST_FIRST}\n${lines}`;
}

/** Gives the notes that differ from what they were, since only those need to be written down again. */
export function changedNotes<All extends Notes>(notes: All, before: All): Notes {
  return Object.fromEntries(
    Object.entries(notes).filter(([key, note]) => JSON.stringify(note) !== JSON.stringify(before[key])),
  );
}
