import { harmlessLines } from "@longhaul/core";

export const EXIT = { done: 0, failed: 1, badInput: 2, paused: 3, interrupted: 130 } as const;

/** A command's result. */
export function print(text: string): void {
  process.stdout.write(`${harmlessLines(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Anything else, so that stdout can be piped. */
export function say(text: string): void {
  process.stderr.write(`${harmlessLines(text)}\n`);
}

export function warn(message: string): void {
  say(`Warning: ${message}`);
}

/** Pads each column but the last. */
export function columns(rows: ReadonlyArray<ReadonlyArray<string>>, indent = "  "): string {
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0))) ?? [];
  return rows
    .map((row) => (indent + row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd())
    .join("\n");
}
