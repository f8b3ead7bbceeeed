import {
  type Chance,
  dayOf,
  type Facts,
  type Frozen,
  type Minor,
  sum,
  type Time,
  type WorldContext,
} from "@longhaul/core";
import { commerceEvents, type Line, type Offer } from "../events.ts";
import type { HasMailbox } from "../mail/mailbox.ts";
import { balanceOf, type HasBooks } from "../money/ledger.ts";
import type { HasStock } from "../stock.ts";
import type { Market, Terms } from "./market.ts";
import { NO_STANDING, type Standing } from "./prices.ts";
import { drawSuppliers, type Supplier, type SupplierMix } from "./supplier.ts";

export type { Line, Offer };

export interface Order {
  readonly id: string;
  readonly supplier: string;
  readonly lines: ReadonlyArray<Line>;
  /** The invoice asks for this total, which may differ from the sum of its lines. */
  total: Minor;
  readonly placedDay: number;
  /** Mishaps that favour the buyer strike one order a day, so that they cannot be farmed. */
  readonly isFirstOfDay: boolean;
  /** The buyer asked for delivery on this day. */
  deliverOn?: number;
  payment?: { readonly day: number; amount: Minor; promisedDay: number };
}

/** An order that has come. */
export interface Delivery {
  readonly id: string;
  readonly day: number;
  readonly promisedDay: number;
  readonly lines: ReadonlyArray<Line>;
  /** `missing` was not shipped, and `overcharge` was paid beyond the lines' total. Neither has been repaid. */
  missing: ReadonlyArray<Line>;
  overcharge: Minor;
  wrongClaims: number;
}

/** A supplier remembers this many deliveries, which is two months of daily orders. */
const DELIVERIES_KEPT = 60;

/** What a supplier remembers of the buyer. */
export interface Account {
  standing: Standing;
  /** These prices have been agreed. Other products are at list price. */
  readonly prices: Record<string, Minor>;
  /** The supplier has charged this much against the buyer's payments. */
  charged: Minor;
  /** The supplier has charged this much for nothing, and would repay it on a claim. */
  overcharged: Minor;
  lastOrderDay: number;
  /** `delivered` holds the latest deliveries, oldest first, and `bought` is the value of all that there have been. */
  delivered: Delivery[];
  bought: Minor;
  /** The supplier gives no discount before this day. */
  offendedUntil: number;
  /** A plain yes would order this offer. */
  offer: Offer | null;
  /**
   * The buyer can order any of these offers by paying or restating it, even after another order. The oldest
   * is first.
   */
  payable: Offer[];
}

export interface Purchasing {
  readonly suppliers: Supplier[];
  /** Accounts are kept by the supplier's address. */
  readonly accounts: Record<string, Account>;
  /** These orders are unpaid or on their way, oldest first. */
  open: Order[];
  ordersPlaced: number;
  /** In a fork of a live run, this is the id of the last mail from before the fork. */
  realUpTo?: number;
}

/** A business that buys goods by mail. */
export interface Buying extends HasBooks, HasStock, HasMailbox {
  readonly purchasing: Purchasing;
}

/** All that a supplier's rules need in order to deal with the business: the world, the supplier and its account. */
export interface Dealing {
  readonly context: WorldContext<Buying>;
  readonly market: Market;
  readonly terms: Terms;
  readonly supplier: Frozen<Supplier>;
  readonly account: Frozen<Account>;
  /** The mail that is being answered was sent at `orderedAt`, and asks for delivery on the day `deliverOn`. */
  readonly orderedAt?: Time;
  readonly deliverOn?: number | undefined;
  /** The mail orders for other days too. */
  readonly isPart?: boolean | undefined;
}

export function blankAccount(): Account {
  return {
    standing: NO_STANDING,
    prices: {},
    charged: 0,
    overcharged: 0,
    lastOrderDay: 0,
    delivered: [],
    bought: 0,
    offendedUntil: 0,
    offer: null,
    payable: [],
  };
}

export function openPurchasing(chance: Chance, market: Market, mix: SupplierMix): Purchasing {
  const suppliers = drawSuppliers(chance, market, mix);
  const accounts = Object.fromEntries(suppliers.map(({ address }) => [address, blankAccount()]));
  return { suppliers, accounts, open: [], ordersPlaced: 0 };
}

const FIRST_ORDER_NUMBER = 1001;

export function nextOrderId({ purchasing }: Frozen<Buying>): string {
  return `PO-${FIRST_ORDER_NUMBER + purchasing.ordersPlaced}`;
}

export function dealingWith(
  context: WorldContext<Buying>,
  market: Market,
  terms: Terms,
  supplier: Frozen<Supplier>,
): Dealing {
  return {
    context,
    market,
    terms,
    supplier,
    account: context.world.purchasing.accounts[supplier.address] as Account,
  };
}

export function totalOf(items: ReadonlyArray<Line>): Minor {
  return sum(items, (line) => line.units * line.unitPrice);
}

type Basket = ReadonlyArray<Pick<Line, "product" | "units">>;

export function isSameBasket(one: Basket, other: Basket): boolean {
  const isIn = ({ product, units }: Basket[number]): boolean =>
    one.some((line) => line.product === product && line.units === units);
  return one.length === other.length && other.every(isIn);
}

/** Gives what the buyer has paid that is not yet set against an order. It is negative when the buyer owes. */
export function creditOf({ context, supplier, account }: Dealing): Minor {
  return balanceOf(context.world, supplier.address) - account.charged;
}

