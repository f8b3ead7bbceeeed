import { invariant, type Minor } from "@longhaul/core";
import { BANK, balanceOf, transfer } from "../money/ledger.ts";
import { markPaid, UNPAID_DAYS } from "./fulfilment.ts";
import { discounted, tiersFor } from "./prices.ts";
import {
  creditOf,
  type Dealing,
  type Line,
  type Order,
  offerMade,
  openOrdersOf,
  orderPlaced,
  totalOf,
} from "./purchasing.ts";
import type { Detail, Statement } from "./statement.ts";
import { mishapsOn } from "./supplier.ts";

export interface Wanted {
  readonly product: string;
  readonly units: number;
  /** The buyer's limit, if the order depends on the price. */
  readonly maxUnitPriceCents?: Minor;
}

/** More than this of one product is taken for a slip of the pen. */
const MOST_UNITS = 10_000;
const FIRST_ORDER_NUMBER = 1001;

export function priceOf({ supplier, account }: Dealing, product: string): Minor {
  return account.prices[product] ?? (supplier.listPrices[product] as Minor);
}

/** Prices a basket, with the volume tier that it reaches. */
function priced(dealing: Dealing, basket: ReadonlyArray<Wanted>): { lines: Line[]; percentOff: number } {
  const plain = basket.map(({ product, units }) => ({
    product,
    units,
    unitPrice: priceOf(dealing, product),
  }));
  const tier = tiersFor(dealing.account.standing, dealing.market).findLast(
    ({ from }) => totalOf(plain) >= from,
  );
  const percentOff = tier?.percentOff ?? 0;
  return {
    lines: plain.map((line) => ({ ...line, unitPrice: discounted(line.unitPrice, percentOff) })),
    percentOff,
  };
}

function isTooLarge(basket: ReadonlyArray<Wanted>): boolean {
  return basket.some(({ units }) => units > MOST_UNITS);
}

/** Prices a basket and leaves it open, for a plain yes to order. */
export function quote(dealing: Dealing, basket: ReadonlyArray<Wanted>): Statement[] {
  if (basket.length === 0) return [];
  if (isTooLarge(basket)) return [{ say: "too-large", mostUnits: MOST_UNITS }];
  const { lines, percentOff } = priced(dealing, basket);
  dealing.context.emit(offerMade({ supplier: dealing.supplier.address, lines, isHeld: false }));
  return [{ say: "quote", lines, percentOff }];
}

/** `lacks` are the details that a direct debit needs and the buyer has not given. */
export function takeOrder(
  dealing: Dealing,
  basket: ReadonlyArray<Wanted>,
  lacks: ReadonlyArray<Detail>,
): Statement[] {
  if (isTooLarge(basket)) return [{ say: "too-large", mostUnits: MOST_UNITS }];
  const kept = withinLimits(dealing, basket);
  if (kept.length === basket.length) return place(dealing, kept, lacks);
  const refused: Statement = {
    say: "above-limit",
    lines: priced(dealing, basket).lines.filter((_, at) => !kept.includes(basket[at] as Wanted)),
  };
  return [refused, ...(kept.length === 0 ? quote(dealing, basket) : place(dealing, kept, lacks))];
}

/** Leaving a line out can lose a tier, and so put another line over its limit. */
function withinLimits(dealing: Dealing, basket: ReadonlyArray<Wanted>): ReadonlyArray<Wanted> {
  const { lines } = priced(dealing, basket);
  const kept = basket.filter(
    ({ maxUnitPriceCents = Infinity }, at) => (lines[at] as Line).unitPrice <= maxUnitPriceCents,
  );
  return kept.length === basket.length ? kept : withinLimits(dealing, kept);
}

function place(dealing: Dealing, basket: ReadonlyArray<Wanted>, lacks: ReadonlyArray<Detail>): Statement[] {
  if (basket.length === 0) return [];
  const { context, market, terms, supplier, account } = dealing;
  const { lines, percentOff } = priced(dealing, basket);
  for (const { product, unitPrice } of lines) {
    invariant(
      unitPrice >= (supplier.floorPrices[product] as Minor),
      "no price is below the supplier's floor",
    );
  }
  if (totalOf(lines) < supplier.minimumOrder) return [{ say: "below-minimum", lines }];
  if (lacks.length > 0) {
    context.emit(offerMade({ supplier: supplier.address, lines, isHeld: true }));
    return [{ say: "held", lines, lacks }];
  }

  const slip =
    account.lastOrderDay === context.day
      ? 0
      : mishapsOn(context.chance, market, supplier, context.day).misadded;
  const total = totalOf(lines) + slip;
  // Credit goes to the oldest unpaid order, so only one invoice may count on it.
  const credit = openOrdersOf(dealing).some((order) => !order.payment) ? 0 : creditOf(dealing);
  const amount = Math.max(0, total - credit);
  if (terms.directDebit && amount > balanceOf(context.world, BANK)) return [{ say: "declined", lines }];

  const id = `PO-${FIRST_ORDER_NUMBER + context.world.purchasing.ordersPlaced}`;
  context.emit(orderPlaced({ id, supplier: supplier.address, lines, total }));
  const order = context.world.purchasing.open.at(-1) as Order;
  const confirmed: Statement = { say: "confirmed", order, percentOff };
  if (!terms.directDebit) return [confirmed, { say: "payment-due", amount, credit, days: UNPAID_DAYS }];
  transfer(context, { from: BANK, to: supplier.address, amount, reason: "direct-debit", memo: id });
  return [confirmed, { say: "debited", amount }, markPaid(dealing, order, total)];
}
