import { formatMoney, plural, toMinor } from "@longhaul/core";
import type { RunSummary } from "@longhaul/journal";

/** A terminal redraws one line. A log gets a new one, so it gets few. */
const INTERVAL_MS = process.stderr.isTTY ? 100 : 10_000;

export function moneyOf({ currency }: RunSummary, amount: number): string {
  return formatMoney(toMinor(amount), currency);
}

/** Formats a count as in `4.2M`. */
export function compact(count: number): string {
  return count.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });
}

export function costText(usd: number | null): string {
  return usd === null ? "unknown" : formatMoney(toMinor(usd));
}

/** Formats what a run has taken, as in `3,120 turns, 4.2M tokens, cost $1.50`. */
export function effortOf({ turns, inputTokens, outputTokens, costUsd }: RunSummary): string {
  return `${plural(turns, "turn")}, ${compact(inputTokens + outputTokens)} tokens, cost ${costText(costUsd)}`;
}

export function progressOf(summary: RunSummary): string {
  const balance = summary.cash === null ? "" : `, balance ${moneyOf(summary, summary.cash)}`;
  return `${summary.id}: day ${summary.days + 1}${balance}, ${effortOf(summary)}`;
}

export class Progress {
  #shownAt = process.stderr.isTTY ? 0 : performance.now();

  /** Shows a line if one is due. The line is a function, so that it is formatted only then. */
  show(format: () => string): void {
    if (performance.now() - this.#shownAt < INTERVAL_MS) return;
    this.#shownAt = performance.now();
    const line = format();
    process.stderr.write(
      process.stderr.isTTY
        ? `\r\x1b[K${line.slice(0, (process.stderr.columns || Infinity) - 1)}`
        : `${line}\n`,
    );
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}
