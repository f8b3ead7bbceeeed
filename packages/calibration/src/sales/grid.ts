/** The workbook reader fills in every gap, so one value in a far corner would cost more memory than there is. */
import { buffer } from "node:stream/consumers";
import { fromBufferPromise } from "yauzl";

/** Excel's own. */
const MOST_ROWS = 2 ** 20;
const TAG = /<(?:\w+:)?(row|c)(\s[^<>]*|\/)?>/g;
const ADDRESS = /\sr\s*=\s*["']([^"']*)/;

/** How many cells its sheets span, from A1 to their last values. Rejects if the workbook is damaged. */
export async function cellsSpanned(workbook: Buffer): Promise<number> {
  const zip = await fromBufferPromise(workbook);
  let cells = 0;
  for await (const entry of zip.eachEntry()) {
    if (!entry.fileName.endsWith(".xml")) continue;
    cells += cellsIn((await buffer(await zip.openReadStreamPromise(entry))).toString("latin1"));
  }
  return cells;
}

function cellsIn(xml: string): number {
  if (!xml.includes("sheetData")) return 0;
  let [row, rows, columns] = [0, 0, 1];
  for (const [, name, attributes = ""] of xml.matchAll(TAG)) {
    const address = ADDRESS.exec(attributes)?.[1];
    const [, letters = "", digits] = /^([A-Z]{0,3})(\d+)$/.exec(address ?? "") ?? [];
    row = address === undefined ? row + Number(name === "row") : Number(digits);
    if (!(row <= MOST_ROWS)) throw new Error("It has a row or a cell that no sheet has room for.");
    // Cells that are only formatted often reach the edge of a sheet, and are not read.
    if (address !== undefined && (name === "row" || attributes.endsWith("/"))) continue;
    rows = Math.max(rows, row);
    columns = Math.max(columns, columnOf(letters));
  }
  return rows * columns;
}

function columnOf(letters: string): number {
  return [...Buffer.from(letters)].reduce((column, code) => column * 26 + code - 64, 0);
}
