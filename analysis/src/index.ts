import { allTables } from "./tables/index.ts";
import type { TableSchema } from "./tables/table.ts";

export { type ExportedTable, type ExportFormat, type ExportOptions, exportTables } from "./export.ts";
export { formatResult, type ResultFormat } from "./sql/format.ts";
export { type QueryResult, query } from "./sql/query.ts";
export { readQuery } from "./sql/read-query.ts";
export type { RunsOptions } from "./store/views.ts";
export type { Column, ColumnType, TableSchema } from "./tables/table.ts";

export const tables: ReadonlyArray<TableSchema> = allTables.map(({ name, description, columns }) => ({
  name,
  description,
  columns,
}));
