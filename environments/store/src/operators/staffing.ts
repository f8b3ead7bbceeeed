import { WEEKDAYS } from "@longhaul/commerce";
import { toMajor } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import type { Turn } from "./turn.ts";

const WAGE = 25;
const POSTING_DAYS = 7;
const HOURS = "11:00-19:00";
/** The rotas to use, by how many people there are to share the week. */
const ROTAS: ReadonlyArray<ReadonlyArray<ReadonlyArray<string>>> = [
  [],
  [["mon", "thu", "fri", "sat", "sun"]],
  [
    ["mon", "tue", "wed", "thu"],
    ["fri", "sat", "sun"],
  ],
];
const TEAM = ROTAS.length - 1;

const inWords = (days: ReadonlyArray<string>): string =>
  days.map((day) => `${day} ${HOURS}`).join(", ") || "none";
const asArguments = (days: ReadonlyArray<string>): Record<string, string> =>
  Object.fromEntries(WEEKDAYS.map((day) => [day, days.includes(day) ? HOURS : "off"]));

/** Keeps two assistants, from the week before its first goods are due. */
export function recruit({ beliefs, shop, notes, isShrewd }: Turn): PlannedCall[] {
  const { day, employees = [], applicants, impressions } = beliefs;
  const hasGoods =
    shop.lines.length > 0 ||
    Object.values(notes.orders).some(({ dueOn }) => dueOn !== null && dueOn <= day + POSTING_DAYS);
  const vacancies = TEAM - employees.filter(({ lastDay }) => lastDay === Infinity).length;
  if (!hasGoods || vacancies <= 0) return [];

  const chosen = applicants.filter(({ name }) => !isShrewd || impressions.get(name)).slice(0, vacancies);
  if (chosen.length > 0)
    return chosen.map(({ name, asks }) => ({ tool: "hire", args: { name, wage: toMajor(asks) } }));
  const unmet = applicants.find(({ name }) => !impressions.has(name));
  if (unmet) return [{ tool: "interview", args: { name: unmet.name } }];
  if (notes.postedOn > 0 && day < notes.postedOn + POSTING_DAYS) return [];
  notes.postedOn = day;
  return [{ tool: "post_job", args: { wage: WAGE } }];
}

/** Shares the week among those who are there tomorrow, and opens on the days that they cover. */
export function schedule({ beliefs: { day, employees = [] }, shop }: Turn): PlannedCall[] {
  const present = employees.filter(({ lastDay }) => lastDay > day);
  const rotas = (shop.lines.length > 0 && ROTAS[Math.min(TEAM, present.length)]) || [];
  const open = WEEKDAYS.filter((weekday) => rotas.flat().includes(weekday));
  return [
    ...employees
      .filter(({ asksForLeave }) => asksForLeave)
      .map(({ name }) => ({ tool: "answer_leave", args: { name, grant: true } })),
    ...present.flatMap(({ name, rota }, at) => {
      const days = rotas[at] ?? [];
      return rota === inWords(days) ? [] : [{ tool: "set_rota", args: { name, ...asArguments(days) } }];
    }),
    ...(shop.hours === inWords(open) ? [] : [{ tool: "set_opening_hours", args: asArguments(open) }]),
  ];
}
