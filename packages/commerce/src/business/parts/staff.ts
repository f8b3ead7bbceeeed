import { decimal, plural } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { Amount, Count, type FieldsOf, faultInFields, Names, refusePart } from "../../declarations.ts";
import type { CommonSettings } from "../../settings.ts";
import { staffMemberAt } from "../../staff/answers.ts";
import { endStaffDay, startStaffDay, wagesAccrued } from "../../staff/day.ts";
import type { Labour } from "../../staff/people.ts";
import { formatWorkingTime } from "../../staff/rota.ts";
import { type HasStaff, openStaff, staffFacts } from "../../staff/staff.ts";
import { staffStatus, staffTools } from "../../staff/tools.ts";
import type { BusinessPart } from "../part.ts";

const labourFields = {
  role: Schema.NonEmptyString,
  minimumWage: Amount,
  usualWage: Amount,
  onCosts: decimal(0, 2),
  sickPay: decimal(0, 1),
  daysBetweenPaydays: Count,
  noticeDays: Schema.Natural,
  workingTime: Schema.Struct({
    week: decimal(0, 168),
    dailyRest: decimal(0, 24),
    weeklyRest: decimal(0, 168),
  }),
  fine: Amount,
  firstNames: Names,
  lastNames: Names,
} satisfies FieldsOf<Labour>;

/** Hiring, rotas, wages and leave. Another part asks `onDuty` who is at work, and decides what they get done. */
export function staff(labour: Labour): BusinessPart<HasStaff, CommonSettings> {
  refusePart("staff", faultInFields(labourFields, labour ?? {}));
  return {
    name: "staff",
    needs: ["bills", "mail"],
    create: () => ({ staff: openStaff() }),
    briefing: () => [
      `You can hire staff with post_job. Wages are paid every ${plural(labour.daysBetweenPaydays, "day")}, and cost you ${Math.round(100 * labour.onCosts)}% on top.`,
      `The law on working time: ${formatWorkingTime(labour.workingTime)}.`,
    ],
    tools: staffTools(labour),
    startDay: (context) => startStaffDay(context, labour),
    endDay: (context) => endStaffDay(context, labour, context.day === context.settings.days),
    correspondentAt: (context, address) => staffMemberAt(context, labour, address),
    facts: ({ world }) => staffFacts(world),
    status: staffStatus,
    probes: [
      {
        topic: "wages",
        asks: 'the hourly wage of each employee, as {"FULL NAME": wage}',
        fact: "wage.*",
        unit: "money",
      },
    ],
    worth: ({ world }) => -wagesAccrued(world, labour),
  };
}
