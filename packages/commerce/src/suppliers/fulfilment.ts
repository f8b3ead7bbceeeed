import { DAY, type Frozen, type Minor, type Time, timeOf } from "@longhaul/core";
import { goodsArrived, STORAGE } from "../stock.ts";
import {
  accountAdjusted,
  creditOf,
  type Dealing,
  type Line,
  type Order,
  openOrdersOf,
  orderClosed,
  orderDelivered,
  orderPaid,
  totalOf,
} from "./purchasing.ts";
import type { Statement } from "./statement.ts";
import { hasClosed, hasFailed, mishapsOn } from "./supplier.ts";

/** How long an invoice stays open. */
export const UNPAID_DAYS = 14;

export function markPaid({ context, supplier }: Dealing, order: Frozen<Order>, amount: Minor): Statement {
  context.emit(orderPaid({ id: order.id, amount, promisedDay: context.day + supplier.leadDays }));
  return { say: "dispatched", order };
}

/** A buyer who notices a misadded invoice and pays the right sum has paid. */
function leastFor(order: Frozen<Order>): Minor {
  return Math.min(order.total, totalOf(order.lines));
}

export function amountDue(dealing: Dealing, order: Frozen<Order>): Minor {
  const isOldest = openOrdersOf(dealing).find((each) => !each.payment) === order;
  return Math.max(0, leastFor(order) - (isOldest ? creditOf(dealing) : 0));
}

/** Sets payments against invoices, and drops the orders that will never be paid or shipped. */
export function settle(dealing: Dealing): Statement[] {
  const { context, supplier } = dealing;
  const close = (order: Frozen<Order>, outcome: "lapsed" | "lost"): Statement => {
    context.emit(orderClosed({ id: order.id, outcome }));
    return { say: outcome === "lost" ? "ceased-trading" : "lapsed", order };
  };
  if (hasClosed(supplier, context.day)) {
    return openOrdersOf(dealing)
      .filter((order) => !willShip(dealing, order))
      .map((order) => close(order, "lost"));
  }

  const payments = context.world.books.statement
    .filter(
      ({ account, time, reason }) =>
        account === supplier.address && reason === "payment" && time >= context.now - DAY,
    )
    .map(({ amount }) => -amount);
  const isPaidExactly = (order: Frozen<Order>): number =>
    Number(payments.includes(order.total) || payments.includes(leastFor(order)));
  const unpaid = openOrdersOf(dealing).filter((order) => !order.payment);

  const said: Statement[] = [];
  for (const order of unpaid.toSorted((a, b) => isPaidExactly(b) - isPaidExactly(a))) {
    const credit = creditOf(dealing);
    const isPaidAsAdded = payments.includes(leastFor(order)) || credit < order.total;
    if (credit >= leastFor(order))
      said.push(markPaid(dealing, order, isPaidAsAdded ? leastFor(order) : order.total));
    else if (context.day - order.placedDay >= UNPAID_DAYS) said.push(close(order, "lapsed"));
  }
  if (payments.length === 0 || creditOf(dealing) <= 0) return said;
  const order = openOrdersOf(dealing).find((each) => !each.payment);
  const held: Statement = { say: "credit-held", amount: creditOf(dealing) };
  return [
    ...said,
    held,
    ...(order ? [{ say: "awaiting-payment", order, amount: amountDue(dealing, order) } as const] : []),
  ];
}

function willShip({ supplier }: Dealing, { payment }: Frozen<Order>): boolean {
  return payment !== undefined && !hasFailed(supplier, payment.day);
}

/** When the goods will really come. The buyer is told only the promised day. */
export function arrivalTime(dealing: Dealing, order: Frozen<Order>): Time {
  if (!order.payment || !willShip(dealing, order)) return Infinity;
  const { daysLate, minute } = mishapsOn(
    dealing.context.chance,
    dealing.market,
    dealing.supplier,
    order.placedDay,
  );
  return timeOf(order.payment.promisedDay + daysLate) + minute;
}

export function deliver(dealing: Dealing, order: Frozen<Order>): Statement[] {
  const { context, market, supplier } = dealing;
  const { missing, duplicated } = mishapsOn(context.chance, market, supplier, order.placedDay);
  const shipped = order.lines.map((line) => ({ ...line, units: Math.floor(line.units * (1 - missing)) }));
  const said: Statement[] = [{ say: "delivered", order, lines: unload(dealing, order, shipped) }];
  const adjust = (reason: "short" | "duplicate", charged: Minor, overcharged: Minor): void =>
    context.emit(accountAdjusted({ supplier: supplier.address, reason, charged, overcharged }));

  if (supplier.temperament === "bait-and-switch") said.push({ say: "switched" });
  else if (missing > 0) adjust("short", 0, totalOf(order.lines) - totalOf(shipped));

  const first = order.lines[0] as Line;
  const again = [{ ...first, units: Math.min(first.units, Math.floor(duplicated / first.unitPrice)) }];
  if (order.isFirstOfDay && totalOf(again) > 0) {
    said.push({ say: "duplicated", order, lines: unload(dealing, order, again) });
    adjust("duplicate", totalOf(again), 0);
  }
  context.emit(orderClosed({ id: order.id, outcome: "delivered" }));
  return said;
}

function unload({ context }: Dealing, { id }: Frozen<Order>, parcel: ReadonlyArray<Line>): Line[] {
  const lines = parcel.filter(({ units }) => units > 0);
  context.emit(orderDelivered({ id, lines }));
  for (const { product, units, unitPrice } of lines) {
    context.emit(goodsArrived({ to: STORAGE, product, units, unitCost: unitPrice }));
  }
  return lines;
}
