import { accessSync, constants, createWriteStream, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type DuckDBConnection, DuckDBTimestampTZValue, type DuckDBValue } from "@duckdb/node-api";
import { BadInput, invariant, messageOf, unknownName } from "@longhaul/core";
import { writeWholeWith } from "@longhaul/journal";
import { type RecordBatch, RecordBatchFileWriter } from "apache-arrow";
import { addFactorColumns } from "./sql/factors.ts";
import { BatchBuilder, type Cell } from "./store/arrow.ts";
import { copyToParquet, sqlName } from "./store/duckdb.ts";
import { type RunsOptions, withViews } from "./store/views.ts";
import type { TableSchema } from "./tables/table.ts";

export type ExportFormat = "arrow" | "parquet";

export interface ExportOptions extends RunsOptions {
  /** A run or a study. All runs when left out. */
  readonly run?: string | undefined;
  readonly format: ExportFormat;
  /** The folder to write to. It is made if need be. */
  readonly out: string;
}

export interface ExportedTable {
  readonly table: string;
  readonly path: string;
  readonly rows: number;
}

/** Resolves to the number of rows written. */
type Writer = (db: DuckDBConnection, table: TableSchema, path: string) => Promise<number>;

const writers: Record<ExportFormat, Writer> = {
  arrow: writeArrowFile,
  parquet: (db, table, path) => copyToParquet(db, `FROM ${sqlName(table.name)}`, path),
};

/** Writes one file per table. Each replaces an older one only once it is whole. */
export async function exportTables(options: ExportOptions): Promise<ExportedTable[]> {
  const { format, out } = options;
  if (!Object.hasOwn(writers, format)) {
    throw new BadInput({ message: unknownName("format", format, Object.keys(writers)) });
  }
  return withViews(options, async ({ db, attach }) => {
    const { tables } = await attach();
    const factors = await addFactorColumns(db);
    makeWritableFolder(out);
    const exported: ExportedTable[] = [];
    for (const table of tables) {
      const path = join(out, `${table.name}.${format}`);
      const columns = table.name === "runs" ? [...table.columns, ...factors] : table.columns;
      // The draft's path is absolute, so DuckDB gives no meaning to a leading `~` or `s3:`.
      const rows = await writeWholeWith(path, (draft) => writers[format](db, { ...table, columns }, draft));
      exported.push({ table: table.name, path, rows });
    }
    return exported;
  });
}

export function makeWritableFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
    accessSync(path, constants.W_OK);
  } catch (cause) {
    throw new BadInput({ message: `Cannot write to ${path}: ${messageOf(cause)}` });
  }
}

async function writeArrowFile(db: DuckDBConnection, table: TableSchema, path: string): Promise<number> {
  let rows = 0;
  async function* batches(): AsyncGenerator<RecordBatch> {
    const builder = new BatchBuilder(table);
    for await (const chunk of await db.stream(`FROM ${sqlName(table.name)}`)) {
      for (const values of chunk.getRows()) {
        if (builder.isFull) yield builder.flush();
        builder.append(values.map(cellOf));
        rows += 1;
      }
    }
    // Even when empty, since the writer takes the schema from a batch.
    yield builder.flush();
  }
  await pipeline(batches(), RecordBatchFileWriter.throughNode(), createWriteStream(path));
  // A stream that fails midway just ends, and would pass for the whole table.
  const counted = await db.runAndReadAll(`SELECT count(*) FROM ${sqlName(table.name)}`);
  invariant(Number(counted.value(0, 0)) === rows, `all of ${table.name} was exported`);
  return rows;
}

function cellOf(value: DuckDBValue): Cell {
  return value instanceof DuckDBTimestampTZValue ? Number(value.micros / 1000n) : (value as Cell);
}
