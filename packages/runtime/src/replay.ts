import { createHash } from "node:crypto";
import {
  type Input,
  isInput,
  isMark,
  type JournalLine,
  type JournalRecord,
  type Parent,
  type RunFolder,
  type RunTally,
  readJournal,
} from "@longhaul/journal";
import * as Result from "effect/Result";
import { divergence, type EncodedRecord } from "./machine/replay-log.ts";
import type { Run } from "./machine/run.ts";

export interface Replayed {
  readonly lines: number;
  /**
   * The records that follow from the last input but never reached the disk, or the fault that the input runs
   * into.
   */
  readonly unwritten: Result.Result<ReadonlyArray<EncodedRecord>, unknown>;
  /**
   * The last line before the fork point and a hash of the lines up to it, if the run reached a fork point.
   */
  readonly forkPoint?: Pick<Parent, "line" | "hash">;
}

/**
 * A callback that is shown a run between moves, with the records of its latest move and the input that it is
 * about to take.
 */
export type Visit = (run: Run, moved: ReadonlyArray<JournalRecord>, next: JournalRecord) => Promise<void>;

/**
 * Brings a run to where its journal ends, or to its fork point, by making its first move and then applying
 * the journal's inputs. Calls no model and no source. Throws a `JournalError` at the first record
 * that comes out differently.
 */
export async function replay(
  folder: RunFolder,
  run: Run,
  firstMove: () => EncodedRecord[],
  tally: RunTally,
  visit?: Visit,
): Promise<Replayed> {
  const hash = createHash("sha256");
  /** The line whose consequences are being collected, which is the header or an input. */
  let cause: JournalLine | undefined;
  let consequences: JournalLine[] = [];
  let lines = 0;

  function apply({ record }: JournalLine, nextInput: JournalLine | undefined): Replayed {
    run.log.load(consequences, nextInput);
    if (isInput(record) && !run.accepts(record))
      throw divergence(cause as JournalLine, "the run does not await this input");
    const unwritten = Result.try(() => (record.type === "header" ? firstMove() : run.apply(record as Input)));
    const contradiction = Result.isFailure(unwritten) && run.log.contradiction(unwritten.failure);
    if (contradiction) throw contradiction;
    if (!run.hasForkPoint) return { lines, unwritten };

    const used = run.isAtForkPoint ? run.log.forgetRest() : consequences.length;
    const passed = [cause as JournalLine, ...consequences.slice(0, used)];
    for (const line of passed) hash.update(line.text.trim());
    if (!run.isAtForkPoint || used === undefined) return { lines, unwritten };
    return {
      lines,
      unwritten,
      forkPoint: { line: (passed.at(-1) as JournalLine).number, hash: hash.digest("hex") },
    };
  }

  for await (const batch of readJournal(folder)) {
    for (const line of batch) {
      lines = line.number;
      tally.add(line.record);
      if (cause && !isInput(line.record)) {
        if (!isMark(line.record)) consequences.push(line);
        continue;
      }
      const replayed = cause && apply(cause, line);
      if (replayed && run.isAtForkPoint) return replayed;
      if (replayed && visit)
        await visit(
          run,
          consequences.map(({ record }) => record),
          line.record,
        );
      cause = line;
      consequences = [];
    }
  }
  return apply(cause as JournalLine, undefined);
}
