import * as Schema from "effect/Schema";

/** Simulated time, in minutes since the midnight that starts day 1. */
export type Time = number;

export const HOUR = 60;
export const DAY = 24 * HOUR;

export function dayOf(time: Time): number {
  return Math.floor(time / DAY) + 1;
}

export function timeOf(day: number, hour = 0): Time {
  return (day - 1) * DAY + hour * HOUR;
}

/** Whether the clock struck this hour after `since` and no later than `now`. */
export function struck(hour: number, since: Time, now: Time): boolean {
  const moment = timeOf(dayOf(now), hour);
  return since < moment && moment <= now;
}

/** Formats a time of day as `09:05`. */
export function formatClock(time: Time): string {
  const twoDigits = (value: number): string => String(value).padStart(2, "0");
  return `${twoDigits(Math.floor((time % DAY) / HOUR))}:${twoDigits(time % HOUR)}`;
}

export const IsoDate = Schema.String.check(
  Schema.makeFilter(
    (date: string) =>
      (/^\d{4}-\d\d-\d\d$/.test(date) && new Date(date).toJSON()?.startsWith(date) === true) ||
      "Expected a date such as 2026-01-31",
  ),
  // This check comes last, since a description reaches JSON Schema only on a check that JSON Schema can
  // express.
  Schema.isMaxLength(10),
);

export interface CalendarDate {
  readonly year: number;
  /** 0 is January. */
  readonly month: number;
  readonly dayOfMonth: number;
  /** 0 is Monday. */
  readonly weekday: number;
}

export function dateOf(startDate: string, day: number): CalendarDate {
  const date = new Date(Date.parse(startDate) + (day - 1) * DAY * 60_000);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth(),
    dayOfMonth: date.getUTCDate(),
    weekday: (date.getUTCDay() + 6) % 7,
  };
}

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** Formats a date as `Thursday 1 Jan 2026`. */
export function formatDate(date: CalendarDate): string {
  return `${WEEKDAYS[date.weekday]} ${date.dayOfMonth} ${MONTHS[date.month]} ${date.year}`;
}
