import type { Json } from "@longhaul/core";
import { type Header, type RunFolder, readJournal, readReview, readSideJournal } from "@longhaul/runtime";
import { Cursor } from "../tables/cursor.ts";
import { allTables } from "../tables/index.ts";

type Row = Readonly<Record<string, Json | undefined>>;

/** A few small tables of one run, straight from its journal and without a database. */
export async function rowsOf<Name extends string>(
  run: RunFolder,
  names: ReadonlyArray<Name>,
): Promise<Record<Name, Row[]>> {
  const outputs = allTables
    .filter(({ name }) => names.includes(name as Name))
    .map((table) => ({ table, rows: [] as Row[] }));
  const open = (header: Header) => {
    const cursor = new Cursor(run.id, header, readReview(run));
    const beside: Parameters<(typeof allTables)[number]["read"]>[2] = (journal) =>
      readSideJournal(run, journal);
    return {
      cursor,
      readers: outputs.map(({ table, rows }) => table.read(cursor, (row) => void rows.push(row), beside)),
    };
  };
  let reading: ReturnType<typeof open> | undefined;
  for await (const lines of readJournal(run)) {
    for (const line of lines) {
      reading ??= open(line.record as Header);
      reading.cursor.advance(line);
      for (const reader of reading.readers) reader.next?.(line.record);
    }
  }
  for (const reader of reading?.readers ?? []) reader.end?.();
  return Object.fromEntries(outputs.map(({ table, rows }) => [table.name, rows])) as Record<Name, Row[]>;
}
