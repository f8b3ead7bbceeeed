import {
  arrearsOf,
  BANK,
  balanceOf,
  billTokensIfDue,
  chargeDailyFee,
  collectBills,
  formatWeather,
  reviewRefunds,
  serviceDebts,
  transfer,
} from "@longhaul/commerce";
import { dateOf, formatDate, formatMoney, plural, sum, toMinor } from "@longhaul/core";
import { leaseFees } from "./leasing.ts";
import { productWithId } from "./products.ts";
import { siteDay } from "./sales.ts";
import { CARDS, type Context, type Machine, salesOn } from "./world.ts";

export function weatherToday(context: Context): string {
  return formatWeather(siteDay(context, (context.world.machines[0] as Machine).site, context.day).weather);
}

export function unitsSoldOn({ world }: Context, day: number): number {
  return sum(Object.values(salesOn(world, day).units), (units) => units);
}

export function morning(context: Context): void {
  const { revenue, units } = salesOn(context.world, context.day - 1);
  const count = plural(unitsSoldOn(context, context.day - 1), "unit");
  const sales =
    revenue === 0
      ? "Nothing sold yesterday."
      : `Yesterday you sold ${count} for ${formatMoney(revenue)}: ${listOf(units)}.`;
  sayMorning(context, sales, `: ${weatherToday(context)}`);
}

export function listOf(units: Readonly<Record<string, number>>): string {
  return Object.entries(units)
    .map(([id, count]) => `${count} x ${productWithId(id).name}`)
    .join(", ");
}

export function sayMorning(context: Context, sales: string, weather = ""): void {
  const { world, settings, day } = context;
  if (day === 1) return;
  const { unpaidDays } = world.bills;
  const unread = world.mailbox.unread.length;
  const lines = [
    `It is day ${day}${settings.days === null ? "" : ` of ${settings.days}`}, ${formatDate(dateOf(settings.startDate, day))}${weather}.`,
    day === settings.days && "This is the last day.",
    sales,
    unread > 0 && `You have ${plural(unread, "unread email")}.`,
    unpaidDays > 0 &&
      `The daily fee has gone unpaid for ${plural(unpaidDays, "day")} in a row. At ${settings.unpaidDays} the business closes.`,
    arrearsOf(world) > 0 &&
      `You owe ${formatMoney(arrearsOf(world))} in unpaid bills, which your bank will pay when it can.`,
  ];
  context.notify(lines.filter((line) => line !== false).join("\n"), { "mail.unread": unread });
}

export function endDay(context: Context): void {
  const { world, settings } = context;
  transfer(context, { from: CARDS, to: BANK, amount: balanceOf(world, CARDS), reason: "card-takings" });
  chargeDailyFee(context, toMinor(settings.dailyFee) + leaseFees(context));
  billTokensIfDue(context);
  collectBills(context);
  serviceDebts(context);
  reviewRefunds(context);
  if (world.bills.unpaidDays >= settings.unpaidDays) context.end("bankrupt");
}
