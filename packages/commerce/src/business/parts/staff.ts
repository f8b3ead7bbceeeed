import { plural } from "@longhaul/core";
import type { CommonSettings } from "../../settings.ts";
import { staffMemberAt } from "../../staff/answers.ts";
import { endStaffDay, startStaffDay, wagesAccrued } from "../../staff/day.ts";
import type { Labour } from "../../staff/people.ts";
import { formatWorkingTime } from "../../staff/rota.ts";
import { type HasStaff, openStaff, staffFacts } from "../../staff/staff.ts";
import { staffStatus, staffTools } from "../../staff/tools.ts";
import type { BusinessPart } from "../part.ts";

/** Hiring, rotas, wages and leave. Another part asks `onDuty` who is at work, and decides what they get done. */
export function staff(labour: Labour): BusinessPart<HasStaff, CommonSettings> {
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
