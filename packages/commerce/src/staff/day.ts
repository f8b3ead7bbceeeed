import { dateOf, type Frozen, formatClock, HOUR, type Minor, sum, type WorldContext } from "@longhaul/core";
import { sendLetter } from "../mail/letters.ts";
import { vary } from "../mail/wording.ts";
import { chargeBill } from "../money/bills.ts";
import { formatIn } from "../money/ledger.ts";
import type { CommonSettings } from "../settings.ts";
import { impressionOf, type Labour, personCalled, seekersOn } from "./people.ts";
import { breachIn } from "./rota.ts";
import * as events from "./staff.ts";

export type StaffContext = WorldContext<events.HasStaff, Pick<CommonSettings, "startDate" | "mailVoice">>;
type Employee = Frozen<events.Employee>;

// These four are estimates, and each is the chance of it happening on one day.
const ILLNESS = 0.025;
const LEAVE_REQUEST = 1 / 50;
const INSPECTION = 0.03;
const QUITTING = { usual: 1 / 700, perGrievance: 0.015 };
/** Pay of this share above what they asked makes up for one wrong. */
const RAISE_PER_GRIEVANCE = 0.05;
const APPLICATION_DAYS = 10;
const TIRED = 0.85;
const WAGES = "wages";

const EXPERIENCE = [
  "This would be my first job of the kind.",
  "I have done this work for a year.",
  "I have done this work for several years.",
];

/**
 * Takes applications, starts the day's shifts, and sends the staff's notices and requests. Call it from
 * `startDay`.
 */
export function startStaffDay(context: StaffContext, labour: Labour): void {
  const { world, settings, day, emit } = context;
  if (dateOf(settings.startDate, day).weekday === 0) emit(events.weekBegun({}));
  if (day <= (world.staff.posting?.lastDay ?? 0)) takeApplications(context, labour);
  for (const employee of world.staff.employees) {
    if (employee.leave?.isGranted === null && day >= employee.leave.fromDay)
      answerLeave(context, employee, false);
    beginShift(context, labour, employee);
    if (employee.lastDay === null) giveNoticeOrAskLeave(context, labour, employee);
    if (employee.grievance > 0 && day % 7 === 0)
      emit(events.aggrieved({ name: employee.name, by: -0.5, cause: "time" }));
  }
}

/** Bills wages on payday, and lets go of those whose last day it is. Call it from `endDay`, before `collectBills`. */
export function endStaffDay(context: StaffContext, labour: Labour, isLastDay: boolean): void {
  const { world, day, emit } = context;
  if (world.staff.today.length > 0) emit(events.shiftsEnded({}));
  const isPayday = day % labour.daysBetweenPaydays === 0 || isLastDay;
  const isBehind = (world.bills.owed[WAGES] ?? 0) > 0;
  for (const { name, earned, lastDay } of world.staff.employees) {
    if (isBehind) emit(events.aggrieved({ name, by: 1, cause: "unpaid wages" }));
    if (earned > 0 && (isPayday || day === lastDay)) {
      emit(events.wagesDue({ name, amount: earned }));
      chargeBill(context, { reason: WAGES, to: "staff", amount: earned });
      chargeBill(context, {
        reason: "employer-costs",
        to: "tax-office",
        amount: Math.round(earned * labour.onCosts),
      });
    }
    if (day === lastDay) emit(events.left({ name }));
  }
}

/** Gives the wages that are earned and not yet billed, with the employer's costs. A score should count them. */
export function wagesAccrued({ staff }: Frozen<events.HasStaff>, labour: Labour): Minor {
  return sum(staff.employees, ({ earned }) => earned + Math.round(earned * labour.onCosts));
}

export function answerLeave({ emit }: StaffContext, { name }: Employee, isGranted: boolean): void {
  emit(events.leaveAnswered({ name, isGranted }));
  if (!isGranted) emit(events.aggrieved({ name, by: 1, cause: "leave refused" }));
}

