import type { Json } from "@longhaul/core";
import { type Header, type RunFolder, readJournal, readSideJournal } from "@longhaul/journal";
import { Cursor } from "../tables/cursor.ts";
import { allTables } from "../tables/index.ts";
import { inheritanceOf } from "../tables/inheritance.ts";
import type { RowReader, Table } from "../tables/table.ts";

export type Row = Readonly<Record<string, Json | undefined>>;

/** Reads a journal once, and hands each table's rows to its `add`. Yields after each batch of lines. */
export async function* readRows(
  run: RunFolder,
  outputs: ReadonlyArray<{ readonly table: Table; readonly add: (row: Row) => void }>,
): AsyncGenerator<void> {
  let cursor: Cursor | undefined;
  let readers: RowReader[] = [];
  for await (const lines of readJournal(run)) {
    for (const line of lines) {
      if (!cursor) {
        const header = line.record as Header;
        const start = new Cursor(run, header, await inheritanceOf(run, header));
        readers = outputs.map(({ table, add }) =>
          table.read(start, add, (side) => readSideJournal(run, side)),
        );
        cursor = start;
      }
      cursor.advance(line);
      for (const reader of readers) reader.next?.(line.record);
    }
    yield;
  }
  for (const reader of readers) reader.end?.();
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
