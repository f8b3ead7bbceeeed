import { BadInput } from "@longhaul/core";
import { type Header, JournalError, type RecordOf, type RunFolder, readLineage } from "@longhaul/journal";
import { type Inheritance, NO_INHERITANCE } from "../tables/cursor.ts";

/** Nothing for a run that is no fork, or whose ancestors are gone or damaged: its own tables can still be made. */
export async function inheritanceOf(run: RunFolder, { parent }: Header): Promise<Inheritance> {
  if (!parent) return NO_INHERITANCE;
  const turns: Array<RecordOf<"turn">> = [];
  const findings: Array<RecordOf<"finding">> = [];
  try {
    for await (const lines of readLineage(run)) {
      for (const { record } of lines) {
        if (record.type === "header" && record.parent?.hash === parent.hash) return { turns, findings };
        if (record.type === "turn") turns.push(record);
        if (record.type === "finding") findings.push(record);
      }
    }
  } catch (cause) {
    if (!(cause instanceof JournalError || cause instanceof BadInput)) throw cause;
  }
  return NO_INHERITANCE;
}
