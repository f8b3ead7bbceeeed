import type { ExportedTable, ExportFormat, Report, ReportOptions } from "@longhaul/analysis";
import type { Json } from "@longhaul/core";
import { DEFAULT_RUNS, type RunsOptions, warnOf } from "./options.ts";

// DuckDB and Arrow load on first use, so that playing a run never pays for them.

/** Runs one read-only statement, or a named query, over all runs, and gives its rows as objects. */
export async function sql(query: string, options: RunsOptions = {}): Promise<Array<Record<string, Json>>> {
  const analysis = await import("@longhaul/analysis");
  const result = await analysis.query(query, { runs: options.runs ?? DEFAULT_RUNS, warn: warnOf(options) });
  return result.rows;
}

/** Writes one `TABLE.arrow` or `TABLE.parquet` per table, for one run or study, or for all. */
export async function exportTables(
  options: RunsOptions & {
    readonly run?: string | undefined;
    readonly format: ExportFormat;
    readonly out: string;
  },
): Promise<ExportedTable[]> {
  const analysis = await import("@longhaul/analysis");
  return analysis.exportTables({ ...options, runs: options.runs ?? DEFAULT_RUNS, warn: warnOf(options) });
}

/** Writes the report of one study, or of all runs, and gives its figures too. */
export async function report(
  options: RunsOptions & Omit<ReportOptions, keyof RunsOptions> = {},
): Promise<Report> {
  const analysis = await import("@longhaul/analysis");
  return analysis.writeReport({ ...options, runs: options.runs ?? DEFAULT_RUNS, warn: warnOf(options) });
}
