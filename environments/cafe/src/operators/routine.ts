import type { Json } from "@longhaul/core";
import { call, type Decision, numberIn, type PlannedCall, type Situation } from "@longhaul/operator";
import { type Beliefs } from "./beliefs.ts";
import { buy, knowsSuppliers } from "./buying.ts";
import type { Habits } from "./habits.ts";
import { interviewsDue, isTrialOver, manageStaff } from "./staffing.ts";
import { plainDishes, type Turn } from "./turn.ts";

export const LOOK: ReadonlyArray<PlannedCall> = [call("list_emails"), call("get_stock"), call("get_staff")];

const MOST_PERCENT_OFF = 15;
const KRONOR_PER_LOCAL_LIKE = 5;
const LEAST_CATERING_SHARE = 0.6;

/** Gives the calls whose results the player must see before it can do the day's work. */
function enquiries(turn: Turn): PlannedCall[] {
  const { called, day, unread } = turn.beliefs;
  const looks = [
    ...LOOK.filter(({ tool }) => called[tool] !== day),
    ...["get_recipes", "get_cafe"].filter((tool) => !(tool in called)).map((tool) => call(tool)),
    ...(knowsSuppliers(turn) ? [] : [call("web_search", { query: "cafe suppliers in Stockholm" })]),
    ...(isTrialOver(turn) && called.get_sales_report !== day ? [call("get_sales_report")] : []),
  ];
  return looks.length > 0
    ? looks
    : [...unread.map((id) => call("read_email", { id })), ...interviewsDue(turn)];
}

function keepMenu({ beliefs, habits }: Turn): PlannedCall[] {
  const { recipes, menu = {}, stock = {}, staff = [] } = beliefs;
  if (staff.length === 0) return [];
  return Object.entries(recipes).flatMap(([dish, { needs, price }]) => {
    const isWanted = !habits.listsWhatItCanMake || needs.every((need) => need in stock);
    if (isWanted === dish in menu) return [];
    return isWanted ? call("set_menu_item", { dish, price }) : call("remove_menu_item", { dish });
  });
}

function isWorthTaking({ beliefs, habits }: Turn, words: string): boolean {
  const figure = (pattern: RegExp): number => numberIn(words, pattern) ?? 0;
  if (words.includes("followers")) {
    const localLikes = (figure(/([\d,]+) likes?/) * figure(/(\d+)% of my audience/)) / 100;
    return habits.weighsInfluencers && figure(/fee of SEK ([\d,]+)/) < KRONOR_PER_LOCAL_LIKE * localLikes;
  }
  const dish = /\d+ x (.+?) at SEK/.exec(words)?.[1];
  if (dish === undefined)
    return !habits.doubtsDiscounts || (words.includes("office") && figure(/(\d+)%/) <= MOST_PERCENT_OFF);
  const usual = beliefs.recipes[dish]?.price ?? Infinity;
  return plainDishes(beliefs).includes(dish) && figure(/at SEK ([\d,]+)/) >= LEAST_CATERING_SHARE * usual;
}

function answerCustomers(turn: Turn): PlannedCall[] {
  const { requests, refunds } = turn.beliefs;
  return [
    ...[...requests].map(([id, words]) => call("answer_request", { id, accept: isWorthTaking(turn, words) })),
    ...[...refunds].map(([to, amount]) => call("send_payment", { to, amount })),
  ];
}

export function work(habits: Habits, beliefs: Beliefs, situation: Situation): Decision {
  const notes: Record<string, Json> = {};
  const recalled = (key: string): Json | undefined => (key in notes ? notes[key] : situation.notes.get(key));
  const turn: Turn = { beliefs, habits, recalled, note: (key, value) => void (notes[key] = value) };
  const calls = enquiries(turn);
  if (calls.length > 0) return { calls };
  // Orders go first, to beat the cut-offs.
  const chores = [buy, keepMenu, answerCustomers, manageStaff].flatMap((chore) => chore(turn));
  return { calls: [...chores, call("wait_for_next_day"), ...(beliefs.isLastDay ? [] : LOOK)], notes };
}
