import { type Json, messageOf } from "@longhaul/core";
import { JournalError, type RunFolder } from "@longhaul/journal";
import type { RecordBatch } from "apache-arrow";
import { allTables } from "../tables/index.ts";
import { type ColumnType, RUN_ID, type Table } from "../tables/table.ts";
import { BatchBuilder, type Cell } from "./arrow.ts";
import { type Row, readRows } from "./rows.ts";

export interface TableBatch {
  readonly table: Table;
  readonly batch: RecordBatch;
}

/** Reads a journal once, into Arrow batches of every table. A table without rows yields none. */
export async function* batchesOf(run: RunFolder): AsyncGenerator<TableBatch> {
  try {
    yield* tabulate(run);
  } catch (cause) {
    if (cause instanceof JournalError) throw cause;
    // Rows depend on the journal alone, so this run is at fault and the others can still be shown.
    throw new JournalError({ message: `Cannot make tables of the journal: ${messageOf(cause)}` });
  }
}

async function* tabulate(run: RunFolder): AsyncGenerator<TableBatch> {
  const outputs = allTables.map((table) => {
    const builder = new BatchBuilder(table);
    const add = (row: Row): void =>
      builder.append(
        table.columns.map((column) => (column === RUN_ID ? run.id : cellOf(row[column.name], column.type))),
      );
    return { table, builder, add };
  });
  for await (const _ of readRows(run, outputs))
    for (const { table, builder } of outputs) if (builder.isFull) yield { table, batch: builder.flush() };
  for (const { table, builder } of outputs) if (!builder.isEmpty) yield { table, batch: builder.flush() };
}

function cellOf(value: Json | undefined, type: ColumnType): Cell {
  if (value === undefined || value === null) return null;
  switch (type) {
    case "BIGINT":
      return BigInt(value as number);
    case "JSON":
      return wellFormedJson(value);
    case "TIMESTAMPTZ": {
      const milliseconds = Date.parse(value as string);
      return Number.isNaN(milliseconds) ? null : milliseconds;
    }
    default:
      return value as Cell;
  }
}

/**
 * Writes JSON without lone surrogates. Encoding as UTF-8 replaces one in plain text, but in JSON it hides as
 * an escape, which DuckDB refuses. The pattern also matches escaped backslashes, so as not to start inside
 * one.
 */
function wellFormedJson(value: Json): string {
  return JSON.stringify(value).replace(/\\\\|\\ud[89a-f]../g, (found) =>
    found === "\\\\" ? found : "\ufffd",
  );
}