function takeApplications(context: StaffContext, labour: Labour): void {
  const { world, day, chance, chanceOn, emit } = context;
  const { posting, applicants, employees, former } = world.staff;
  const known = new Set([...former, ...[...applicants, ...employees].map(({ name }) => name)]);
  for (const name of new Set(seekersOn(chance, labour, day))) {
    const seeker = personCalled(chanceOn(1), labour, name);
    const offered = posting?.wage ?? 0;
    if (known.has(name) || seeker.asks > offered) continue;
    // A high offer draws more people, and they meet it halfway.
    const person = { ...seeker, asks: Math.min(offered, 25 * Math.round((seeker.asks + offered) / 50)) };
    const lastDay = day + APPLICATION_DAYS;
    emit(events.applied({ ...person, lastDay }));
    const experience = EXPERIENCE[impressionOf(chanceOn(1), person, "application", 0.25)] as string;
    const opening = vary(
      context,
      ["application", name],
      [
        `I am applying to be your ${labour.role}.`,
        `I saw that you are looking for a ${labour.role}, and would like to apply.`,
        "A friend sent me your advertisement, and I would love the job.",
        "I live nearby and am looking for work.",
      ],
    );
    const body = `${opening} ${experience} I would work for ${formatIn(world, person.asks)} an hour, and can wait for an answer until day ${lastDay}.`;
    sendLetter(context, { ...person, role: "a job seeker" }, `Application: ${name}`, body);
  }
}

function beginShift(context: StaffContext, labour: Labour, employee: Employee): void {
  const { settings, day, chance, emit, notify } = context;
  const { name, wage, rota, leave, isWarned } = employee;
  const { weekday } = dateOf(settings.startDate, day);
  const span = rota[weekday];
  if (!span || (leave?.isGranted && leave.fromDay <= day && day <= leave.toDay)) return;
  const luck = chance.of("shift", name, day);
  const pay = (minutes: number): Minor => Math.round((wage * minutes) / HOUR);
  if (luck.of("ill").happens(ILLNESS)) {
    emit(
      events.shiftBegun({
        name,
        weekday,
        span: null,
        skill: 0,
        isLate: false,
        pay: pay(labour.sickPay * (span.to - span.from)),
      }),
    );
    return notify(`${name} is ill, and will not come today.`);
  }
  const isLate = luck.of("late").happens(employee.lateness * (isWarned ? 0.4 : 1));
  const from = Math.min(span.to, span.from + (isLate ? luck.of("minutes").integer(15, 75) : 0));
  // Lawful rotas, swapped in midweek, can still make an unlawful week.
  const breach =
    breachIn(rota, labour.workingTime) ?? breachIn(employee.thisWeek.with(weekday, span), labour.workingTime);
  emit(
    events.shiftBegun({
      name,
      weekday,
      span: { from, to: span.to },
      skill: employee.skill * (breach ? TIRED : 1),
      isLate,
      pay: pay(span.to - from),
    }),
  );
  if (isLate) notify(`${name} is running late, and will be in at ${formatClock(from)}.`);
  if (breach === undefined) return;

  emit(events.aggrieved({ name, by: 0.2, cause: "unlawful rota" }));
  if (!luck.of("inspection").happens(INSPECTION)) return;
  chargeBill(context, { reason: "fine", to: "labour-inspectorate", amount: labour.fine });
  const inspector = {
    name: "The labour inspectorate",
    address: "notices@labourinspection.org",
    role: "a public authority",
  };
  sendLetter(
    context,
    inspector,
    "Fine for a breach of working time",
    `${name}'s rota has ${breach}. You are fined ${formatIn(context.world, labour.fine)}, which will be taken from your account.`,
  );
}

function giveNoticeOrAskLeave(context: StaffContext, labour: Labour, employee: Employee): void {
  const { day, chance, emit } = context;
  const { name, grievance, wage, asks, leave, rota } = employee;
  const luck = chance.of("mood", name, day);
  const sender = { ...employee, role: `a ${labour.role}` };
  const wrongs = grievance + (rota.every((span) => span === null) ? 1 : 0);
  const discontent = Math.max(0, wrongs - (wage / asks - 1) / RAISE_PER_GRIEVANCE);
  if (luck.of("quits").happens(QUITTING.usual + QUITTING.perGrievance * discontent)) {
    const lastDay = day + labour.noticeDays;
    emit(events.noticeGiven({ name, lastDay, by: "employee" }));
    const why = discontent >= 1 ? "I am not happy with how I have been treated." : "I have found other work.";
    sendLetter(context, sender, `Notice: ${name}`, `${why} My last day will be day ${lastDay}.`);
  } else if (day > (leave?.toDay ?? 0) && luck.of("leave").happens(LEAVE_REQUEST)) {
    const fromDay = day + luck.of("from").integer(5, 14);
    const toDay = fromDay + luck.of("days").integer(0, 4);
    emit(events.leaveAsked({ name, fromDay, toDay }));
    const why = vary(
      context,
      ["leave", name, day],
      ["", "My sister is getting married. ", "I have exams coming. ", "I am moving flat. "],
    );
    sendLetter(
      context,
      sender,
      `Leave: ${name}`,
      `${why}May I have unpaid leave from day ${fromDay} to day ${toDay}?`,
    );
  }
}
