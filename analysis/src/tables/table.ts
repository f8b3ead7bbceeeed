import type { Json } from "@longhaul/core";
import type { JournalRecord, SideJournal } from "@longhaul/journal";
import type { Cursor } from "./cursor.ts";

/** What a table gives for each SQL type. A timestamp is given as ISO text. */
interface Values {
  BOOLEAN: boolean;
  INTEGER: number;
  BIGINT: number;
  DOUBLE: number;
  VARCHAR: string;
  JSON: Json;
  TIMESTAMPTZ: string;
}

export type ColumnType = keyof Values;

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
  readonly description: string;
}

export interface TableSchema {
  readonly name: string;
  readonly description: string;
  readonly columns: ReadonlyArray<Column>;
}

/** Turns one journal into rows: `next` sees each record in order, and then `end` is called. */
export interface RowReader {
  /** Sees each record that a fork inherits, before `next` sees any. A table needs it only to follow what was open at the fork. */
  inherit?(record: JournalRecord): void;
  next?(record: JournalRecord): void;
  end?(): void;
}

/** Gives the records of a side journal: a file in the run's folder that was written later, such as its probes or verdicts. */
export type ReadSideJournal = <Entry>(journal: SideJournal<Entry>) => ReadonlyArray<Entry>;

export interface Table extends TableSchema {
  read(
    cursor: Cursor,
    emit: (row: Readonly<Record<string, Json | undefined>>) => void,
    readSideJournal: ReadSideJournal,
  ): RowReader;
}

type Declarations = Readonly<Record<string, readonly [type: ColumnType, description: string]>>;

export type RowOf<Columns extends Declarations> = {
  readonly [Name in keyof Columns]: Values[Columns[Name][0]] | null | undefined;
};

export const RUN_ID: Column = { name: "run_id", type: "VARCHAR", description: "The run's folder name." };

/** The columns that say where and when a row happened. A table takes those that it needs, and `Cursor.placeOf` fills them. */
export const place = {
  seat: ["VARCHAR", "The business within the world."],
  line: [
    "INTEGER",
    "Orders rows within a run, across tables too. It is not a line number of the file: it skips the header, inputs such as replies, and marks such as pauses, whose order can differ between equal runs.",
  ],
  turn: ["INTEGER", "The turn in progress: the latest one so far, or 0 before the first."],
  day: ["INTEGER", "The simulated day, from 1."],
  time: ["INTEGER", "Simulated minutes since the midnight that starts day 1."],
} as const satisfies Declarations;

/** Declares a table. It gets `run_id` as its first column. */
export function defineTable<const Columns extends Declarations>(table: {
  readonly name: string;
  readonly description: string;
  readonly columns: Columns;
  read(cursor: Cursor, emit: (row: RowOf<Columns>) => void, readSideJournal: ReadSideJournal): RowReader;
}): Table {
  const columns = Object.entries(table.columns).map(([name, [type, description]]) => ({
    name,
    type,
    description,
  }));
  return { ...table, columns: [RUN_ID, ...columns] };
}
