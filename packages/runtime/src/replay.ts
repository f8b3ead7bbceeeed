import type { RunFolder } from "./journal/folder.ts";
import type { JournalLine } from "./journal/line.ts";
import { readJournal } from "./journal/reader.ts";
import { type Input, isInput, isMark } from "./journal/records.ts";
import type { Run } from "./machine/run.ts";
import { divergence, type Entry } from "./machine/tape.ts";
import type { Tally } from "./summary.ts";

export interface Replayed {
  readonly lines: number;
  /** What follows from the last input but never reached the disk. */
  readonly unwritten: ReadonlyArray<Entry>;
}

/**
 * Brings a new run to where its journal ends, by applying the journal's inputs to it. Calls no model
 * and no source. Throws a `JournalError` at the first record that comes out differently.
 */
export async function replay(folder: RunFolder, run: Run, tally: Tally): Promise<Replayed> {
  let input: JournalLine | undefined;
  let consequences: JournalLine[] = [];
  let lines = 0;

  function applyInput(nextInput: JournalLine | undefined): Entry[] {
    run.tape.load(consequences, nextInput);
    if (!input) return run.start();
    if (!run.accepts(input.record as Input)) throw divergence(input, "the run does not await this input");
    return run.apply(input.record as Input);
  }

  for await (const batch of readJournal(folder)) {
    for (const line of batch) {
      lines = line.number;
      tally.add(line.record);
      if (isInput(line.record)) {
        applyInput(line);
        input = line;
        consequences = [];
      } else if (line.number > 1 && !isMark(line.record)) consequences.push(line);
    }
  }
  return { lines, unwritten: applyInput(undefined) };
}
