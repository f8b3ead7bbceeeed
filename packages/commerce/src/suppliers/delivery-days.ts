/** What a supplier does when a buyer asks for delivery on a given day. */
import { dateOf, dayOf, type Frozen } from "@longhaul/core";
import type { NamedDay, Reading } from "../reader/index.ts";
import { ordersNamedInFull } from "./order-numbers.ts";
import { asQuoted, openOffer, quote, withdrawOffer } from "./ordering.ts";
import { type Dealing, type Order, openOrdersOf, orderRescheduled } from "./purchasing.ts";
import type { SentMail } from "./reading.ts";
import { type Statement, saysAny } from "./statement.ts";

/** A weekday or a date means the next such day. One that is further off than this has more likely just passed. */
const MOST_DAYS_AHEAD = 183;

/** Gives the number of the day that a mail names, or undefined if that day has passed or does not exist. */
export function dayNamed(
  { context, terms, orderedAt }: Dealing,
  named: NamedDay | undefined,
): number | undefined {
  const { fullReplies, startDate } = terms;
  if (!named || !fullReplies || startDate === undefined) return undefined;
  const sentOn = dayOf(orderedAt ?? context.now);
  if ("day" in named) return named.day > sentOn ? named.day : undefined;
  if ("daysAhead" in named) return sentOn + named.daysAhead;
  const days = Array.from({ length: MOST_DAYS_AHEAD }, (_, ahead) => sentOn + 1 + ahead);
  return days.find((day) => {
    const date = dateOf(startDate, day);
    return "weekday" in named
      ? date.weekday === named.weekday
      : date.month === named.month && date.dayOfMonth === named.dayOfMonth;
  });
}

/** Deals with a day that a mail names. `done` is what the supplier has said about the goods in that mail. */
export function answerAboutDay(
  dealing: Dealing,
  reading: Reading,
  mail: SentMail,
  done: ReadonlyArray<Statement>,
): Statement[] {
  const orders = done.flatMap((each) => (each.say === "confirmed" ? each.order : []));
  if (orders.length > 0)
    return orders.flatMap((order) => confirmDay({ ...dealing, deliverOn: order.deliverOn }, reading, order));
  if (saysAny(done, "draft", "held", "quote"))
    return confirmDay({ ...dealing, deliverOn: dealing.account.offer?.deliverOn }, reading, undefined);
  if (done.length > 0) return [];
  if (dealing.deliverOn !== undefined && mail.forms?.deliverOn !== undefined)
    return moveToDay(dealing, reading, mail, dealing.deliverOn);
  const speaksOfDay = dealing.deliverOn !== undefined || reading.hasUnclearDay;
  return speaksOfDay && reading.acts.length === 0 ? [{ say: "answer", topic: "delivery-dates" }] : [];
}

/** A `deliver_on` form on its own moves an open order or, if there is none, gives the open offer a new day. */
function moveToDay(dealing: Dealing, reading: Reading, mail: SentMail, day: number): Statement[] {
  const offer = openOrdersOf(dealing).length === 0 ? openOffer(dealing) : null;
  if (!offer) return reschedule(dealing, day, ordersNamedInFull(dealing, mail));
  const basket = asQuoted(offer.lines);
  withdrawOffer(dealing);
  return [...quote(dealing, basket, "draft"), ...confirmDay(dealing, reading, undefined)];
}

/** Says whether the day that the buyer asked for can be kept, for the order or the draft that was just made. */
function confirmDay(dealing: Dealing, reading: Reading, order: Frozen<Order> | undefined): Statement[] {
  const { context, terms, supplier } = dealing;
  const named = reading.deliverOn ?? reading.deliverBy;
  const wanted = dealing.deliverOn ?? dayNamed(dealing, named);
  if (wanted === undefined)
    return (named || reading.hasUnclearDay) && terms.fullReplies ? [{ say: "day-not-understood" }] : [];
  // An order that is paid for or confirmed today is entered in the next night.
  const earliest = order?.payment?.promisedDay ?? context.day + 1 + supplier.leadDays;
  const isPaid = order?.payment !== undefined;
  if (wanted < earliest) return [{ say: "day-too-soon", wanted, earliest, isPaid }];
  const actBy = isPaid ? undefined : wanted - supplier.leadDays - 1;
  return [
    { say: "day-kept", wanted, isDeadline: reading.deliverOn === undefined && named !== undefined, actBy },
  ];
}

/** An order leaves when it is paid for, unless it waits for a later date. Until then it can be cancelled or moved. */
export function hasLeft({ context, terms, supplier }: Dealing, { payment }: Frozen<Order>): boolean {
  return (
    payment !== undefined && (!terms.fullReplies || context.day > payment.promisedDay - supplier.leadDays)
  );
}

/** Moves the buyer's one open order, or the one that the mail names, to another day. */
function reschedule(dealing: Dealing, wanted: number, named: ReadonlyArray<Frozen<Order>>): Statement[] {
  const { context, supplier } = dealing;
  const orders = named.length > 0 ? named : openOrdersOf(dealing);
  const [order] = orders;
  if (!order || orders.length > 1) return [{ say: "nothing-to-move", orders }];
  if (hasLeft(dealing, order)) return [{ say: "too-late-to-move", order }];
  const soonest = Math.min(order.payment?.promisedDay ?? Infinity, context.day + supplier.leadDays);
  const promised = order.payment && { promisedDay: Math.max(wanted, soonest) };
  context.emit(orderRescheduled({ id: order.id, deliverOn: wanted, ...promised }));
  const kept = confirmDay({ ...dealing, deliverOn: wanted }, { acts: [], arguments: [] }, order);
  return [...kept, ...(order.payment ? [{ say: "dispatched", order } as const] : [])];
}
