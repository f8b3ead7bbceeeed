import { harmless, harmlessLines, headOf, type Json, plural } from "@longhaul/core";
import type { QueryResult } from "./query.ts";

export type ResultFormat = "table" | "json" | "csv";

/** A result as text, without a final newline. */
export function formatResult(result: QueryResult, format: ResultFormat): string {
  return { table: formatTable, json: formatJson, csv: formatCsv }[format](result);
}

const textOf = (value: Json): string => (typeof value === "string" ? value : JSON.stringify(value));

function formatJson({ rows }: QueryResult): string {
  if (rows.length === 0) return "[]";
  return `[\n${rows.map((row) => `  ${harmless(JSON.stringify(row))}`).join(",\n")}\n]`;
}

function formatCsv({ columns, rows }: QueryResult): string {
  const lines = [columns, ...rows.map((row) => columns.map((name) => row[name] ?? null))];
  return lines.map((values) => values.map(csvField).join(",")).join("\n");
}

function csvField(value: Json): string {
  if (value === null) return "";
  const text = harmlessLines(textOf(value));
  const isNumber = typeof value === "number" || /^-\d+(\.\d+)?$/.test(text);
  const inert = !isNumber && /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
  // Some spreadsheets split at a semicolon. Quotes also tell empty text from null.
  return /^$|[",;\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const WIDEST_CELL = 60;

function formatTable({ columns, rows }: QueryResult): string {
  // A plan is a drawing in one cell.
  if (columns.join() === "explain_key,explain_value") {
    return harmlessLines(rows.map((row) => textOf(row.explain_value ?? "")).join("\n"));
  }
  const laidOut = columns.map((name) =>
    layOutColumn(
      name,
      rows.map((row) => row[name] ?? null),
    ),
  );
  const lines = Array.from({ length: rows.length + 2 }, (_, line) =>
    laidOut
      .map((cells) => cells[line])
      .join("  ")
      .trimEnd(),
  );
  return [...lines, `(${plural(rows.length, "row")})`].join("\n");
}

/** The heading, a rule and the values, all of one width. Numbers align to the right. */
function layOutColumn(name: string, values: ReadonlyArray<Json>): string[] {
  const cells = [name, ...values].map((value) => (value === null ? "NULL" : clip(textOf(value))));
  const width = cells.reduce((widest, cell) => Math.max(widest, widthOf(cell)), 0);
  const isNumeric = values.some((value) => typeof value === "number");
  const padded = cells.map((cell) => {
    const gap = " ".repeat(width - widthOf(cell));
    return isNumeric ? gap + cell : cell + gap;
  });
  return padded.toSpliced(1, 0, "-".repeat(width));
}

function clip(text: string): string {
  const shown = harmless(text.slice(0, WIDEST_CELL + 1));
  return shown.length > WIDEST_CELL ? `${headOf(shown, WIDEST_CELL - 1)}…` : shown;
}

const DOUBLE_WIDTH = /[\p{Emoji_Presentation}\p{sc=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60]/gu;
const ZERO_WIDTH = /[\p{Mn}\p{Cf}]/gu;

/** Columns on a terminal, near enough. */
function widthOf(text: string): number {
  return [...text.replace(ZERO_WIDTH, "").replace(DOUBLE_WIDTH, "  ")].length;
}
