import {
  type ExportFormat,
  formatResult,
  namedQueries,
  namedQuery,
  query,
  type ReportOptions,
  type ResultFormat,
  readQuery,
  withQuerier,
} from "@longhaul/analysis";
import { BadInput, plural } from "@longhaul/core";
import { exportTables, report } from "../tables.ts";
import { columns, print, printJson } from "./output.ts";
import { printNamedQueries, prompt } from "./prompt.ts";
import type { Shared } from "./root.ts";

interface SqlInput {
  readonly query: string | undefined;
  readonly format: ResultFormat;
  readonly list: boolean;
  readonly print: boolean;
}

export async function sqlCommand(input: SqlInput, shared: Shared): Promise<void> {
  const format = shared.json ? "json" : input.format;
  if (input.list) {
    if (input.query !== undefined) throw new BadInput({ message: "--list takes no query." });
    return shared.json ? printJson(namedQueries()) : printNamedQueries();
  }
  if (input.print) {
    if (input.query === undefined) throw new BadInput({ message: "--print needs a name from --list." });
    const named = namedQuery(input.query);
    return shared.json ? printJson(named) : print(named.sql);
  }
  if (input.query === undefined) return withQuerier(shared, (querier) => prompt(querier, format));
  print(formatResult(await query(readQuery(input.query), shared), format));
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
