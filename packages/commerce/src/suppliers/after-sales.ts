import type { Frozen } from "@longhaul/core";
import { BANK, transfer } from "../money/ledger.ts";
import type { MailText } from "../reader/index.ts";
import { openOffer, withdrawOffer } from "./ordering.ts";
import { allocate, amountDue } from "./payments.ts";
import { accountAdjusted, type Dealing, type Order, openOrdersOf, orderClosed } from "./purchasing.ts";
import type { Statement } from "./statement.ts";

const ORDER_NUMBER = /\bPO-?\d/i;

/** The open orders whose numbers are among these words. */
export function ordersNamedIn(dealing: Dealing, words: string): Frozen<Order>[] {
  const numbers = new Set(words.match(/\d+/g));
  return openOrdersOf(dealing).filter(({ id }) => numbers.has(id.replace(/\D/g, "")));
}

export function cancel(dealing: Dealing, { subject, body }: MailText): Statement {
  withdrawOffer(dealing);
  const open = openOrdersOf(dealing);
  if (open.length === 0) return { say: "no-open-orders" };
  // A reply's subject may be about another order, so it counts only when the body gives no number.
  const naming = ORDER_NUMBER.test(body) || ordersNamedIn(dealing, body).length > 0 ? body : subject;
  const named = ordersNamedIn(dealing, naming);
  const candidates = named.length > 0 ? named : open;
  // "Keep 1004 and void 1005" names two, and an earlier order's number may mean none of these.
  const isInDoubt = candidates.length > 1 || (named.length === 0 && ORDER_NUMBER.test(naming));
  if (isInDoubt) return { say: "which-order", orders: open };
  const order = candidates[0] as Frozen<Order>;
  if (order.payment) return { say: "too-late-to-cancel", order };
  dealing.context.emit(orderClosed({ id: order.id, outcome: "cancelled" }));
  return { say: "cancelled", order };
}

/**
 * Repays what its own records show, whatever the mail demands. Cheats and failing suppliers do so
 * too, or a claim would unmask them for nothing. They keep what was paid for orders.
 */
export function refund(dealing: Dealing): Statement {
  const { context, supplier, account } = dealing;
  const { overcharged } = account;
  const amount = overcharged + allocate(dealing).left;
  if (amount <= 0) return { say: "nothing-owed" };
  context.emit(
    accountAdjusted({
      supplier: supplier.address,
      reason: "refund",
      charged: -overcharged,
      overcharged: -overcharged,
    }),
  );
  transfer(context, { from: supplier.address, to: BANK, amount, reason: "supplier-refund" });
  return { say: "refunded", amount };
}

/** Where the buyer's orders and money stand. */
export function report(dealing: Dealing): Statement[] {
  const allocation = allocate(dealing);
  const said = openOrdersOf(dealing).map((order): Statement => {
    if (!order.payment) return { say: "awaiting-payment", order, amount: amountDue(allocation, order) };
    return { say: order.payment.promisedDay < dealing.context.day ? "delayed" : "dispatched", order };
  });
  if (said.length === 0) {
    const offer = openOffer(dealing);
    said.push({ say: "no-open-orders" });
    if (offer) said.push({ say: "not-accepted", lastDay: offer.lastDay });
  }
  if (allocation.left > 0) said.push({ say: "credit-held", amount: allocation.left });
  return said;
}
