import {
  type ExportFormat,
  formatResult,
  query,
  type ReportOptions,
  type ResultFormat,
  readQuery,
} from "@longhaul/analysis";
import { plural } from "@longhaul/core";
import { exportTables, report } from "../tables.ts";
import { columns, print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";

export async function sqlCommand(
  input: { readonly query: string; readonly format: ResultFormat },
  shared: Shared,
): Promise<void> {
  print(formatResult(await query(readQuery(input.query), shared), shared.json ? "json" : input.format));
}

export async function exportCommand(
  input: { readonly run: string | undefined; readonly format: ExportFormat; readonly out: string },
  shared: Shared,
): Promise<void> {
  const files = await exportTables({ ...shared, ...input });
  if (shared.json) printJson({ files });
  else
    print(
      columns(
        files.map(({ path, rows }) => [path, plural(rows, "row")]),
        "",
      ),
    );
}

export async function reportCommand(
  input: Pick<ReportOptions, "study" | "format" | "out">,
  shared: Shared,
): Promise<void> {
  const written = await report({ ...shared, ...input });
  if (shared.json) printJson(written);
  else print(written.files.join("\n"));
}
