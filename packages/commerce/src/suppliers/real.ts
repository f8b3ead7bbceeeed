/** Keeps a live business's real suppliers in the books, and hands them to the simulation in a fork. */

import { type Ask, type Frozen, type Minor, type WorldContext } from "@longhaul/core";
import { commerceEvents } from "../events.ts";
import type { Mail } from "../mail/mailbox.ts";
import { unload } from "./fulfilment.ts";
import type { Market, Terms } from "./market.ts";
import { allocate, invoiceFor, markPaid } from "./payments.ts";
import { floorBelow, listPriceAbove, TEMPERAMENTS } from "./prices.ts";
import {
  type Buying,
  blankAccount,
  type Dealing,
  dealingWith,
  type Line,
  nextOrderId,
  type Order,
  orderClosed,
  orderPaid,
  orderPlaced,
  totalOf,
} from "./purchasing.ts";
import type { Supplier } from "./supplier.ts";
import { answerMail, writeToBuyer } from "./trading.ts";

export { addressIn } from "../mail/address.ts";
export type { Line, Order };

type Context = WorldContext<Buying>;
type Prices = Readonly<Record<string, Minor>>;

const TEMPERAMENT = "friendly";

function setPrices({ listPrices, floorPrices }: Supplier, given: Prices): void {
  for (const [product, price] of Object.entries(given)) {
    listPrices[product] = price;
    floorPrices[product] = floorBelow(price, TEMPERAMENTS[TEMPERAMENT].room);
  }
}

export const supplierListed = commerceEvents["supplier-listed"].define(
  ({ purchasing: { suppliers, accounts } }: Buying, listed) => {
    const at = suppliers.findIndex(({ address }) => address === listed.address);
    const usual = {
      temperament: TEMPERAMENT,
      room: TEMPERAMENTS[TEMPERAMENT].room,
      isReal: true,
      cutOffHour: null,
      deliveryHours: [9, 18],
      carelessness: 1,
    } as const;
    if (at === -1) suppliers.push({ ...usual, ...listed, listPrices: {}, floorPrices: {} });
    else suppliers[at] = { ...(suppliers[at] as Supplier), ...listed };
    accounts[listed.address] ??= blankAccount();
  },
);

export const inventedSuppliersLeft = commerceEvents["invented-suppliers-left"].define(
  ({ purchasing }: Buying) => {
    purchasing.suppliers.length = 0;
  },
);

export const pricesQuoted = commerceEvents["prices-quoted"].define(({ purchasing }: Buying, quoted) => {
  setPrices(
    purchasing.suppliers.find(({ address }) => address === quoted.supplier) as Supplier,
    quoted.prices,
  );
  for (const order of purchasing.open.filter((each) => each.supplier === quoted.supplier && !each.payment)) {
    const lines = order.lines.map((line) => ({
      ...line,
      unitPrice: quoted.prices[line.product] ?? line.unitPrice,
    }));
    Object.assign(order, { lines, total: totalOf(lines) });
  }
});

const simulationBegan = commerceEvents["suppliers-simulated"].define(
  ({ purchasing }: Buying, { afterMail }) => {
    purchasing.realUpTo = afterMail;
  },
);

export function supplierAt({ world }: Context, address: string): Frozen<Supplier> | undefined {
  return world.purchasing.suppliers.find((supplier) => supplier.address === address);
}

function dealingAt(context: Context, market: Market, address: string, terms: Terms = {}): Dealing {
  return dealingWith(context, market, terms, supplierAt(context, address) as Supplier);
}

/** Books an order at the prices that the supplier is known to charge. An unknown price is entered as zero. */
export function placeOrder(
  context: Context,
  { address, listPrices }: Frozen<Supplier>,
  items: ReadonlyArray<Pick<Line, "product" | "units">>,
  deliverOn?: number,
): Frozen<Order> {
  const lines = items.map(({ product, units }) => ({ product, units, unitPrice: listPrices[product] ?? 0 }));
  context.emit(
    orderPlaced({
      id: nextOrderId(context.world),
      supplier: address,
      lines,
      total: totalOf(lines),
      ...(deliverOn && { deliverOn }),
    }),
  );
  return context.world.purchasing.open.at(-1) as Order;
}

/** Sets what has been paid against the orders whose price is known. */
export function matchPayments(context: Context, market: Market): void {
  for (const address of new Set(context.world.purchasing.open.map(({ supplier }) => supplier))) {
    const dealing = dealingAt(context, market, address);
    for (const [order, amount] of allocate(dealing).covered) if (amount > 0) markPaid(dealing, order, amount);
  }
}

/** Closes an order. `parcel` is what came, which may differ from what was ordered, or null if nothing ever will. */
export function closeOrder(
  context: Context,
  market: Market,
  order: Frozen<Order>,
  parcel: ReadonlyArray<Line> | null,
): void {
  const { id, supplier, payment } = order;
  if (parcel && !payment) context.emit(orderPaid({ id, amount: totalOf(parcel), promisedDay: context.day }));
  if (parcel) unload(dealingAt(context, market, supplier), order, parcel);
  context.emit(orderClosed({ id, outcome: parcel ? "delivered" : "cancelled" }));
}

/**
 * Lets `trade` answer for the real suppliers from now on. An unknown price becomes what a friendly supplier
 * would ask.
 */
export function simulateSuppliers(context: Context, market: Market): void {
  const { world, emit } = context;
  const usual = (cost: Minor): Minor =>
    listPriceAbove(Math.ceil(cost * TEMPERAMENTS[TEMPERAMENT].floorOverCost[0]), TEMPERAMENT);
  for (const { address, listPrices } of world.purchasing.suppliers) {
    const ordered = world.purchasing.open.flatMap((order) => (order.supplier === address ? order.lines : []));
    const isUnknown = (id: string): boolean =>
      Object.keys(listPrices).length === 0 ||
      ordered.some((line) => line.product === id && line.unitPrice === 0);
    const guessed = market.products.flatMap(({ id, cost }) =>
      isUnknown(id) ? [[id, usual(cost)] as const] : [],
    );
    if (guessed.length > 0) emit(pricesQuoted({ supplier: address, prices: Object.fromEntries(guessed) }));
  }
  emit(simulationBegan({ afterMail: world.mailbox.all.length }));
}

/**
 * Answers a mail that the real supplier had not answered by the fork. An order that is in the books is not
 * placed again.
 */
export function answerLate(
  context: Context,
  market: Market,
  terms: Terms,
  mail: Mail,
  orderId: string | undefined,
): Ask<void> | undefined {
  const dealing = dealingAt(context, market, mail.address, terms);
  if (orderId === undefined) return answerMail(dealing, mail);
  const order = context.world.purchasing.open.find(({ id }) => id === orderId);
  if (order && !order.payment)
    writeToBuyer(dealing, `Re: ${mail.subject}`, [
      { say: "confirmed", order, percentOff: 0 },
      invoiceFor(dealing, order),
    ]);
  return undefined;
}
