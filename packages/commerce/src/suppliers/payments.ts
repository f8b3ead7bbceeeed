import { DAY, type Frozen, type Minor, timeOf } from "@longhaul/core";
import { willShip } from "./fulfilment.ts";
import {
  creditOf,
  type Dealing,
  type Order,
  openOrdersOf,
  orderClosed,
  orderPaid,
  totalOf,
} from "./purchasing.ts";
import type { Statement } from "./statement.ts";
import { hasClosed } from "./supplier.ts";

const DAYS_TO_PAY = 14;

function lastDayToPay({ placedDay }: Frozen<Order>): number {
  return placedDay + DAYS_TO_PAY;
}

/** A buyer who notices a misadded invoice and pays the right sum has paid. */
function leastFor(order: Frozen<Order>): Minor {
  return Math.min(order.total, totalOf(order.lines));
}

export function unpaidOrdersOf(dealing: Dealing): Frozen<Order>[] {
  return openOrdersOf(dealing).filter((order) => !order.payment);
}

/** Gives the sums that the buyer has paid this supplier in the last 24 hours. */
export function latestPayments({ context, supplier }: Dealing): Minor[] {
  return context.world.books.statement
    .filter(
      ({ account, time, reason }) =>
        account === supplier.address && reason === "payment" && time >= context.now - DAY,
    )
    .map(({ amount }) => -amount);
}

export interface Allocation {
  /** The buyer's credit pays these unpaid orders in full, and each takes this much of it. */
  readonly covered: ReadonlyMap<Frozen<Order>, Minor>;
  /** These are the other unpaid orders, oldest first. */
  readonly uncovered: ReadonlyArray<Frozen<Order>>;
  /** This is the rest of the credit. It counts towards the first uncovered order, also when it is negative. */
  readonly left: Minor;
}

/**
 * Works out which orders the buyer's money pays for. Invoices, reports and refunds all ask here, so that they
 * agree.
 */
export function allocate(dealing: Dealing): Allocation {
  const payments = latestPayments(dealing);
  const isPaidExactly = (order: Frozen<Order>): number =>
    Number(payments.includes(order.total) || payments.includes(leastFor(order)));
  const unpaid = unpaidOrdersOf(dealing);
  const covered = new Map<Frozen<Order>, Minor>();
  let left = creditOf(dealing);
  for (const order of unpaid.toSorted((a, b) => isPaidExactly(b) - isPaidExactly(a))) {
    const least = leastFor(order);
    if (left < least) continue;
    const amount = payments.includes(least) || left < order.total ? least : order.total;
    covered.set(order, amount);
    left -= amount;
  }
  return { covered, uncovered: unpaid.filter((order) => !covered.has(order)), left };
}

/** Gives what the buyer must still pay for an order that is not yet marked as paid. */
export function amountDue({ covered, uncovered, left }: Allocation, order: Frozen<Order>): Minor {
  return covered.has(order) ? 0 : leastFor(order) - (order === uncovered[0] ? left : 0);
}

export function invoiceFor(dealing: Dealing, order: Frozen<Order>): Statement {
  const { covered, uncovered, left } = allocate(dealing);
  if (covered.has(order)) return { say: "covered" };
  const credit = order === uncovered[0] ? left : 0;
  return { say: "payment-due", amount: order.total - credit, credit, lastDay: lastDayToPay(order) };
}

export function markPaid(
  { context, supplier, orderedAt }: Dealing,
  order: Frozen<Order>,
  amount: Minor,
): Statement {
  const settledAt =
    orderedAt ??
    context.world.books.statement.findLast(({ account }) => account === supplier.address)?.time ??
    0;
  const isLate = supplier.cutOffHour !== null && settledAt > timeOf(context.day - 1, supplier.cutOffHour);
  const earliest = context.day + supplier.leadDays + Number(isLate);
  context.emit(orderPaid({ id: order.id, amount, promisedDay: Math.max(earliest, order.deliverOn ?? 0) }));
  return { say: "dispatched", order };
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

  const { covered, uncovered, left } = allocate(dealing);
  const said = [
    ...[...covered].map(([order, amount]) => markPaid(dealing, order, amount)),
    ...uncovered.filter((order) => context.day > lastDayToPay(order)).map((order) => close(order, "lapsed")),
  ];
  // With nothing left over, the other invoices stand, and a reminder might get them paid twice.
  const hasNews = said.length > 0 ? left !== 0 : latestPayments(dealing).length > 0;
  if (!hasNews) return said;
  if (left > 0) said.push({ say: "credit-held", amount: left });
  const [order] = unpaidOrdersOf(dealing);
  if (order) said.push({ say: "awaiting-payment", order, amount: leastFor(order) - left });
  return said;
}
