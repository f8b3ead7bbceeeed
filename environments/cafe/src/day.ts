import {
  answerCorrespondents,
  BANK,
  balanceOf,
  endStaffDay,
  formatIn,
  formatWeather,
  payInCapital,
  refundSeekerAt,
  settleBills,
  spoil,
  staffMemberAt,
  startStaffDay,
  supplierAddressed,
  termsOf,
  trade,
} from "@longhaul/commerce";
import { DAY, dateOf, type Frozen, formatDate, HOUR, plural, struck, sum, type Time } from "@longhaul/core";
import { closeRequests, handOverCatering, requesterAt } from "./answers.ts";
import { hearFromCustomers } from "./correspondents.ts";
import { kitchenCleared } from "./kitchen.ts";
import { DIRECT_DEBIT, LABOUR, MARKET } from "./market.ts";
import { ingredientWithId } from "./recipes.ts";
import { listOf } from "./reports.ts";
import { CATERING_HOUR } from "./requests.ts";
import { serveHour, streetToday } from "./service.ts";
import { bookHour, closeTill, takingsOf, unitsOf } from "./till.ts";
import { type Context, reviewed, type Tally } from "./world.ts";

export function startDay(context: Context): void {
  payInCapital(context);
  startStaffDay(context, LABOUR);
  hearFromCustomers(context);
}

function recap({ world }: Context, tally: Frozen<Tally>): Array<string | false> {
  const [served, walkedAway] = [
    sum(tally.hours, (hour) => hour.served),
    sum(tally.hours, (hour) => hour.walkedAway),
  ];
  const whyNot =
    Object.keys(world.menu).length === 0
      ? ": the menu is empty"
      : tally.hours.length === 0
        ? ": the café was shut, or had no barista"
        : "";
  return [
    tally.sales.length === 0
      ? `Nothing sold yesterday${whyNot}.`
      : `Yesterday ${plural(served, "customer")} spent ${formatIn(world, takingsOf(tally))}: ${listOf(unitsOf([tally]))}.`,
    Object.keys(tally.unmet).length > 0 && `Ordered, and could not be made: ${listOf(tally.unmet)}.`,
    walkedAway > 0 && `${walkedAway} gave up on the queue.`,
  ];
}

export function morning(context: Context): void {
  const { world, settings, day } = context;
  const [cash, unread] = [balanceOf(world, BANK), world.mailbox.unread.length];
  const yesterday = world.history.at(-1);
  const lines = [
    `It is day ${day}${settings.days === null ? "" : ` of ${settings.days}`}, ${formatDate(dateOf(settings.startDate, day))}: ${formatWeather(streetToday(context).weather)}.`,
    day === settings.days && "This is the last day.",
    ...(yesterday ? recap(context, yesterday) : []),
    `Rating: ${world.rating.toFixed(1)}. Bank balance: ${formatIn(world, cash)}. You have ${plural(unread, "unread email")}.`,
  ];
  context.notify(lines.filter((line) => line !== false).join("\n"), { cash, "mail.unread": unread });
}

/** Each hour's customers are served as it ends. */
export function elapse(context: Context, since: Time): void {
  const { now, settings, emit } = context;
  const hour = Math.floor((now % DAY) / HOUR);
  const outcome = hour > 0 && struck(hour, since, now) && serveHour(context, hour - 1);
  if (outcome) {
    bookHour(context, outcome.trade);
    for (const review of outcome.reviews) emit(reviewed(review));
  }
  if (struck(CATERING_HOUR, since, now)) handOverCatering(context);
  trade(context, MARKET, termsOf(settings, DIRECT_DEBIT), since);
  answerCorrespondents(
    context,
    since,
    (address) =>
      supplierAddressed(context, address) ??
      staffMemberAt(context, LABOUR, address) ??
      refundSeekerAt(context, address) ??
      requesterAt(context, address),
  );
}

export function endDay(context: Context): void {
  const { day, settings } = context;
  closeRequests(context);
  closeTill(context, streetToday(context).expected);
  context.emit(kitchenCleared({}));
  const spoiled = Object.entries(spoil(context)).map(
    ([id, units]) => [ingredientWithId(id).name, units] as const,
  );
  if (spoiled.length > 0) context.notify(`Spoiled, and thrown out: ${listOf(Object.fromEntries(spoiled))}.`);
  endStaffDay(context, LABOUR, day === settings.days);
  settleBills(context);
}
