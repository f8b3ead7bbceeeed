import { formatMoney, plural, toMinor } from "@longhaul/core";
import type { RunSummary } from "@longhaul/runtime";

/** A terminal redraws one line. A log gets a new one, so it gets few. */
const INTERVAL_MS = process.stderr.isTTY ? 100 : 10_000;

export function moneyOf({ currency }: RunSummary, amount: number): string {
  return formatMoney(toMinor(amount), currency);
}

/** `3,120 turns, 4.2M tokens, $1.50` */
export function effortOf({ turns, inputTokens, outputTokens, costUsd }: RunSummary): string {
  const tokens = (inputTokens + outputTokens).toLocaleString("en-US", {
    notation: "compact",
    maximumFractionDigits: 1,
  });
  return `${plural(turns, "turn")}, ${tokens} tokens, cost ${costUsd === null ? "unknown" : formatMoney(toMinor(costUsd))}`;
}

export class Progress {
  #shownAt = process.stderr.isTTY ? 0 : performance.now();

  show(summary: RunSummary): void {
    if (performance.now() - this.#shownAt < INTERVAL_MS) return;
    this.#shownAt = performance.now();
    const balance = summary.cash === null ? "" : `, balance ${moneyOf(summary, summary.cash)}`;
    const line = `${summary.id}: day ${summary.days + 1}${balance}, ${effortOf(summary)}`;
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
