import { DAY, HOUR } from "@longhaul/core";
import type { Cell } from "./columns.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";
export const DATE_ORDERS: ReadonlyArray<DateOrder> = ["dmy", "mdy", "ymd"];

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAY = /\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s*/i;
const CLOCK = /(?<![\d:+-])(\d{1,2})[:h](\d\d)(?::\d\d(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b)?/i;
const THREE_PARTS = /^(\d{1,4}|[a-z]{3,9})[-/.,\s]+(\d{1,2}|[a-z]{3,9})[-/.,\s]+(\d{4}|\d{1,2})(?![\d:])/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?!\d)/;
/** Days since 30 December 1899, as Excel counts them. Five digits reach from 1927 to 2173. */
const SERIAL = /^\d{5}(?:[.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;
export const DAY_MS = DAY * 60_000;

/** In whole seconds, since a fraction of a day is seldom exact. */
const secondsOf = (days: string): number => Math.round(Number(days.replace(",", ".")) * DAY * 60);

/** `2026-01-31`, as written and whatever its time zone. The order matters only where the text leaves it open. */
export function dayIn(cell: Cell, order: DateOrder): string | undefined {
  const text = String(cell);
  if (SERIAL.test(text)) {
    const date = new Date(secondsOf(text) * 1000 - SERIAL_OF_1970 * DAY_MS);
    return isoDay(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
  }
  const bare = text.replace(WEEKDAY, "").replace(/(?<=\d)(?:st|nd|rd|th)\b/i, "");
  const [, first, second = "", third = ""] = COMPACT.exec(bare) ?? THREE_PARTS.exec(bare) ?? [];
  if (first === undefined) return undefined;
  if (/^\d{4}$/.test(first)) return fromParts(first, second, third);
  if (/^\D/.test(first)) return fromParts(third, first, second);
  if (/^\D/.test(second) || order === "dmy") return fromParts(third, second, first);
  if (order === "mdy") return fromParts(third, first, second);
  return third.length > 2 ? undefined : fromParts(first, second, third);
}

function fromParts(year: string, month: string, day: string): string | undefined {
  if (year.length !== 2 && year.length !== 4) return undefined;
  const century = year.length === 4 ? 0 : Number(year) < 70 ? 2000 : 1900;
  const monthNumber = Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1;
  return isoDay(century + Number(year), monthNumber, Number(day));
}

function isoDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const isReal = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isReal && year >= 1970 && year < 2100 ? date.toISOString().slice(0, 10) : undefined;
}

/** Minutes since midnight, from a time or from a date that has one. */
export function minuteIn(cell: Cell): number | undefined {
  const text = String(cell);
  if (/^(?:0|\d{5})[.,]\d+$/.test(text)) return Math.floor(secondsOf(text) / 60) % DAY;
  const [, hours, minutes = "0", half] =
    CLOCK.exec(text) ??
    /(?:^|\s)(\d{1,2})\.(\d\d)(?:\.\d\d)?$/.exec(/\s|^[\d.]{4,5}$/.test(text) ? text : "") ??
    /^(\d{1,2})()\s*(?:([ap])m)?$/i.exec(text) ??
    [];
  if (hours === undefined) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return hour < 24 && Number(minutes) < HOUR ? hour * HOUR + Number(minutes) : undefined;
}
