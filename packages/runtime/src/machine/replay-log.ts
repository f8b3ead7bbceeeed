import { isDeepStrictEqual } from "node:util";
import { headOf } from "@longhaul/core";
import {
  encodeLine,
  isRecord,
  JournalError,
  type JournalLine,
  type JournalRecord,
  type Kept,
  type Recomputed,
  type RecordOf,
} from "@longhaul/journal";
import * as Predicate from "effect/Predicate";
import { describeFault } from "../fault.ts";

/**
 * Whose record it is, and when. Despite the name, it marks records that ask nothing too, such as messages. A record
 * that the world makes for a seat has no agent.
 */
export interface Asker {
  readonly seat: string;
  readonly agent?: string;
  readonly time: number;
}

/** A new record, with the line that the journal is to hold. */
export interface EncodedRecord {
  readonly record: JournalRecord;
  readonly text: string;
}

/** An observer is shown each record, new or replayed. */
interface Observer {
  see(record: JournalRecord): void;
}

/**
 * Where a run puts what follows from an input. In a replay the log is loaded with what the journal says
 * followed, and a record that differs is an error. Past the journal's end, records are new.
 */
export class ReplayLog {
  private recorded: ReadonlyArray<JournalLine> = [];
  private position = 0;
  private nextInput: JournalLine | undefined;
  private fresh: EncodedRecord[] = [];
  private readonly observer: Observer;

  constructor(observer: Observer) {
    this.observer = observer;
  }

  /**
   * Loads the lines that followed an input. `nextInput` is the line after them, unless they end the journal.
   */
  load(recorded: ReadonlyArray<JournalLine>, nextInput: JournalLine | undefined): void {
    this.recorded = recorded;
    this.position = 0;
    this.nextInput = nextInput;
  }

  /** The record that the journal has next. Undefined once the run is past its end. */
  get next(): JournalRecord | undefined {
    return this.nextLine?.record;
  }

  private get nextLine(): JournalLine | undefined {
    return this.recorded[this.position] ?? this.nextInput;
  }

  /** Adds a record that a replay works out again, and compares it with the journal's. */
  emit(record: Recomputed): void {
    const line = this.nextLine;
    if (!line) return void this.add(record);
    const text = JSON.stringify(record);
    if (text !== line.text && !isDeepStrictEqual(JSON.parse(text), line.record)) throw divergence(line, text);
    this.pass(line);
  }

  /**
   * Adds a record that a replay takes as it stands: the journal's, or else a new one from `create`.
   * `knownFields` are those that the run works out even in a replay, such as the type, seat and time. The journal's
   * record must match them, so a line that is out of order is an error.
   */
  keep<Type extends Kept["type"]>(
    knownFields: { readonly type: Type } & Asker & { readonly id?: number; readonly message?: object },
    create: () => Omit<RecordOf<Type>, "type" | "id" | keyof Asker>,
  ): RecordOf<Type> {
    const line = this.nextLine;
    if (!line) return this.add({ ...knownFields, ...create() } as unknown as Kept) as RecordOf<Type>;
    if (!includes(line.record, knownFields))
      throw divergence(line, `a record with ${JSON.stringify(knownFields)}`);
    return this.pass(line) as RecordOf<Type>;
  }

  /**
   * Gives the journal's next records that are of one sort, however many there are. Past the journal's end, it
   * adds the rest of `fresh`.
   */
  keepAll(isOfSort: (record: JournalRecord) => boolean, fresh: ReadonlyArray<Kept>): JournalRecord[] {
    const kept: JournalRecord[] = [];
    for (let line = this.nextLine; line && isOfSort(line.record); line = this.nextLine)
      kept.push(this.pass(line));
    return this.nextLine ? kept : [...kept, ...fresh.slice(kept.length).map((record) => this.add(record))];
  }

  private pass({ record }: JournalLine): JournalRecord {
    this.position++;
    this.observer.see(record);
    return record;
  }

  /** The error to report when a rule throws where the journal says that play went on. Undefined past the journal's end. */
  contradiction(cause: unknown): JournalError | undefined {
    if (cause instanceof JournalError) return cause;
    return this.nextLine && divergence(this.nextLine, `a fault: ${describeFault(cause)}`);
  }

  /**
   * Forgets the rest of the journal, for a fork. Gives how many of the loaded lines were used, or
   * undefined if the run got here only by going past the journal's end.
   */
  forgetRest(): number | undefined {
    const used = this.fresh.length === 0 ? this.position : undefined;
    this.load([], undefined);
    return used;
  }

  /** Hands over the new records, once the run has come to rest. */
  takeNew(): EncodedRecord[] {
    const unmatched = this.recorded[this.position];
    if (unmatched) throw divergence(unmatched, "nothing");
    return this.fresh.splice(0);
  }

  /**
   * Encodes a record at once, because a rule may go on to change the objects that it points to. Gives the
   * record as a replay will read it, so that a resumed run acts on the same values as this one.
   */
  private add(record: Kept | Recomputed): JournalRecord {
    const text = encodeLine(record);
    // Events are checked where they are made. Other values from a plugin could spoil the journal.
    const stored = record.type === "event" ? record : readBack(record.type, text);
    this.fresh.push({ record, text });
    this.observer.see(stored);
    return stored;
  }
}

function includes(whole: unknown, part: unknown): boolean {
  if (!Predicate.isObject(part) || !Predicate.isObject(whole)) return whole === part;
  return Object.entries(part).every(([key, value]) => includes(whole[key], value));
}

function readBack(type: JournalRecord["type"], text: string): JournalRecord {
  const record: unknown = JSON.parse(text);
  if (isRecord(type, record)) return record;
  throw new Error(
    `A plugin gave a value that cannot be journaled, such as money that is not in whole minor units: ${headOf(text, 300)}`,
  );
}

export function divergence(line: JournalLine, replayed: string): JournalError {
  return new JournalError({
    line: line.number,
    message: [
      `The replay differs from the journal at line ${line.number}.`,
      `  journal: ${headOf(line.text, 400)}`,
      `  replay:  ${headOf(replayed, 400)}`,
    ].join("\n"),
  });
}
