import { BadInput } from "@longhaul/core";
import {
  type Header,
  JournalError,
  type RecordOf,
  type RunFolder,
  readLineage,
  TurnReader,
} from "@longhaul/journal";

/** What a fork's tables need of its ancestors. */
export interface Inheritance {
  /** The reader has read the inherited records, and goes on with the fork's own. */
  readonly reader: TurnReader;
  readonly turns: Array<RecordOf<"turn">>;
  readonly findings: Array<RecordOf<"finding">>;
}

const nothingInherited = (): Inheritance => ({ reader: new TurnReader(), turns: [], findings: [] });

/**
 * Reads what a fork inherits. If its ancestors are gone or damaged it inherits nothing, so that its own
 * tables can still be made.
 */
export async function inheritanceOf(run: RunFolder, { parent }: Header): Promise<Inheritance> {
  const inheritance = nothingInherited();
  if (!parent) return inheritance;
  try {
    for await (const lines of readLineage(run)) {
      for (const { record } of lines) {
        if (record.type === "header" && record.parent?.hash === parent.hash) return inheritance;
        inheritance.reader.read(record);
        if (record.type === "turn") inheritance.turns.push(record);
        if (record.type === "finding") inheritance.findings.push(record);
      }
    }
  } catch (cause) {
    if (!(cause instanceof JournalError || cause instanceof BadInput)) throw cause;
  }
  return nothingInherited();
}
