import { dayOf, type Time } from "@longhaul/core";
import {
  type Header,
  JournalError,
  type JournalLine,
  type JournalRecord,
  type Meltdown,
  type RecordOf,
  type Review,
  type RunFolder,
  RunTally,
  readReview,
  TurnReader,
} from "@longhaul/journal";

/** Where and when a record happened, as the columns of that name. */
export interface Place {
  readonly seat: string;
  readonly line: number;
  readonly turn: number;
  readonly day: number;
  readonly time: Time;
}

/** What detectors made of a run. */
interface Observed {
  /** The `finding` and `watch` records. A `Review` is what `longhaul detect` stored on reading the run again. */
  readonly records: Review["observations"];
  readonly inherited: {
    readonly turns: ReadonlyArray<RecordOf<"turn">>;
    readonly findings: ReadonlyArray<RecordOf<"finding">>;
  };
  /** How many days or turns an episode of findings must last to count as a meltdown. */
  readonly meltdown: Meltdown;
}

/** What is known at one line of a journal, kept once for all tables. It advances before they read the line. */
export class Cursor {
  /** The run's summary and totals so far. */
  readonly tally: RunTally;
  /** Ask the reader for the turn, call or request that the current record belongs to. */
  readonly reader = new TurnReader();
  readonly #run: RunFolder;
  readonly #inherited = { turns: [] as Array<RecordOf<"turn">>, findings: [] as Array<RecordOf<"finding">> };
  readonly #observations: Array<RecordOf<"finding" | "watch">> = [];
  #observed: Observed | undefined;
  #lines = 0;
  /** The lines so far, without the header, the inputs and the marks. The order of inputs and marks depends on the wall clock. */
  #orderedLines = 0;

  constructor(run: RunFolder, header: Header) {
    this.#run = run;
    this.tally = new RunTally(run.id, header);
  }

  /**
   * The run's findings. If `longhaul detect` has read the run again, and the journal has not grown since, they are the
   * ones that it stored. Otherwise they are the journal's own. Read this only at the journal's end.
   */
  get observed(): Observed {
    if (this.#observed) return this.#observed;
    const review = readReview(this.#run, this.#lines);
    const { turns, findings } = this.#inherited;
    return (this.#observed = {
      records: review?.observations ?? this.#observations,
      inherited: { turns, findings: review?.inherited ?? findings },
      meltdown: { ...this.tally.config.meltdown, ...review?.meltdown },
    });
  }

  placeOf({ seat, time }: { readonly seat: string; readonly time: Time }): Place {
    return { seat, line: this.#orderedLines, turn: this.reader.lastTurn, day: dayOf(time), time };
  }

  /** Reads a record of a fork's ancestors. These all come before the fork's own. */
  inherit(record: JournalRecord): void {
    this.reader.read(record);
    if (record.type === "turn") this.#inherited.turns.push(record);
    if (record.type === "finding") this.#inherited.findings.push(record);
  }

  advance({ number, record }: JournalLine): void {
    this.#lines = number;
    if (!("wall" in record)) this.#orderedLines++;
    this.tally.add(record);
    try {
      this.reader.read(record);
    } catch (error) {
      if (!(error instanceof JournalError)) throw error;
      throw new JournalError({ line: number, message: `Line ${number} is out of place. ${error.message}` });
    }
    if (record.type === "finding" || record.type === "watch") this.#observations.push(record);
  }
}
