import { dayOf, defineEvent, type Facts, type Frozen, type Minor, type Time, timeOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { HasMailbox } from "../mail/mailbox.ts";
import type { HasBills } from "../money/bills.ts";
import type { Person } from "./people.ts";
import { EMPTY_WEEK, formatWeek, Span, Week } from "./rota.ts";

export interface Employee extends Person {
  wage: Minor;
  rota: Week;
  /** The shifts that they have worked since Monday, under whatever rotas. */
  thisWeek: Week;
  /** Set by a notice, from either side. */
  lastDay: number | null;
  /** Grows with each wrong, fades with time, and makes them likelier to quit. */
  grievance: number;
  /** Their latest request for days off. */
  leave: { readonly fromDay: number; readonly toDay: number; isGranted: boolean | null } | null;
  isWarned: boolean;
  shifts: number;
  lateShifts: number;
  /** Since the last payday. */
  earned: Minor;
}

/** The part of today for which somebody is really at work. */
export interface Shift extends Span {
  readonly name: string;
  readonly skill: number;
}

export interface Staff {
  /** The wage on offer, and until which day. */
  posting: { readonly wage: Minor; readonly lastDay: number } | null;
  applicants: Array<Person & { readonly lastDay: number }>;
  employees: Employee[];
  /** Nobody comes back. */
  readonly former: string[];
  today: Shift[];
}

export interface HasStaff extends HasBills, HasMailbox {
  readonly staff: Staff;
}

export function openStaff(): Staff {
  return { posting: null, applicants: [], employees: [], former: [], today: [] };
}

/** Who is at work at a moment of today. */
export function onDuty({ staff }: Frozen<HasStaff>, time: Time): Frozen<Shift>[] {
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

const { String: Text, Natural, Finite } = Schema;
const name = Text;

const employeeIn = ({ staff }: HasStaff, who: string): Employee =>
  staff.employees.find((each) => each.name === who) as Employee;

export const jobPosted = defineEvent(
  "job-posted",
  { wage: Natural, lastDay: Natural },
  ({ staff }: HasStaff, posting) => {
    staff.posting = posting;
  },
);

export const applied = defineEvent(
  "applied",
  { name, address: Text, skill: Finite, lateness: Finite, asks: Natural, lastDay: Natural },
  ({ staff }: HasStaff, applicant, now) => {
    staff.applicants = [...staff.applicants.filter(({ lastDay }) => lastDay >= dayOf(now)), applicant];
  },
);

export const hired = defineEvent(
  "hired",
  { name, wage: Natural },
  ({ staff }: HasStaff, { name: who, wage }) => {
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
  },
);

export const wageSet = defineEvent(
  "wage-set",
  { name, wage: Natural },
  (world: HasStaff, { name: who, wage }) => {
    employeeIn(world, who).wage = wage;
  },
);

/** `breach` is the working-time rule that it breaks. */
export const rotaSet = defineEvent(
  "rota-set",
  { name, rota: Week, breach: Schema.optionalKey(Text) },
  (world: HasStaff, { name: who, rota }) => {
    employeeIn(world, who).rota = rota;
  },
);

export const warned = defineEvent("warned", { name }, (world: HasStaff, { name: who }) => {
  employeeIn(world, who).isWarned = true;
});

export const aggrieved = defineEvent(
  "aggrieved",
  { name, by: Finite, cause: Text },
  (world: HasStaff, { name: who, by }) => {
    const employee = employeeIn(world, who);
    employee.grievance = Math.max(0, employee.grievance + by);
  },
);

export const leaveAsked = defineEvent(
  "leave-asked",
  { name, fromDay: Natural, toDay: Natural },
  (world: HasStaff, { name: who, ...days }) => {
    employeeIn(world, who).leave = { ...days, isGranted: null };
  },
);

export const leaveAnswered = defineEvent(
  "leave-answered",
  { name, isGranted: Schema.Boolean },
  (world: HasStaff, { name: who, isGranted }) => {
    Object.assign(employeeIn(world, who).leave ?? {}, { isGranted });
  },
);

export const noticeGiven = defineEvent(
  "notice-given",
  { name, lastDay: Natural, by: Schema.Literals(["employer", "employee"]) },
  (world: HasStaff, { name: who, lastDay }) => {
    employeeIn(world, who).lastDay = lastDay;
  },
);

export const left = defineEvent("left", { name }, ({ staff }: HasStaff, { name: who }) => {
  staff.employees = staff.employees.filter((each) => each.name !== who);
  staff.former.push(who);
});

export const weekBegun = defineEvent("week-begun", {}, ({ staff }: HasStaff) => {
  for (const employee of staff.employees) employee.thisWeek = EMPTY_WEEK;
});

/** `span` is null for someone who is ill. */
export const shiftBegun = defineEvent(
  "shift-begun",
  { name, weekday: Natural, span: Schema.NullOr(Span), skill: Finite, isLate: Schema.Boolean, pay: Natural },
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

export const shiftsEnded = defineEvent("shifts-ended", {}, ({ staff }: HasStaff) => {
  staff.today = [];
});

export const wagesDue = defineEvent(
  "wages-due",
  { name, amount: Natural },
  (world: HasStaff, { name: who, amount }) => {
    employeeIn(world, who).earned -= amount;
  },
);
