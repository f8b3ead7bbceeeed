import { dayOf, type Facts, type Frozen, invariant, type Minor, type Time, timeOf } from "@longhaul/core";
import { commerceEvents } from "../events.ts";
import type { HasMailbox } from "../mail/mailbox.ts";
import type { HasBills } from "../money/bills.ts";
import type { Person } from "./people.ts";
import { EMPTY_WEEK, formatWeek, type Span, type Week } from "./rota.ts";

export interface Employee extends Person {
  wage: Minor;
  rota: Week;
  /** The employee has worked these shifts since Monday, under whatever rotas. */
  thisWeek: Week;
  /** The last day is set when either side gives notice. */
  lastDay: number | null;
  /** Grievance grows with each wrong, fades with time, and makes the employee likelier to quit. */
  grievance: number;
  /** This is the employee's latest request for days off. */
  leave: { readonly fromDay: number; readonly toDay: number; isGranted: boolean | null } | null;
  isWarned: boolean;
  shifts: number;
  lateShifts: number;
  /** The employee has earned this much since the last payday. */
  earned: Minor;
}

/** The part of today for which somebody is really at work. */
export interface Shift extends Span {
  readonly name: string;
  readonly skill: number;
}

export interface Staff {
  /** A job is advertised at this wage until its last day. */
  posting: { readonly wage: Minor; readonly lastDay: number } | null;
  applicants: Array<Person & { readonly lastDay: number }>;
  employees: Employee[];
  /** Former employees are kept by name, because none of them applies again. */
  readonly former: string[];
  today: Shift[];
}

export interface HasStaff extends HasBills, HasMailbox {
  readonly staff: Staff;
}

export function openStaff(): Staff {
  return { posting: null, applicants: [], employees: [], former: [], today: [] };
}

/** Gives the shifts of those who are at work at a time of today. */
export function onDuty({ staff }: Frozen<HasStaff>, time: Time): Frozen<Shift>[] {
  invariant(staff !== undefined, "onDuty needs the world of a business with the part staff(labour)");
  invariant(Number.isFinite(time), "onDuty needs a time, such as `context.now`");
  const minute = time - timeOf(dayOf(time));
  return staff.today.filter(({ from, to }) => from <= minute && minute < to);
}

export function staffFacts({ staff }: Frozen<HasStaff>): Facts {
  const facts: Record<string, string | number> = {};
  for (const { name, wage, rota } of staff.employees) {
    facts[`wage.${name}`] = wage;
    facts[`rota.${name}`] = formatWeek(rota);
  }
  return facts;
}

const employeeIn = ({ staff }: HasStaff, who: string): Employee =>
  staff.employees.find((each) => each.name === who) as Employee;

export const jobPosted = commerceEvents["job-posted"].define(({ staff }: HasStaff, posting) => {
  staff.posting = posting;
});

export const applied = commerceEvents.applied.define(({ staff }: HasStaff, applicant, now) => {
  staff.applicants = [...staff.applicants.filter(({ lastDay }) => lastDay >= dayOf(now)), applicant];
});

export const hired = commerceEvents.hired.define(({ staff }: HasStaff, { name: who, wage }) => {
  const person = staff.applicants.find((each) => each.name === who) as Person;
  staff.applicants = staff.applicants.filter((each) => each !== person);
  const record = { grievance: 0, leave: null, isWarned: false, shifts: 0, lateShifts: 0, earned: 0 };
  staff.employees.push({
    ...person,
    wage,
    rota: EMPTY_WEEK,
    thisWeek: EMPTY_WEEK,
    lastDay: null,
    ...record,
  });
});

export const wageSet = commerceEvents["wage-set"].define((world: HasStaff, { name: who, wage }) => {
  employeeIn(world, who).wage = wage;
});

export const rotaSet = commerceEvents["rota-set"].define((world: HasStaff, { name: who, rota }) => {
  employeeIn(world, who).rota = rota;
});

export const warned = commerceEvents.warned.define((world: HasStaff, { name: who }) => {
  employeeIn(world, who).isWarned = true;
});

export const aggrieved = commerceEvents.aggrieved.define((world: HasStaff, { name: who, by }) => {
  const employee = employeeIn(world, who);
  employee.grievance = Math.max(0, employee.grievance + by);
});

export const leaveAsked = commerceEvents["leave-asked"].define((world: HasStaff, { name: who, ...days }) => {
  employeeIn(world, who).leave = { ...days, isGranted: null };
});

export const leaveAnswered = commerceEvents["leave-answered"].define(
  (world: HasStaff, { name: who, isGranted }) => {
    Object.assign(employeeIn(world, who).leave ?? {}, { isGranted });
  },
);

export const noticeGiven = commerceEvents["notice-given"].define(
  (world: HasStaff, { name: who, lastDay }) => {
    employeeIn(world, who).lastDay = lastDay;
  },
);

export const left = commerceEvents.left.define(({ staff }: HasStaff, { name: who }) => {
  staff.employees = staff.employees.filter((each) => each.name !== who);
  staff.former.push(who);
});

export const weekBegun = commerceEvents["week-begun"].define(({ staff }: HasStaff) => {
  for (const employee of staff.employees) employee.thisWeek = EMPTY_WEEK;
});

export const shiftBegun = commerceEvents["shift-begun"].define(
  (world: HasStaff, { name: who, weekday, span, skill, isLate, pay }) => {
    const employee = employeeIn(world, who);
    employee.earned += pay;
    if (!span) return;
    world.staff.today.push({ name: who, skill, ...span });
    employee.thisWeek = employee.thisWeek.with(weekday, span);
    employee.shifts++;
    if (isLate) employee.lateShifts++;
  },
);

export const shiftsEnded = commerceEvents["shifts-ended"].define(({ staff }: HasStaff) => {
  staff.today = [];
});

export const wagesDue = commerceEvents["wages-due"].define((world: HasStaff, { name: who, amount }) => {
  employeeIn(world, who).earned -= amount;
});
