import type { Role } from "./column-names.ts";
import { checkHeader } from "./columns.ts";
import { lineOf, type SaleLine, type SkippedRow } from "./line.ts";
import { openTable } from "./open-table.ts";
import type { ReadingOptions } from "./options.ts";
import { type Spelling, spellingOf } from "./spelling.ts";

export type { SaleLine, SkippedRow } from "./line.ts";
export { type ReadingOptions, readingFields } from "./options.ts";

/** What was understood of a file. */
export interface Layout extends Spelling {
  readonly format: string;
  readonly headerLine: number;
  /** The header of each column that is read. */
  readonly columns: Readonly<Partial<Record<Role, string>>>;
}

export interface SalesFile {
  readonly layout: Layout;
  /** One for each row below the header, in the file's order. Text is streamed. */
  lines(): AsyncIterable<SaleLine | SkippedRow>;
}

/** Opens a CSV, TSV or XLSX export. Rejects with `BadInput` where it is ambiguous, naming the flag that settles it. */
export async function openSales(path: string, options: ReadingOptions = {}): Promise<SalesFile> {
  const table = await openTable(path, options);
  const { header, format } = table;
  checkHeader(header, options.columns);
  const spelling = await spellingOf(table, options);
  const columns = Object.entries(header.at).map(
    ([role, index]) => [role, String(header.cells[index])] as const,
  );
  return {
    layout: { format, headerLine: header.line, columns: Object.fromEntries(columns), ...spelling },
    async *lines() {
      for await (const row of table.rows()) if (row.line > header.line) yield lineOf(row, header, spelling);
    },
  };
}
