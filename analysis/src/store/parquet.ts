import { type DuckDBConnection, DuckDBDataChunk } from "@duckdb/node-api";
import duckdb from "@duckdb/node-bindings";
import { type Bool, type Data, DataType, type Float, type Int, type Utf8, type Vector } from "apache-arrow";
import type { TableBatch } from "./batches.ts";
import { copyToParquet, sqlName } from "./duckdb.ts";

const STAGING = "staging";

/**
 * Writes an Arrow batch as a Parquet file. DuckDB needs an extension to read Arrow, but the two lay
 * out numbers and null masks alike, so the buffers are copied across.
 */
export async function writeParquet(
  db: DuckDBConnection,
  { table, batch }: TableBatch,
  path: string,
): Promise<void> {
  const columns = table.columns.map(({ name, type }) => `${sqlName(name)} ${type}`);
  await db.run(`CREATE OR REPLACE TABLE ${STAGING} (${columns.join(", ")})`);
  const appender = await db.createAppender(STAGING);
  const chunk = DuckDBDataChunk.create(table.columns.map((_, index) => appender.columnType(index)));
  for (let start = 0; start < batch.numRows; start += duckdb.vector_size()) {
    const count = Math.min(duckdb.vector_size(), batch.numRows - start);
    chunk.reset();
    chunk.rowCount = count;
    for (let index = 0; index < batch.numCols; index++) {
      const target = duckdb.data_chunk_get_vector(chunk.chunk, index);
      copyColumn(batch.getChildAt(index) as Vector, start, count, target);
    }
    appender.appendDataChunk(chunk);
  }
  appender.closeSync();
  await copyToParquet(db, `FROM ${STAGING}`, path);
  await db.run(`DROP TABLE ${STAGING}`);
}

function copyColumn(column: Vector, start: number, count: number, target: duckdb.Vector): void {
  const data = column.data[0] as Data<Utf8 | Bool | Int | Float>;
  const { type, nullBitmap, nullCount } = data;
  const end = start + count;
  if (nullCount > 0) {
    duckdb.vector_ensure_validity_writable(target);
    duckdb.copy_data_to_vector_validity(
      target,
      0,
      ...spanOf(nullBitmap.subarray(start / 8, Math.ceil(end / 8))),
    );
  }
  if (nullCount === column.length) return;
  if (DataType.isUtf8(type)) {
    const { values, valueOffsets } = data as Data<Utf8>;
    for (let row = start; row < end; row++) {
      const text = values.subarray(valueOffsets[row], valueOffsets[row + 1]);
      duckdb.vector_assign_string_element_len(target, row - start, text);
    }
  } else {
    // Arrow packs a boolean into a bit, and DuckDB into a byte.
    const fixed = DataType.isBool(type)
      ? Uint8Array.from(column.slice(start, end))
      : data.values.subarray(start, end);
    duckdb.copy_data_to_vector(target, 0, ...spanOf(fixed));
  }
}

function spanOf(view: ArrayBufferView): [buffer: ArrayBuffer, offset: number, length: number] {
  return [view.buffer as ArrayBuffer, view.byteOffset, view.byteLength];
}
