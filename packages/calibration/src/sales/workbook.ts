import { readFile } from "node:fs/promises";
import { messageOf, quote, unknownName } from "@longhaul/core";
import { fromBufferPromise } from "yauzl";
import { type Cell, HEAD_ROWS, likeliestHeader, likelihood } from "./columns.ts";
import { cellsSpanned } from "./grid.ts";
import { bad, type ReadingOptions } from "./options.ts";
import type { Table } from "./table.ts";

/** A workbook is read whole, and takes several times this in memory. It is about 200,000 rows. */
const MOST_UNPACKED = 100e6;
const MOST_CELLS = 10e6;
const NO_WORKBOOK = "This is not an XLSX workbook, or it is damaged.";

export async function openWorkbook(path: string, size: number, options: ReadingOptions): Promise<Table> {
  const zip = size > MOST_UNPACKED ? undefined : await readFile(path);
  if (!zip || (await unpackedSize(zip).catch(damaged)) > MOST_UNPACKED)
    throw bad("The workbook unpacks to over 100 MB. Save it as CSV, which may be up to 1 GB.");
  if ((await cellsSpanned(zip).catch(damaged)) > MOST_CELLS)
    throw bad(
      `The sheets span over ${MOST_CELLS / 1e6} million cells. Delete any value that lies far from the rest, or save the sales as CSV.`,
    );
  // Unlike the entry for Node, this one never unpacks more than the sizes that were just added up.
  const { default: readSheets } = await import("read-excel-file/universal");
  const sheets = await readSheets(new Uint8Array(zip).buffer).catch(damaged);

  // Whatever its types say, the reader gives a chart sheet no data.
  const grids = sheets.filter(({ data }) => Array.isArray(data));
  const tables = grids.map(({ sheet, data }) => {
    const rows = data.map((cells, index) => ({ line: index + 1, cells: cells.map(cellOf) }));
    const header = likeliestHeader(rows.slice(0, HEAD_ROWS), options.columns);
    return { sheet, format: `XLSX, sheet ${quote(sheet)}`, header, rows: () => rows };
  });
  if (options.sheet !== undefined) {
    const chosen = tables.find(({ sheet }) => sheet === options.sheet);
    if (chosen) return chosen;
    throw bad(
      unknownName(
        "sheet",
        options.sheet,
        tables.map(({ sheet }) => sheet),
      ),
    );
  }
  const withSales = tables.filter(
    ({ header: { at } }) => at.date !== undefined && Object.keys(at).length > 1,
  );
  if (withSales.length > 1) {
    const names = withSales.map(({ sheet }) => quote(sheet)).join(", ");
    throw bad(`Several sheets look like sales: ${names}. Choose one with --sheet NAME.`);
  }
  const [best] = [...withSales, ...tables.toSorted((a, b) => likelihood(b.header) - likelihood(a.header))];
  if (!best) throw bad(NO_WORKBOOK);
  return best;
}

function damaged(cause: unknown): never {
  // The reader stumbles over a missing part, in words that are of no use to anybody.
  throw bad(cause instanceof TypeError ? NO_WORKBOOK : `${NO_WORKBOOK} ${messageOf(cause)}`);
}

function cellOf(value: unknown): Cell {
  if (typeof value === "number") return value;
  if (typeof value === "string") return value.trim();
  if (!(value instanceof Date)) return "";
  // A serial's fraction can fall a millisecond short of its second.
  const moment = new Date(Math.round(value.getTime() / 1000) * 1000);
  return moment.toJSON()?.slice(0, 19) ?? "";
}

/** Adds up the sizes that the zip's directory declares, without unpacking anything. */
async function unpackedSize(zip: Buffer): Promise<number> {
  let total = 0;
  for await (const entry of (await fromBufferPromise(zip)).eachEntry()) total += entry.uncompressedSize;
  return total;
}
