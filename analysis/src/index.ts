import { allTables } from "./tables/index.ts";
import type { TableSchema } from "./tables/table.ts";

export * from "./audit/index.ts";
export { type ImportedBundle, importBundle } from "./bundle/read.ts";
export { isBundle } from "./bundle/recognise.ts";
export { type ExportedBundle, exportBundle } from "./bundle/write.ts";
export { type ExportedTable, type ExportFormat, type ExportOptions, exportTables } from "./export.ts";
export { type StudyWithHumans, withHumans } from "./humans/baseline.ts";
export * from "./incident/index.ts";
export { type ExportedLog, exportInspect } from "./inspect/write.ts";
export type { Table as ReportTable } from "./report/document.ts";
export { comparisonTables, resultsTable } from "./report/tables.ts";
export { type Report, type ReportFormat, type ReportOptions, writeReport } from "./report/write.ts";
export { formatResult, type ResultFormat } from "./sql/format.ts";
export { type NamedQuery, namedQueries, namedQuery } from "./sql/named.ts";
export { type Querier, type QueryResult, query, withQuerier } from "./sql/query.ts";
export { readQuery } from "./sql/read-query.ts";
export { splitStatements } from "./sql/statements.ts";
export type { Estimate } from "./statistics/estimate.ts";
export { stampOfRun } from "./store/cache.ts";
export { correctionsOf, type Identity, identityOf } from "./store/identities.ts";
export { rowsOf } from "./store/rows.ts";
export type { RunsOptions } from "./store/views.ts";
export { type Design, designNames, writeDesign } from "./study/design.ts";
export {
  type ArmResult,
  analyse,
  type Comparison,
  type StudyAnalysis,
  type StudyRun,
} from "./study/result.ts";
export { salesOf } from "./study/sales.ts";
export type { Column, ColumnType, TableSchema } from "./tables/table.ts";

export const tables: ReadonlyArray<TableSchema> = allTables.map(({ name, description, columns }) => ({
  name,
  description,
  columns,
}));
export { selectRuns } from "./store/selection.ts";
