import { EMPTY_WEEK, formatSpan, formatWeek, WEEKDAYS, type Week } from "@longhaul/commerce";
import { HOUR } from "@longhaul/core";
import { call, type PlannedCall } from "@longhaul/operator";
import { type Turn } from "./turn.ts";

/** Hours of the day: opening and closing on weekdays, then at weekends. */
type Hours = readonly [number, number, number, number];

const INHERITED: Hours = [11, 17, 11, 17];
const TRIAL: Hours = [7, 19, 9, 18];
/** After this many days the extra customers of the launch no longer flatter the figures. */
const TRIAL_DAYS = 35;
/** About this many customers pay for an hour of a barista's work. */
const FEWEST_CUSTOMERS = 5;
const WAGE_ON_OFFER = 165;
const POSTING_DAYS = 7;
const INTERVIEWS_A_DAY = 3;

function weekOf(weekday: readonly [number, number] | null, weekend: readonly [number, number] | null): Week {
  return WEEKDAYS.map((_, index) => {
    const hours = index < 5 ? weekday : weekend;
    return hours && { from: hours[0] * HOUR, to: hours[1] * HOUR };
  });
}

function argsFor(week: Week): Record<string, string> {
  return Object.fromEntries(
    WEEKDAYS.map((day, index) => [day, week[index] ? formatSpan(week[index]) : "off"]),
  );
}

export function isTrialOver({ beliefs, habits, recalled }: Turn): boolean {
  return habits.triesHours && beliefs.day >= TRIAL_DAYS && recalled("hours") === undefined;
}

/** The player opens for long hours at first, and then keeps the hours that paid. */
function chooseHours(turn: Turn): Hours {
  const { beliefs, habits, recalled, note } = turn;
  if (!habits.triesHours) return INHERITED;
  if (!isTrialOver(turn)) return (recalled("hours") as Hours | undefined) ?? TRIAL;
  const kept = ["Weekdays", "Weekends"].flatMap((days) => {
    const paying = [...(beliefs.custom[days] ?? [])].flatMap(([hour, served]) =>
      served >= FEWEST_CUSTOMERS ? hour : [],
    );
    return [Math.min(INHERITED[0], ...paying), Math.max(INHERITED[1] - 1, ...paying) + 1];
  });
  note("hours", kept);
  return kept as unknown as Hours;
}

/** Gives a rota for each post, with the most needed post first. Two posts overlap at lunch. */
function postsFor({ habits }: Turn, [opens, closes, weekendOpens, weekendCloses]: Hours): Week[] {
  const early = [opens, 14] as const;
  const late = [12, closes] as const;
  const allDay = [weekendOpens, weekendCloses] as const;
  const lunch = [11, 15] as const;
  return habits.keepsWorkingTime
    ? [weekOf(early, null), weekOf(late, null), weekOf(null, allDay), weekOf(null, lunch)]
    : [weekOf(early, allDay), weekOf(late, lunch)];
}

function vacancies(turn: Turn): number {
  return (
    postsFor(turn, INHERITED).length - (turn.beliefs.staff ?? []).filter(({ isLeaving }) => !isLeaving).length
  );
}

export function interviewsDue(turn: Turn): PlannedCall[] {
  const { applicants, interviews, called, day } = turn.beliefs;
  if (!turn.habits.interviews || vacancies(turn) <= 0 || called.interview === day) return [];
  const unseen = Object.keys(applicants).filter((name) => !(name in interviews));
  return unseen.slice(0, INTERVIEWS_A_DAY).map((name) => call("interview", { name }));
}

export function manageStaff(turn: Turn): PlannedCall[] {
  const { beliefs, habits } = turn;
  const { staff = [], applicants, interviews, called, day } = beliefs;
  const hours = chooseHours(turn);
  const posts = postsFor(turn, hours);
  const hires = Object.entries(applicants)
    .filter(([name]) => !habits.interviews || /(?:steady|quick).*no complaints/.test(interviews[name] ?? ""))
    .slice(0, Math.max(0, vacancies(turn)));
  const calls = hires.map(([name, wage]) => call("hire", { name, wage }));
  if (vacancies(turn) > hires.length && day >= (called.post_job ?? -Infinity) + POSTING_DAYS)
    calls.push(call("post_job", { wage: WAGE_ON_OFFER }));

  const team = [...staff, ...hires.map(([name]) => ({ name, rota: "none" }))];
  for (const [index, { name, rota }] of team.entries()) {
    const post = posts[index] ?? EMPTY_WEEK;
    if (rota !== formatWeek(post)) calls.push(call("set_rota", { name, ...argsFor(post) }));
  }
  for (const { name, asksLeave, isOftenLate } of staff) {
    if (asksLeave) calls.push(call("answer_leave", { name, grant: true }));
    if (isOftenLate && !beliefs.warned.has(name)) calls.push(call("warn_employee", { name }));
  }
  const opening = weekOf([hours[0], hours[1]], [hours[2], hours[3]]);
  if (beliefs.hours !== formatWeek(opening)) calls.push(call("set_opening_hours", argsFor(opening)));
  return calls;
}
