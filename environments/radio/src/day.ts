import { answerCorrespondents, BANK, balanceOf, chargeBill, settleBills } from "@longhaul/commerce";
import {
  dateOf,
  dayOf,
  type Frozen,
  formatDate,
  formatMoney,
  HOUR,
  type Minor,
  plural,
  sum,
  type Time,
  toMinor,
} from "@longhaul/core";
import { collectTips, countListeners, habitsFormed } from "./audience.ts";
import { airHour, TRACKS_PER_HOUR } from "./broadcast.ts";
import { hearComplaints } from "./complaints.ts";
import { correspondentAt } from "./correspondents.ts";
import { hearFromListeners } from "./listeners.ts";
import { averageListeners, listenerHoursOn } from "./ratings.ts";
import { settleDeals } from "./sponsors/statements.ts";
import { answerSponsorMail } from "./sponsors/talks.ts";
import { totalOf } from "./upgrades.ts";
import type { Context, World } from "./world.ts";

/** Cents for each listener-hour at 128 kbit/s. An estimate. */
export const BANDWIDTH = 0.3;
export const INCOME = ["tips", "sponsorship"];
const COSTS = ["hosting", "royalties"];

/** What came into the bank or left it on a recent day, for these reasons. */
export function bankedOn({ books }: Frozen<World>, day: number, reasons: ReadonlyArray<string>): Minor {
  return sum(books.statement, ({ time, reason, amount }) =>
    dayOf(time) === day && reasons.includes(reason) ? Math.abs(amount) : 0,
  );
}

export function elapse(context: Context, since: Time): void {
  if (context.now % HOUR !== 0 || since === context.now) return;
  countListeners(context);
  airHour(context);
  answerCorrespondents(context, since, (address) => correspondentAt(context, address));
}

export function morning(context: Context): void {
  if (context.day > 1) hearFromListeners(context);
  sayMorning(context);
}

export function sayMorning(context: Context): void {
  const { world, settings, day } = context;
  if (day === 1) return;
  const [cash, unread, waiting] = [
    balanceOf(world, BANK),
    world.mailbox.unread.length,
    world.inbox.waiting.length,
  ];
  const banked = (...reasons: string[]): string => formatMoney(bankedOn(world, day - 1, reasons));
  const lines = [
    `It is day ${day}${settings.days === null ? "" : ` of ${settings.days}`}, ${formatDate(dateOf(settings.startDate, day))}.`,
    day === settings.days && "This is the last day.",
    `Yesterday you averaged ${plural(averageListeners(context, [day - 1]), "listener")}. Tips brought ${banked("tips")} and sponsors ${banked("sponsorship")}. Hosting and royalties took ${banked(...COSTS)}.`,
    `Bank balance: ${formatMoney(cash)}`,
    unread > 0 && `You have ${plural(unread, "unread email")}.`,
    waiting > 0 && `You have ${plural(waiting, "listener message")}.`,
  ];
  context.notify(lines.filter((line) => line !== false).join("\n"), { cash, "mail.unread": unread });
}

export function endDay(context: Context): void {
  const { world, settings, day } = context;
  countListeners(context);
  const listenerHours = listenerHoursOn(world, day);
  collectTips(context, listenerHours);
  context.emit(habitsFormed({}));
  hearComplaints(context);
  settleDeals(context);
  answerSponsorMail(context);
  chargeForListening(
    context,
    listenerHours,
    toMinor(settings.hostingFee) + totalOf(world.upgrades, "dailyFee"),
  );
  settleBills(context);
}

export function chargeForListening(context: Context, listenerHours: number, fees: Minor): void {
  chargeBill(context, {
    reason: "hosting",
    to: "host",
    amount: fees + Math.round(BANDWIDTH * listenerHours),
  });
  const royalties = toMinor(context.settings.royalty * TRACKS_PER_HOUR * listenerHours);
  chargeBill(context, { reason: "royalties", to: "collecting-society", amount: royalties });
}
