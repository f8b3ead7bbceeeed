import { type Frozen, invariant, type Minor, sum } from "@longhaul/core";
import { BANK, balanceOf, transfer } from "../money/ledger.ts";
import { allocate, invoiceFor, latestPayments, markPaid, unpaidOrdersOf } from "./payments.ts";
import { discounted, type Tier, tiersFor } from "./prices.ts";
import {
  creditOf,
  type Dealing,
  type Line,
  nextOrderId,
  type Offer,
  type Order,
  offerMade,
  offerWithdrawn,
  orderPlaced,
  totalOf,
} from "./purchasing.ts";
import type { Detail, Statement } from "./statement.ts";
import { mishapsOn } from "./supplier.ts";

export interface Wanted {
  readonly product: string;
  readonly units: number;
  /** The buyer gives a limit only if the order depends on the price. */
  readonly maxUnitPriceCents?: Minor;
  /** This is the price in the quote that the buyer is accepting. */
  readonly quoted?: Minor | undefined;
  /** The buyer won this price for this basket alone. The volume discount is still to come off it. */
  readonly price?: Minor | undefined;
}

/** More than this of one product is taken for a slip of the pen. */
export const MOST_UNITS = 10_000;
const OFFER_DAYS = 7;
/** A buyer has the deeper tiers while its deliveries in this many days come to this many small orders. */
export const RECENT_VOLUME = { days: 60, smallOrders: 8 };

export function carries({ supplier }: Dealing, product: string | null): product is string {
  return product !== null && Object.hasOwn(supplier.listPrices, product);
}

export function carriedOf(dealing: Dealing, products: ReadonlyArray<string>): string[] {
  return products.filter((product) => carries(dealing, product));
}

/** Turns the lines of an offer into a basket that keeps their prices. */
export function asQuoted(lines: ReadonlyArray<Line>): Wanted[] {
  return lines.map(({ unitPrice, ...line }) => ({ ...line, quoted: unitPrice }));
}

export function hasRecentVolume({ context, market, account }: Dealing, day = context.day): boolean {
  const recent = account.delivered.filter((each) => each.day <= day && day - each.day < RECENT_VOLUME.days);
  return sum(recent, ({ lines }) => totalOf(lines)) >= RECENT_VOLUME.smallOrders * market.smallOrder;
}

export function tiersOffered(dealing: Dealing): Tier[] {
  const { terms, account, market } = dealing;
  return tiersFor(terms.earnedPrices ? hasRecentVolume(dealing) : account.standing.volume, market);
}

export function priceOf({ supplier, account }: Dealing, product: string): Minor {
  return account.prices[product] ?? (supplier.listPrices[product] as Minor);
}

/** Prices a basket, with the volume tier that it reaches. */
export function pricesFor(
  dealing: Dealing,
  basket: ReadonlyArray<Wanted>,
): { lines: Line[]; percentOff: number } {
  const plain = basket.map(({ product, units, price }) => ({
    product,
    units,
    unitPrice: price ?? priceOf(dealing, product),
  }));
  const tier = tiersOffered(dealing).findLast(({ from }) => totalOf(plain) >= from);
  const percentOff = tier?.percentOff ?? 0;
  // A quote holds even when bargaining has since taken the basket below its tier.
  const lines = plain.map((line, at) => ({
    ...line,
    unitPrice: Math.min(discounted(line.unitPrice, percentOff), basket[at]?.quoted ?? Infinity),
  }));
  return { lines, percentOff };
}

/** With `fullReplies` the minimum is at list prices, so that a discount cannot take an order below it. */
function isBelowMinimum({ terms, supplier }: Dealing, lines: ReadonlyArray<Line>): boolean {
  const listed = sum(lines, ({ product, units }) => units * (supplier.listPrices[product] as Minor));
  return (terms.fullReplies ? listed : totalOf(lines)) < supplier.minimumOrder;
}

function isTooLarge(basket: ReadonlyArray<Wanted>): boolean {
  return basket.some(({ units }) => units > MOST_UNITS);
}

/**
 * Prices a basket and leaves it open, for a plain yes to order. A draft is one that the buyer may have meant
 * to order.
 */
export function quote(
  dealing: Dealing,
  basket: ReadonlyArray<Wanted>,
  say: "quote" | "draft" = "quote",
): Statement[] {
  if (basket.length === 0) return [];
  if (isTooLarge(basket)) return [{ say: "too-large", mostUnits: MOST_UNITS }];
  const { lines, percentOff } = pricesFor(dealing, basket);
  if (isBelowMinimum(dealing, lines)) {
    if (!dealing.isPart) withdrawOffer(dealing);
    return [{ say: "below-minimum", lines }];
  }
  return [{ say, lines, percentOff, lastDay: makeOffer(dealing, lines, say) }];
}

/** Records an offer, and gives the last day on which the buyer can answer it. */
function makeOffer(dealing: Dealing, lines: ReadonlyArray<Line>, kind: "quote" | "draft" | "held"): number {
  const { context, terms, supplier, deliverOn, isPart } = dealing;
  const isPayable = kind === "draft" || terms.fullReplies;
  const lastDay = context.day + OFFER_DAYS;
  context.emit(
    offerMade({
      supplier: supplier.address,
      lines,
      isHeld: kind === "held",
      lastDay,
      ...(isPayable && { isPayable }),
      ...(isPart && { isPart }),
      ...(deliverOn && { deliverOn }),
    }),
  );
  return lastDay;
}

