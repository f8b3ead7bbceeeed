import { BadInput, type Json } from "@longhaul/core";
import { type Header, JournalError, type RunFolder, readJournal, readSideJournal } from "@longhaul/journal";
import { Cursor } from "../tables/cursor.ts";
import { allTables } from "../tables/index.ts";
import { readInherited } from "../tables/inheritance.ts";
import type { RowReader, Table } from "../tables/table.ts";

export type Row = Readonly<Record<string, Json | undefined>>;
type Outputs = ReadonlyArray<{ readonly table: Table; readonly add: (row: Row) => void }>;

interface Reading {
  readonly cursor: Cursor;
  readonly readers: ReadonlyArray<RowReader>;
}

/** Reads a journal once, and hands each table's rows to its `add`. Yields after each batch of lines. */
export async function* readRows(run: RunFolder, outputs: Outputs): AsyncGenerator<void> {
  let reading: Reading | undefined;
  for await (const lines of readJournal(run)) {
    for (const line of lines) {
      reading ??= await beginReading(run, line.record as Header, outputs);
      reading.cursor.advance(line);
      for (const reader of reading.readers) reader.next?.(line.record);
    }
    yield;
  }
  for (const reader of reading?.readers ?? []) reader.end?.();
}

/** A fork whose ancestors are gone or damaged inherits nothing, so that its own tables can still be made. */
async function beginReading(run: RunFolder, header: Header, outputs: Outputs): Promise<Reading> {
  function blank(): Reading {
    const cursor = new Cursor(run, header);
    return {
      cursor,
      readers: outputs.map(({ table, add }) => table.read(cursor, add, (side) => readSideJournal(run, side))),
    };
  }
  const { cursor, readers } = blank();
  try {
    await readInherited(run, header, (record) => {
      cursor.inherit(record);
      for (const reader of readers) reader.inherit?.(record);
    });
    return { cursor, readers };
  } catch (cause) {
    if (cause instanceof JournalError || cause instanceof BadInput) return blank();
    throw cause;
  }
}

/** Reads a few small tables of one run straight from its journal, without a database. */
export async function rowsOf<Name extends string>(
  run: RunFolder,
  names: ReadonlyArray<Name>,
): Promise<Record<Name, Row[]>> {
  const rows = Object.fromEntries(names.map((name) => [name, [] as Row[]]));
  const outputs = allTables
    .filter(({ name }) => name in rows)
    .map((table) => ({ table, add: (row: Row) => void rows[table.name]?.push(row) }));
  const reading = readRows(run, outputs);
  while (!(await reading.next()).done);
  return rows as Record<Name, Row[]>;
}
