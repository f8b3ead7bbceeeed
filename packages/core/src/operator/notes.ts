import type { Json } from "../data.ts";

export type Notes = Readonly<Record<string, Json>>;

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