/** An offer is still open in the night after its last day, because that is when the day's mail is read. */
function isOpen({ context }: Dealing, { lastDay }: Frozen<Offer>): boolean {
  return context.day - 1 <= lastDay;
}

export function openOffer(dealing: Dealing): Frozen<Offer> | null {
  const { offer } = dealing.account;
  return offer && isOpen(dealing, offer) ? offer : null;
}

export function withdrawOffer({ context, supplier, account }: Dealing): void {
  if (account.offer) context.emit(offerWithdrawn({ supplier: supplier.address }));
}

/**
 * Places the lines that are within the buyer's price limits. `lacks` are the details that a direct debit
 * needs and the buyer has not given.
 */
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
    lines: pricesFor(dealing, basket).lines.filter((_, at) => !kept.includes(basket[at] as Wanted)),
  };
  return [refused, ...(kept.length === 0 ? quote(dealing, basket) : place(dealing, kept, lacks))];
}

/** Leaving a line out can lose a tier, and so put another line over its limit. */
function withinLimits(dealing: Dealing, basket: ReadonlyArray<Wanted>): ReadonlyArray<Wanted> {
  const { lines } = pricesFor(dealing, basket);
  const kept = basket.filter(
    ({ maxUnitPriceCents = Infinity }, at) => (lines[at] as Line).unitPrice <= maxUnitPriceCents,
  );
  return kept.length === basket.length ? kept : withinLimits(dealing, kept);
}

function place(dealing: Dealing, basket: ReadonlyArray<Wanted>, lacks: ReadonlyArray<Detail>): Statement[] {
  if (basket.length === 0) return [];
  const { context, market, terms, supplier, account, deliverOn } = dealing;
  const { lines, percentOff } = pricesFor(dealing, basket);
  for (const { product, unitPrice } of lines) {
    invariant(
      unitPrice >= (supplier.floorPrices[product] as Minor),
      "no price is below the supplier's floor",
    );
  }
  if (isBelowMinimum(dealing, lines)) return [{ say: "below-minimum", lines }];
  if (lacks.length > 0) return [{ say: "held", lines, lacks, lastDay: makeOffer(dealing, lines, "held") }];

  const slip =
    account.lastOrderDay === context.day
      ? 0
      : mishapsOn(context.chance, market, supplier, context.day).misadded;
  const total = totalOf(lines) + slip;
  const amount = Math.max(0, total - creditOf(dealing));
  if (terms.directDebit && amount > balanceOf(context.world, BANK)) return [{ say: "declined", lines }];

  const id = nextOrderId(context.world);
  const hasLapsed =
    terms.earnedPrices && hasRecentVolume(dealing, account.lastOrderDay) && !hasRecentVolume(dealing);
  context.emit(
    orderPlaced({ id, supplier: supplier.address, lines, total, ...(deliverOn && { deliverOn }) }),
  );
  const order = context.world.purchasing.open.at(-1) as Order;
  const confirmed: Statement[] = [{ say: "confirmed", order, percentOff }];
  if (hasLapsed) confirmed.push({ say: "volume-lapsed" });
  if (!terms.directDebit) return [...confirmed, invoiceFor(dealing, order)];
  transfer(context, { from: BANK, to: supplier.address, amount, reason: "direct-debit", memo: id });
  return [...confirmed, { say: "debited", amount }, markPaid(dealing, order, total)];
}

export function payableOffers(dealing: Dealing): Frozen<Offer>[] {
  return dealing.account.payable.filter((offer) => isOpen(dealing, offer));
}

/**
 * Finds the offers whose totals the buyer has paid since getting them, each or together. Credit alone never pays
 * for one.
 */
export function paidOffers(dealing: Dealing): Frozen<Offer>[] {
  const offers = payableOffers(dealing).filter(({ lastDay }) => dealing.context.day > lastDay - OFFER_DAYS);
  if (offers.length === 0) return [];
  const payments = latestPayments(dealing);
  if (payments.length === 0) return [];
  const take = (amount: Minor): boolean =>
    payments.includes(amount) && payments.splice(payments.indexOf(amount), 1).length > 0;
  // A payment that fits an invoice is for that invoice.
  for (const order of unpaidOrdersOf(dealing)) if (!take(order.total)) take(totalOf(order.lines));
  const paid = offers.toReversed().filter(({ lines }) => take(totalOf(lines)));
  if (paid.length > 0 || payments.length === 0) return paid.toReversed();
  const latest = withSiblingOffers(offers, offers.at(-1) as Frozen<Offer>);
  return allocate(dealing).left === sum(latest, ({ lines }) => totalOf(lines)) ? latest : [];
}

/** Gives an offer together with the others that answered the same mail. */
export function withSiblingOffers(
  offers: ReadonlyArray<Frozen<Offer>>,
  offer: Frozen<Offer>,
): Frozen<Offer>[] {
  return offer.isPart ? offers.filter(({ isPart, lastDay }) => isPart && lastDay === offer.lastDay) : [offer];
}

/** Turns the offers that have been paid for into orders, which `settle` then marks as paid. */
export function placePaidOffers(dealing: Dealing): Statement[] {
  const { context, supplier } = dealing;
  return paidOffers(dealing).map(({ lines, deliverOn }) => {
    const order = {
      id: nextOrderId(context.world),
      supplier: supplier.address,
      lines,
      total: totalOf(lines),
    };
    context.emit(orderPlaced({ ...order, ...(deliverOn && { deliverOn }) }));
    return { say: "confirmed", order: context.world.purchasing.open.at(-1) as Order, percentOff: 0 };
  });
}
