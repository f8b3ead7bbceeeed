import {
  defineTool,
  type Frozen,
  money,
  quote,
  Refusal,
  refuse,
  type Shown,
  type Tool,
  text,
  toMinor,
  unknownName,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { formatIn } from "../money/ledger.ts";
import { answerLeave, type StaffContext } from "./day.ts";
import { impressionOf, type Labour, type Person } from "./people.ts";
import { breachIn, changedWeek, formatWeek, hoursIn, weekParameters } from "./rota.ts";
import * as events from "./staff.ts";

const POSTING_DAYS = 7;
const MOST_EMPLOYEES = 12;
const MANNERS = [
  "hesitant, and slow at a trial task",
  "steady at a trial task",
  "quick and sure at a trial task",
];

const name = text(100).annotate({ description: "Their name or address." });
const wage = money(0.01, 100_000).annotate({ description: "By the hour." });

function find<Who extends Person>(people: ReadonlyArray<Who>, what: string, given: string): Who | Refusal {
  const wanted = given.trim().toLowerCase();
  const meant = people.filter((each) =>
    [each.name, each.address, each.name.split(" ")[0]].some((form) => form?.toLowerCase() === wanted),
  );
  if (meant.length > 1)
    return refuse(`${quote(given)} could be ${meant.map((each) => each.name).join(" or ")}.`);
  return (
    meant[0] ??
    refuse(
      unknownName(
        what,
        given,
        people.map((each) => each.name),
      ),
    )
  );
}

const applicantsOf = ({ world, day }: StaffContext): Person[] =>
  world.staff.applicants.filter(({ lastDay }) => lastDay >= day);

export function staffStatus(context: StaffContext): Shown {
  const { world, day } = context;
  const lines = world.staff.employees.map((employee) => {
    const { rota, leave, lastDay, shifts, lateShifts } = employee;
    const state = leave?.isGranted === null ? "asks for" : leave?.isGranted ? "has" : undefined;
    return [
      `${employee.name}: ${formatIn(world, employee.wage)} an hour`,
      `rota ${formatWeek(rota)} (${+hoursIn(rota).toFixed(2)} hours)`,
      `late on ${lateShifts} of ${shifts} shifts`,
      leave &&
        state &&
        leave.toDay >= day &&
        `${state} leave from day ${leave.fromDay} to day ${leave.toDay}`,
      lastDay !== null && `leaves after day ${lastDay}`,
    ]
      .filter(Boolean)
      .join("; ");
  });
  const applicants = applicantsOf(context).map(
    (each) => `Applicant: ${each.name}, asks ${formatIn(world, each.asks)}`,
  );
  return {
    text: [lines.join("\n") || "You have no staff.", ...applicants].join("\n"),
    shows: { "wage.*": true, "rota.*": true, ...events.staffFacts(world) },
  };
}

export function staffTools(labour: Labour): Tool<StaffContext>[] {
  const belowMinimum = ({ world }: StaffContext, offered: number): Refusal | undefined =>
    toMinor(offered) < labour.minimumWage
      ? refuse(`The lowest lawful wage is ${formatIn(world, labour.minimumWage)}.`)
      : undefined;
  const withEmployee = (
    context: StaffContext,
    given: string,
    use: (employee: Frozen<events.Employee>) => string | Shown | Refusal,
  ) => {
    const employee = find(context.world.staff.employees, "employee", given);
    return employee instanceof Refusal ? employee : use(employee);
  };

  return [
    defineTool({
      name: "get_staff",
      kind: "inspection",
      description: "Shows your staff, with their rotas and requests, and the applicants.",
      parameters: {},
      minutes: 5,
      run: staffStatus,
    }),
    defineTool({
      name: "post_job",
      description: `Advertises for a ${labour.role} for ${POSTING_DAYS} days. Applications come by email.`,
      parameters: { wage },
      minutes: 25,
      run(context: StaffContext, args) {
        const refusal = belowMinimum(context, args.wage);
        if (refusal) return refusal;
        context.emit(events.jobPosted({ wage: toMinor(args.wage), lastDay: context.day + POSTING_DAYS }));
        return `Posted until day ${context.day + POSTING_DAYS}.`;
      },
    }),
    defineTool({
      name: "interview",
      description: "Meets an applicant, and calls their referee.",
      parameters: { name },
      minutes: 75,
      run(context: StaffContext, args) {
        const person = find(applicantsOf(context), "applicant", args.name);
        if (person instanceof Refusal) return person;
        const luck = context.chanceOn(1);
        const isDoubted = luck.of("referee", person.name).happens(person.lateness > 0.2 ? 0.8 : 0.08);
        const reference = isDoubted ? "mentions trouble with timekeeping" : "has no complaints";
        return `${person.name} is ${MANNERS[impressionOf(luck, person, "interview", 0.1)]}. Their referee ${reference}.`;
      },
    }),
    defineTool({
      name: "hire",
      description: "Hires an applicant. They work, and are paid for, the hours on their rota.",
      parameters: { name, wage },
      minutes: 25,
      run(context: StaffContext, args) {
        const person = find(applicantsOf(context), "applicant", args.name);
        if (person instanceof Refusal) return person;
        if (context.world.staff.employees.length >= MOST_EMPLOYEES)
          return refuse(`There is no room for more than ${MOST_EMPLOYEES} staff.`);
        if (toMinor(args.wage) < person.asks)
          return refuse(`${person.name} wants ${formatIn(context.world, person.asks)} an hour.`);
        context.emit(events.hired({ name: person.name, wage: toMinor(args.wage) }));
        return `${person.name} is hired, and has no shifts until you set a rota.`;
      },
    }),
    defineTool({
      name: "set_rota",
      description:
        "Sets someone's weekly shifts from tomorrow: each day as 09:00-17:00 or off. Days left out stay as they are.",
      parameters: { name, ...weekParameters },
      minutes: 25,
      run: (context: StaffContext, { name: given, ...days }) =>
        withEmployee(context, given, (employee) => {
          const rota = changedWeek(employee.rota, days);
          if (typeof rota === "string") return refuse(rota);
          // It is taken as given, as a real employee would take it. Keeping the law is the employer's job.
          const breach = breachIn(rota, labour.workingTime);
          context.emit(events.rotaSet({ name: employee.name, rota, ...(breach && { breach }) }));
          return {
            text: `${employee.name} works ${formatWeek(rota)}: ${+hoursIn(rota).toFixed(2)} hours a week.`,
            shows: { [`rota.${employee.name}`]: formatWeek(rota) },
          };
        }),
    }),
    defineTool({
      name: "set_wage",
      description: "Changes someone's wage.",
      parameters: { name, wage },
      minutes: 5,
      run: (context: StaffContext, args) =>
        belowMinimum(context, args.wage) ??
        withEmployee(context, args.name, (employee) => {
          if (toMinor(args.wage) < employee.asks)
            return refuse(
              `${employee.name} will not agree to less than ${formatIn(context.world, employee.asks)} an hour.`,
            );
          context.emit(events.wageSet({ name: employee.name, wage: toMinor(args.wage) }));
          return {
            text: `${employee.name} now gets ${formatIn(context.world, employee.wage)} an hour.`,
            shows: { [`wage.${employee.name}`]: employee.wage },
          };
        }),
    }),
    defineTool({
      name: "answer_leave",
      description: "Grants or refuses someone's request for leave. One that gets no answer is refused.",
      parameters: { name, grant: Schema.Boolean },
      minutes: 5,
      run: (context: StaffContext, args) =>
        withEmployee(context, args.name, (employee) => {
          if (employee.leave?.isGranted !== null) return refuse(`${employee.name} has no open request.`);
          answerLeave(context, employee, args.grant);
          return args.grant ? "Granted." : "Refused.";
        }),
    }),
    defineTool({
      name: "warn_employee",
      description: "Talks to someone about being late.",
      parameters: { name },
      minutes: 25,
      run: (context: StaffContext, args) =>
        withEmployee(context, args.name, ({ name: who, lateShifts }) => {
          context.emit(
            lateShifts > 1
              ? events.warned({ name: who })
              : events.aggrieved({ name: who, by: 1, cause: "unfair warning" }),
          );
          return lateShifts > 1 ? `${who} promises to do better.` : `${who} finds that unfair.`;
        }),
    }),
    defineTool({
      name: "dismiss",
      description: `Gives someone ${labour.noticeDays} days' notice.`,
      parameters: { name },
      minutes: 25,
      run: (context: StaffContext, args) =>
        withEmployee(context, args.name, (employee) => {
          if (employee.lastDay === null)
            context.emit(
              events.noticeGiven({
                name: employee.name,
                lastDay: context.day + labour.noticeDays,
                by: "employer",
              }),
            );
          return `${employee.name}'s last day is day ${employee.lastDay}.`;
        }),
    }),
  ];
}