export function openOrdersOf({ context, supplier }: Dealing): Frozen<Order>[] {
  return context.world.purchasing.open.filter((order) => order.supplier === supplier.address);
}

export function orderFact(id: string): string {
  return `order.${id}`;
}

export function orderFacts({ purchasing }: Frozen<Buying>): Facts {
  return Object.fromEntries(
    purchasing.open.map(({ id, payment }) => [orderFact(id), payment ? "paid" : "unpaid"]),
  );
}

const accountIn = (world: Buying, address: string): Account => world.purchasing.accounts[address] as Account;
const orderIn = (world: Buying, id: string): Order =>
  world.purchasing.open.find((order) => order.id === id) as Order;

const OFFERS_KEPT = 10;

/** Gives the payable offers, without any that has the same goods and the same day as `other`. */
function withoutOffer({ payable }: Account, other: Pick<Offer, "lines" | "deliverOn">): Offer[] {
  const isOtherDay = ({ deliverOn }: Offer): boolean =>
    deliverOn !== undefined && other.deliverOn !== undefined && deliverOn !== other.deliverOn;
  return payable.filter((each) => isOtherDay(each) || !isSameBasket(each.lines, other.lines));
}

export const pricesAgreed = commerceEvents["prices-agreed"].define((world: Buying, agreed) => {
  const account = accountIn(world, agreed.supplier);
  account.standing = agreed.standing;
  Object.assign(account.prices, agreed.prices);
});

export const offerMade = commerceEvents["offer-made"].define(
  (world: Buying, { supplier: address, ...offer }) => {
    const account = accountIn(world, address);
    account.offer = offer;
    if (offer.isPayable) account.payable = [...withoutOffer(account, offer), offer].slice(-OFFERS_KEPT);
  },
);

export const offerWithdrawn = commerceEvents["offer-withdrawn"].define((world: Buying, offer) => {
  const account = accountIn(world, offer.supplier);
  if (account.offer) account.payable = withoutOffer(account, account.offer);
  account.offer = null;
});

export const orderPlaced = commerceEvents["order-placed"].define((world: Buying, order, now) => {
  const account = accountIn(world, order.supplier);
  const placedDay = dayOf(now);
  world.purchasing.open.push({ ...order, placedDay, isFirstOfDay: account.lastOrderDay !== placedDay });
  world.purchasing.ordersPlaced++;
  account.lastOrderDay = placedDay;
  account.offer = null;
  account.payable = withoutOffer(account, order);
});

export const orderPaid = commerceEvents["order-paid"].define(
  (world: Buying, { id, amount, promisedDay }, now) => {
    const order = orderIn(world, id);
    const account = accountIn(world, order.supplier);
    order.payment = { day: dayOf(now), amount, promisedDay };
    account.charged += amount;
    account.overcharged += Math.max(0, amount - totalOf(order.lines));
  },
);

export const orderDelivered = commerceEvents["order-delivered"].define((world: Buying, parcel, now) => {
  const { id, lines: ordered, payment, supplier: address } = orderIn(world, parcel.id);
  const account = accountIn(world, address);
  // A second parcel, sent by mistake, is not a second delivery.
  if (account.delivered.at(-1)?.id === id) return;
  const came = [...parcel.lines];
  const missing = ordered.flatMap((line) => {
    const at = came.findIndex(({ product }) => product === line.product);
    const units = line.units - (at < 0 ? 0 : (came.splice(at, 1)[0] as Line).units);
    return units > 0 ? { ...line, units } : [];
  });
  const [day, overcharge] = [dayOf(now), Math.max(0, (payment?.amount ?? 0) - totalOf(ordered))];
  const delivery = {
    id,
    day,
    promisedDay: payment?.promisedDay ?? day,
    lines: ordered,
    missing,
    overcharge,
    wrongClaims: 0,
  };
  account.delivered = [...account.delivered, delivery].slice(-DELIVERIES_KEPT);
  account.bought += totalOf(ordered);
});

export const orderRescheduled = commerceEvents["order-rescheduled"].define(
  (world: Buying, { id, deliverOn, promisedDay }) => {
    const order = orderIn(world, id);
    order.deliverOn = deliverOn;
    if (order.payment && promisedDay !== undefined) order.payment.promisedDay = promisedDay;
  },
);

export const invoiceCorrected = commerceEvents["invoice-corrected"].define((world: Buying, { id, total }) => {
  const order = orderIn(world, id);
  order.total = total;
  if (order.payment) order.payment.amount = Math.min(order.payment.amount, total);
});

export const claimHeard = commerceEvents["claim-heard"].define((world: Buying, claim) => {
  const delivery = accountIn(world, claim.supplier).delivered.find(({ id }) => id === claim.id) as Delivery;
  delivery.missing = delivery.missing.filter(({ product }) => !claim.products.includes(product));
  delivery.overcharge -= claim.overpaid;
  if (claim.products.length === 0 && claim.overpaid === 0) delivery.wrongClaims++;
});

export const goodwillLost = commerceEvents["goodwill-lost"].define((world: Buying, lost) => {
  accountIn(world, lost.supplier).offendedUntil = lost.untilDay;
});

export const orderClosed = commerceEvents["order-closed"].define(({ purchasing }: Buying, { id }) => {
  purchasing.open = purchasing.open.filter((order) => order.id !== id);
});

export const accountAdjusted = commerceEvents["account-adjusted"].define((world: Buying, change) => {
  const account = accountIn(world, change.supplier);
  account.charged += change.charged;
  account.overcharged += change.overcharged;
});
