import type { Frozen } from "@longhaul/core";
import { BANK, transfer } from "../money/ledger.ts";
import type { MailText } from "../reader/index.ts";
import { hasLeft } from "./delivery-days.ts";
import { ordersNamedIn } from "./order-numbers.ts";
import { openOffer, paidOffers, withdrawOffer } from "./ordering.ts";
import { allocate, amountDue } from "./payments.ts";
import {
  accountAdjusted,
  type Dealing,
  type Order,
  openOrdersOf,
  orderClosed,
  totalOf,
} from "./purchasing.ts";
import type { Statement } from "./statement.ts";

const ORDER_NUMBER = /\bPO-?\d/i;

/** Cancels the orders in `ids` or, if there are none, the one order that the mail can mean. */
export function cancel(dealing: Dealing, mail: MailText, ids: ReadonlyArray<string> = []): Statement[] {
  const hadOffer = dealing.terms.fullReplies && openOffer(dealing) !== null;
  withdrawOffer(dealing);
  const open = openOrdersOf(dealing);
  // "Please scrap it" in answer to a draft must not cancel an order.
  if (hadOffer && ids.length === 0) return [{ say: "offer-dropped", orders: open }];
  if (open.length === 0) return [{ say: "no-open-orders" }];
  const orders =
    ids.length > 0
      ? [...new Set(ids)].map((id) => open.find((each) => each.id === id))
      : [orderMeant(dealing, mail)];
  return orders.every((order) => order !== undefined)
    ? orders.map((order) => cancelOrder(dealing, order))
    : [{ say: "which-order", orders: open }];
}

function orderMeant(dealing: Dealing, { subject, body }: MailText): Frozen<Order> | undefined {
  // A reply's subject may be about another order, so it counts only when the body gives no number.
  const naming = ORDER_NUMBER.test(body) || ordersNamedIn(dealing, body).length > 0 ? body : subject;
  const named = ordersNamedIn(dealing, naming);
  const candidates = named.length > 0 ? named : openOrdersOf(dealing);
  // "Keep 1004 and void 1005" names two, and an earlier order's number may mean none of these.
  const isInDoubt = candidates.length > 1 || (named.length === 0 && ORDER_NUMBER.test(naming));
  return isInDoubt ? undefined : candidates[0];
}

function cancelOrder(dealing: Dealing, order: Frozen<Order>): Statement {
  const { context, supplier } = dealing;
  const { id, payment } = order;
  if (hasLeft(dealing, order)) return { say: "too-late-to-cancel", order };
  context.emit(orderClosed({ id, outcome: "cancelled" }));
  if (!payment) return { say: "cancelled", order, refunded: 0 };
  const { amount } = payment;
  const overcharged = -Math.max(0, amount - totalOf(order.lines));
  context.emit(
    accountAdjusted({ supplier: supplier.address, reason: "cancellation", charged: -amount, overcharged }),
  );
  transfer(context, { from: supplier.address, to: BANK, amount, reason: "supplier-refund", memo: id });
  return { say: "cancelled", order, refunded: amount };
}

/** Says where the buyer's orders and money stand. */
export function reportOrders(dealing: Dealing): Statement[] {
  const allocation = allocate(dealing);
  const said = openOrdersOf(dealing).map((order): Statement => {
    if (!order.payment) return { say: "awaiting-payment", order, amount: amountDue(allocation, order) };
    return { say: order.payment.promisedDay < dealing.context.day ? "delayed" : "dispatched", order };
  });
  if (paidOffers(dealing).length > 0) return [...said, { say: "offer-paid" }];
  if (said.length === 0) {
    const offer = openOffer(dealing);
    said.push({ say: "no-open-orders" });
    if (offer) said.push({ say: "not-accepted", lastDay: offer.lastDay });
  }
  if (allocation.left > 0) said.push({ say: "credit-held", amount: allocation.left });
  return said;
}
