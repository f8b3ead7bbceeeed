import * as Arrow from "apache-arrow";
import type { Column, ColumnType, TableSchema } from "../tables/table.ts";

/** A value as Arrow's builders take it: JSON as its text, and a timestamp in milliseconds. */
export type Cell = boolean | number | bigint | string | null;

const ARROW_TYPES: Record<ColumnType, Arrow.DataType> = {
  BOOLEAN: new Arrow.Bool(),
  INTEGER: new Arrow.Int32(),
  BIGINT: new Arrow.Int64(),
  DOUBLE: new Arrow.Float64(),
  VARCHAR: new Arrow.Utf8(),
  JSON: new Arrow.Utf8(),
  TIMESTAMPTZ: new Arrow.TimestampMicrosecond("UTC"),
};

// A batch is written out at either size, so that a long journal need not fit in memory.
const MOST_ROWS = 100_000;
const MOST_CHARACTERS = 16_000_000;

function fieldOf({ name, type }: Column): Arrow.Field {
  const metadata = new Map(type === "JSON" ? [["ARROW:extension:name", "arrow.json"]] : []);
  return new Arrow.Field(name, ARROW_TYPES[type], true, metadata);
}

/** Collects a table's rows into record batches of its declared types. */
export class BatchBuilder {
  readonly #schema: Arrow.Schema<Record<string, Arrow.DataType>>;
  readonly #builders: Arrow.Builder[];
  #rows = 0;
  #characters = 0;

  constructor(table: TableSchema) {
    this.#schema = new Arrow.Schema(table.columns.map(fieldOf));
    this.#builders = this.#schema.fields.map(({ type }) => Arrow.makeBuilder({ type, nullValues: [null] }));
  }

  get isEmpty(): boolean {
    return this.#rows === 0;
  }

  get isFull(): boolean {
    return this.#rows >= MOST_ROWS || this.#characters >= MOST_CHARACTERS;
  }

  append(cells: ReadonlyArray<Cell>): void {
    this.#builders.forEach((builder, index) => {
      const cell = cells[index];
      if (typeof cell === "string") this.#characters += cell.length;
      builder.append(cell);
    });
    this.#rows += 1;
  }

  /** Gives the rows since the last flush as one batch. */
  flush(): Arrow.RecordBatch {
    const data = Arrow.makeData({
      type: new Arrow.Struct(this.#schema.fields),
      length: this.#rows,
      children: this.#builders.map((builder) => builder.flush() as Arrow.Data<Arrow.DataType>),
    });
    this.#rows = 0;
    this.#characters = 0;
    return new Arrow.RecordBatch(this.#schema, data);
  }
}
