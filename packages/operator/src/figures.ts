/** Reads times, numbers and sums of money out of the text that an agent is shown. */
import { type Minor, toMinor } from "@longhaul/core";

/** `formatMoney` writes a sum as `$1,234.50` or `SEK 1,234.50`. */
const MONEY = /(?:\$|[A-Z]{3} )([\d,]+\.\d\d)/;

/** Reads the time stamp that opens each tool result. The briefing has none. */
export function timeStampIn(text: string): { readonly day: number; readonly hour: number } | undefined {
  const [, day, hour] = /^\[Day (\d+), (\d\d)/.exec(text) ?? [];
  return day === undefined ? undefined : { day: Number(day), hour: Number(hour) };
}

/** Reads a figure such as `1,234`, `$2.50` or `SEK 2.50`. A missing figure counts as zero. */
export function parseNumber(figure = ""): number {
  return Number(figure.replace(/[$,]|^[A-Z]{3} /g, ""));
}

export function parseMoney(figure = ""): Minor {
  return toMinor(parseNumber(figure));
}

/** Gives the figure in the first group of the pattern's first match. */
export function numberIn(text: string, pattern: RegExp): number | undefined {
  const figure = pattern.exec(text)?.[1];
  return figure === undefined ? undefined : parseNumber(figure);
}

/** Gives the first sum of money that directly follows these words, in any currency. */
export function moneyAfter(words: RegExp, text: string): Minor | undefined {
  const amount = numberIn(text, new RegExp(`${words.source}${MONEY.source}`));
  return amount === undefined ? undefined : toMinor(amount);
}
