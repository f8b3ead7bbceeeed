import * as Result from "effect/Result";
import type { RunFolder } from "./journal/folder.ts";
import type { JournalLine } from "./journal/line.ts";
import { readJournal } from "./journal/reader.ts";
import { type Input, isInput, isMark } from "./journal/records.ts";
import type { Run } from "./machine/run.ts";
import { divergence, type Entry } from "./machine/tape.ts";
import type { Tally } from "./summary.ts";

export interface Replayed {
  readonly lines: number;
  /** What follows from the last input but never reached the disk, or the fault that it runs into. */
  readonly unwritten: Result.Result<ReadonlyArray<Entry>, unknown>;
}

/**
 * Brings a new run to where its journal ends, by applying the journal's inputs to it. Calls no model
 * and no source. Throws a `JournalError` at the first record that comes out differently.
 */
export async function replay(folder: RunFolder, run: Run, tally: Tally): Promise<Replayed> {
  let input: JournalLine | undefined;
  let consequences: JournalLine[] = [];
  let lines = 0;

  function applyInput(nextInput: JournalLine | undefined): Replayed["unwritten"] {
    run.tape.load(consequences, nextInput);
    if (input && !run.accepts(input.record as Input))
      throw divergence(input, "the run does not await this input");
    const move = Result.try(() => (input ? run.apply(input.record as Input) : run.start()));
    const contradiction = Result.isFailure(move) && run.tape.contradiction(move.failure);
    if (contradiction) throw contradiction;
    return move;
  }

  for await (const batch of readJournal(folder)) {
    for (const line of batch) {
      const isHeader = lines === 0;
      lines = line.number;
      tally.add(line.record);
      if (isInput(line.record)) {
        applyInput(line);
        input = line;
        consequences = [];
      } else if (!isHeader && !isMark(line.record)) consequences.push(line);
    }
  }
  return { lines, unwritten: applyInput(undefined) };
}
