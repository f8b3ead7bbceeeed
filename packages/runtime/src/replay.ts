import {
  type Input,
  isInput,
  isMark,
  type JournalLine,
  type JournalRecord,
  type Parent,
  type RunTally,
} from "@longhaul/journal";
import * as Result from "effect/Result";
import { LineHash } from "./line-hash.ts";
import { divergence, type EncodedRecord } from "./machine/replay-log.ts";
import type { Run } from "./machine/run.ts";
import type { RunSnapshots } from "./snapshots/run-snapshots.ts";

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

interface ReplayOptions {
  /** This is what follows from the header. Lines that begin later in the journal need none. */
  readonly firstMove?: () => EncodedRecord[];
  /** The hash of the lines before these, where they do not begin the journal and the run has a fork point. */
  readonly forkHash?: LineHash | undefined;
  readonly visit?: Visit | undefined;
  readonly snapshots?: RunSnapshots | undefined;
}

/**
 * Brings a run to where its journal ends, or to its fork point, by making its first move and then applying
 * the journal's inputs. Calls no model and no source. Throws a `JournalError` at the first record
 * that comes out differently.
 */
export async function replay(
  batches: AsyncIterable<JournalLine[]> | Iterable<JournalLine[]>,
  { run, tally }: { readonly run: Run; readonly tally: RunTally },
  { firstMove = () => [], forkHash = new LineHash(), visit, snapshots }: ReplayOptions = {},
): Promise<Replayed> {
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
    for (const line of passed) forkHash.add(line.text);
    if (!run.isAtForkPoint || used === undefined) return { lines, unwritten };
    return {
      lines,
      unwritten,
      forkPoint: { line: (passed.at(-1) as JournalLine).number, hash: forkHash.value },
    };
  }

  for await (const batch of batches) {
    for (const line of batch) {
      const { record } = line;
      lines = line.number;
      snapshots?.see(line);
      if (isInput(record) || (!cause && record.type === "header")) {
        const replayed = cause && apply(cause, line);
        if (replayed && run.isAtForkPoint) return replayed;
        if (replayed && visit)
          await visit(
            run,
            consequences.map((each) => each.record),
            record,
          );
        if (snapshots?.isDue(run)) await snapshots.take({ run, tally });
        cause = line;
        consequences = [];
      } else if (!isMark(record)) {
        if (!cause) throw divergence(line, "nothing");
        consequences.push(line);
      }
      tally.add(record);
    }
  }
  return cause ? apply(cause, undefined) : { lines, unwritten: Result.succeed([]) };
}
