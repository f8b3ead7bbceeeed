import type { DuckDBConnection } from "@duckdb/node-api";
import { faultInTable, type OwnColumn, type OwnTable, PLACE_COLUMNS, quote } from "@longhaul/core";
import { allTables } from "../tables/index.ts";
import { type Column, type ColumnType, place, RUN_ID, type TableSchema } from "../tables/table.ts";
import { sqlName, sqlText } from "./duckdb.ts";

/** A table as some runs declare it. Others may give the same name other columns. */
interface Variant extends OwnTable {
  readonly runIds: ReadonlyArray<string>;
}

const SQL_TYPES: Record<OwnColumn["type"], ColumnType> = {
  boolean: "BOOLEAN",
  integer: "BIGINT",
  number: "DOUBLE",
  money: "DOUBLE",
  string: "VARCHAR",
  json: "JSON",
};

const placeColumns = PLACE_COLUMNS.map(
  (name): Column =>
    name === "run_id" ? RUN_ID : { name, type: place[name][0], description: place[name][1] },
);

/** Creates the tables that the runs' environments declare, each as a view of `events`. */
export async function createOwnViews(
  db: DuckDBConnection,
  warn: (message: string) => void,
): Promise<TableSchema[]> {
  const sound = (await variantsIn(db)).filter((variant) => {
    const fault = faultInTable(variant);
    if (fault !== undefined)
      warn(`Left out the table ${quote(variant.name)} of run ${quote(variant.runIds[0])}. ${fault}`);
    return fault === undefined;
  });
  const variants = sound.map((variant) =>
    allTables.some(({ name }) => name === variant.name)
      ? { ...variant, name: `own_${variant.name}` }
      : variant,
  );
  const tables: TableSchema[] = [];
  for (const [name, description] of new Map(variants.map((each) => [each.name, each.description]))) {
    const namesakes = variants.filter((variant) => variant.name === name);
    const columns = columnsOf(namesakes);
    const selects = namesakes.map((variant) => selectOf(variant, columns));
    await db.run(`CREATE VIEW ${sqlName(name)} AS ${selects.join(" UNION ALL ")}`);
    tables.push({ name, description, columns: [...placeColumns, ...columns] });
  }
  return tables;
}

async function variantsIn(db: DuckDBConnection): Promise<Variant[]> {
  const found = await db.runAndReadAll(`
    SELECT own_tables, list(run_id ORDER BY run_id) FROM runs
    WHERE own_tables IS NOT NULL GROUP BY own_tables ORDER BY min(run_id)`);
  return (found.getRowsJson() as Array<[string, string[]]>).flatMap(([tables, runIds]) =>
    (JSON.parse(tables) as OwnTable[]).map((table) => ({ ...table, runIds })),
  );
}

/** Every column that any variant has, in a type that holds the values of all. */
function columnsOf(variants: ReadonlyArray<Variant>): Column[] {
  const types = new Map<string, ColumnType>();
  for (const { name, type } of variants.flatMap(({ columns }) => columns))
    types.set(name, widest(SQL_TYPES[type], types.get(name)));
  return Array.from(types, ([name, type]) => ({ name, type, description: "" }));
}

function widest(one: ColumnType, other = one): ColumnType {
  if (one === other) return one;
  return [one, other].every((type) => type === "BIGINT" || type === "DOUBLE") ? "DOUBLE" : "VARCHAR";
}

function selectOf(variant: Variant, columns: ReadonlyArray<Column>): string {
  const values = columns.map(({ name, type }) => {
    const own = variant.columns.find((column) => column.name === name);
    return `TRY_CAST(${own ? valueOf(own) : "NULL"} AS ${type}) AS ${sqlName(name)}`;
  });
  return `SELECT ${[...PLACE_COLUMNS.map(sqlName), ...values].join(", ")} FROM events
    WHERE kind = ${textOf(variant.event)} AND run_id IN (${variant.runIds.map(sqlText).join(", ")})`;
}

function valueOf({ field, type }: OwnColumn): string {
  const value = `(data ${type === "json" ? "->" : "->>"} ${sqlText(`/${field}`)})`;
  return type === "money" ? `TRY_CAST(${value} AS DOUBLE) / 100` : value;
}

/** Quotes a text for SQL. DuckDB would stop reading the statement at a NUL. */
function textOf(text: string): string {
  return text.split("\0").map(sqlText).join(" || chr(0) || ");
}
