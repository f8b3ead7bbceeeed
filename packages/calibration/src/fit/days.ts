import { type CalendarDate, dateOf } from "@longhaul/core";
import { DAY_MS } from "../sales/dates.ts";

export interface SalesDay extends CalendarDate {
  /** 1 is the first. */
  readonly day: number;
  readonly units: number;
  readonly hasRows: boolean;
}

export interface Gap {
  readonly after: string;
  readonly before: string;
  readonly days: number;
}

const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / DAY_MS;

/** Every day from the first to the last. */
export function calendarOf(byDay: ReadonlyMap<string, number>, first: string, last: string): SalesDay[] {
  const byNumber = new Map([...byDay].map(([date, units]) => [daysBetween(first, date), units]));
  return Array.from({ length: daysBetween(first, last) + 1 }, (_, index) => ({
    ...dateOf(first, index + 1),
    day: index + 1,
    units: byNumber.get(index) ?? 0,
    hasRows: byNumber.has(index),
  }));
}

/** A weekday that never has rows stays, since the site is shut on it. */
export function withoutEmptyDays(days: ReadonlyArray<SalesDay>): SalesDay[] {
  const trading = new Set(days.filter(({ hasRows }) => hasRows).map(({ weekday }) => weekday));
  return days.filter(({ hasRows, weekday }) => hasRows || !trading.has(weekday));
}

/** The longest run of days without rows, between these sorted dates. */
export function longestGap(dates: ReadonlyArray<string>): Gap {
  return dates
    .map((before, index) => {
      const after = dates[index - 1] ?? before;
      return { after, before, days: daysBetween(after, before) - 1 };
    })
    .reduce((longest, gap) => (gap.days > longest.days ? gap : longest));
}
