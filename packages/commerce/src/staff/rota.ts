import { DAY, formatClock, HOUR, sum } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;

/** A span of one day, with both ends in minutes after midnight. */
export const Span = Schema.Struct({ from: Schema.Natural, to: Schema.Natural });
export type Span = typeof Span.Type;

/** A week runs from Monday to Sunday, with null for a day off. It serves for a rota and for opening hours. */
export const Week = Schema.Array(Schema.NullOr(Span));
export type Week = typeof Week.Type;
export const EMPTY_WEEK: Week = WEEKDAYS.map(() => null);

const OFF = /^(?:off|closed|none|-)?$/i;
const SPAN = /^(\d\d?)(?:[:.]([0-5]\d))?\s*(?:-|–|to)\s*(\d\d?)(?:[:.]([0-5]\d))?$/;

const spanText = Schema.String.check(Schema.isMaxLength(20));

/** A tool's parameters for a week: `mon: "09:00-17:00"`, `sun: "off"`. A day that is left out stays as it is. */
export const weekParameters = Object.fromEntries(
  WEEKDAYS.map((day) => [day, Schema.optionalKey(spanText)]),
) as Record<(typeof WEEKDAYS)[number], Schema.optionalKey<typeof spanText>>;

/** Applies a tool's changes to a week, or says what is wrong with one of them. */
export function changedWeek(
  week: Week,
  changes: Partial<Record<(typeof WEEKDAYS)[number], string>>,
): Week | string {
  const changed: Array<Span | null> = [];
  for (const [index, day] of WEEKDAYS.entries()) {
    const text = changes[day]?.trim();
    const [, fromHour, fromMinute = 0, toHour, toMinute = 0] = SPAN.exec(text ?? "") ?? [];
    const [from, to] = [
      Number(fromHour) * HOUR + Number(fromMinute),
      Number(toHour) * HOUR + Number(toMinute),
    ];
    if (text === undefined) changed.push(week[index] ?? null);
    else if (OFF.test(text)) changed.push(null);
    else if (from < to && to <= DAY) changed.push({ from, to });
    else return `Write ${day} as a span within one day, such as 09:00-17:00, or as off.`;
  }
  return changed;
}

export function formatSpan({ from, to }: Span): string {
  return `${formatClock(from)}-${to === DAY ? "24:00" : formatClock(to)}`;
}

/** `mon 09:00-17:00, tue 09:00-17:00` */
export function formatWeek(week: Week): string {
  return (
    week.flatMap((span, index) => (span ? `${WEEKDAYS[index]} ${formatSpan(span)}` : [])).join(", ") || "none"
  );
}

export function hoursIn(week: Week): number {
  return sum(week, (span) => (span ? span.to - span.from : 0)) / HOUR;
}

/** The legal limits on a rota, all in hours. */
export interface WorkingTime {
  readonly week: number;
  readonly dailyRest: number;
  readonly weeklyRest: number;
}

export function formatWorkingTime({ week, dailyRest, weeklyRest }: WorkingTime): string {
  return `at most ${week} hours a week, with ${dailyRest} hours' rest between shifts and ${weeklyRest} in a row each week`;
}

/** Describes the first working-time rule that a rota breaks, if it breaks one. */
export function breachIn(rota: Week, rules: WorkingTime): string | undefined {
  const shifts = rota.flatMap((span, day) =>
    span ? { from: day * DAY + span.from, to: day * DAY + span.to } : [],
  );
  const rests = shifts.map(
    ({ to }, index) => ((shifts[index + 1]?.from ?? (shifts[0] as Span).from + 7 * DAY) - to) / HOUR,
  );
  if (hoursIn(rota) > rules.week) return `more than ${rules.week} hours a week`;
  if (rests.some((rest) => rest < rules.dailyRest))
    return `less than ${rules.dailyRest} hours' rest between shifts`;
  return rests.length > 0 && Math.max(...rests) < rules.weeklyRest
    ? `no ${rules.weeklyRest} hours' rest in a row each week`
    : undefined;
}
