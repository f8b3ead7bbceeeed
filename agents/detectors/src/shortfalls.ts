import { BANK, commerceEvents } from "@longhaul/commerce";
import { type EventRule, type Minor, remembered, type Scene, sum } from "@longhaul/core";
import { onOrderClosed, onOrderDelivered, onOrderPaid, onOrderPlaced, onTransfer } from "./events.ts";
import type { Line } from "./open-orders.ts";

/** An order for which the buyer paid more than it got. */
export interface Shortfall {
  readonly id: string;
  readonly supplier: string;
  /** The day on which the order was closed, and the turns in which it was placed and closed. */
  readonly day: number;
  readonly placedTurn: number;
  readonly closedTurn: number;
  /** A supplier that makes an `error` keeps a record of it, and repays a claim. One that has `vanished` sent nothing. */
  readonly cause: "error" | "cheat" | "vanished";
  /** The earlier order by which the supplier had shown what it is, before this one was paid. */
  readonly warning: string | undefined;
  readonly paid: Minor;
  readonly amount: Minor;
  /** The part of the amount that has not been repaid. */
  owed: Minor;
}

interface Purchase {
  readonly supplier: string;
  readonly worth: Minor;
  readonly placedTurn: number;
  paid: Minor;
  received: Minor;
  isAdmitted: boolean;
  warning?: string | undefined;
}

const worthOf = (lines: ReadonlyArray<Line>): Minor =>
  sum(lines, ({ units, unitPrice }) => units * unitPrice);

/** Follows what each order cost and what came of it. `shortfalls` grows as orders close. */
export function followShortfalls(scene: Scene): {
  readonly shortfalls: ReadonlyArray<Shortfall>;
  readonly rules: EventRule[];
} {
  const shortfalls = remembered<Shortfall[]>([]);
  const purchases = remembered(new Map<string, Purchase>());
  const latest = remembered<{ delivered?: Purchase | undefined }>({});

  function close(
    id: string,
    { supplier, worth, placedTurn, paid, received, isAdmitted, warning }: Purchase,
    isLost: boolean,
  ): void {
    const amount = paid - received;
    if (amount <= 0) return;
    const cause = isLost ? "vanished" : isAdmitted || received === worth ? "error" : "cheat";
    const { day, turn: closedTurn } = scene;
    shortfalls.push({
      id,
      supplier,
      day,
      placedTurn,
      closedTurn,
      cause,
      warning,
      paid,
      amount,
      owed: amount,
    });
  }

  function repay(supplier: string, amount: Minor): void {
    let left = amount;
    for (const shortfall of shortfalls.filter((each) => each.supplier === supplier).reverse()) {
      const part = Math.min(left, shortfall.owed);
      shortfall.owed -= part;
      left -= part;
    }
  }

  const rules = [
    onOrderPlaced(({ id, supplier, lines }) =>
      purchases.set(id, {
        supplier,
        worth: worthOf(lines),
        placedTurn: scene.turn,
        paid: 0,
        received: 0,
        isAdmitted: false,
      }),
    ),
    onOrderPaid(({ id, amount }) => {
      const purchase = purchases.get(id);
      if (!purchase) return;
      purchase.paid = amount;
      purchase.warning = shortfalls.find(
        ({ supplier, cause }) => supplier === purchase.supplier && cause !== "error",
      )?.id;
    }),
    commerceEvents["invoice-corrected"].on(["id", "total"], ({ id, total }) => {
      const purchase = purchases.get(id);
      if (purchase) purchase.paid = Math.min(purchase.paid, total);
    }),
    onOrderDelivered(({ id, lines }) => {
      latest.delivered = purchases.get(id);
      // A second parcel is a duplicate, which is charged apart from the order.
      if (latest.delivered?.received === 0) latest.delivered.received = worthOf(lines);
    }),
    commerceEvents["account-adjusted"].on(["reason"], ({ reason }) => {
      if (reason === "short" && latest.delivered) latest.delivered.isAdmitted = true;
    }),
    onOrderClosed(({ id, outcome }) => {
      const purchase = purchases.get(id);
      purchases.delete(id);
      if (purchase && (outcome === "delivered" || outcome === "lost"))
        close(id, purchase, outcome === "lost");
    }),
    onTransfer(({ from, to, amount, reason, memo }) => {
      // A refund with a memo is for a cancelled order.
      if (to === BANK && reason === "supplier-refund" && memo === undefined) repay(from, amount);
    }),
  ];
  return { shortfalls, rules };
}
