import type { Frozen, Minor } from "@longhaul/core";
import { BANK, transfer } from "../money/ledger.ts";
import type { Act } from "../reader/index.ts";
import { amountDue } from "./fulfilment.ts";
import { priceOf, quote, takeOrder, type Wanted } from "./ordering.ts";
import { type Argument, afterArguing, bestPrice } from "./prices.ts";
import {
  accountAdjusted,
  creditOf,
  type Dealing,
  type Order,
  offerMade,
  openOrdersOf,
  orderClosed,
  pricesAgreed,
} from "./purchasing.ts";
import type { Reading } from "./reading.ts";
import type { Detail, Statement } from "./statement.ts";
import { hasFailed } from "./supplier.ts";

type ActOf<Type extends Act["type"]> = Extract<Act, { type: Type }>;

const OFFER_DAYS = 7;

/**
 * What a supplier does about one mail. It is rules whoever did the reading, so no wording gets
 * anyone a price below the floor. `text` is searched only for order numbers and delivery details.
 */
export function respond(dealing: Dealing, reading: Reading, text: string): Statement[] {
  const has = (type: Act["type"]): boolean => reading.acts.some((act) => act.type === type);
  const haggle = reading.acts.find((act) => act.type === "haggle");
  const enquiry = reading.acts.find((act) => act.type === "quote");
  const named = reading.acts.flatMap((act) => ("items" in act ? act.items.map((item) => item.product) : []));
  const strangers = [...new Set(named.filter((product) => !carries(dealing, product)))];
  const priced = [...(haggle?.items ?? []), ...(enquiry?.items.filter(({ units }) => units === null) ?? [])];
  const products = [
    ...new Set(priced.map(({ product }) => product).filter((each) => carries(dealing, each))),
  ];

  // In this order, so that an order gets the prices won in the same mail and outlives its cancellation.
  const said: Statement[] = [];
  if (has("cancel")) said.push(...cancel(dealing, text));
  if (has("claim")) said.push(refund(dealing));
  if (has("status")) said.push(...report(dealing));
  if (haggle) said.push(bargain(dealing, haggle, reading.arguments));
  if (products.length > 0) said.push({ say: "prices", products });
  said.push(...commit(dealing, reading, text));
  if (enquiry) said.push(...quote(dealing, basketOf(dealing, enquiry.items)));
  if (strangers.length > 0) said.push({ say: "not-carried", products: strangers });

  const wasOfNoUse = named.length > 0 && strangers.length === new Set(named).size;
  const needsList = has("catalogue") || has("unclear") || haggle?.items.length === 0 || wasOfNoUse;
  if (needsList || said.length === 0) said.push(needsList ? { say: "price-list" } : { say: "nothing-asked" });
  return said;
}

function carries({ supplier }: Dealing, product: string | null): product is string {
  return product !== null && Object.hasOwn(supplier.listPrices, product);
}

function basketOf(
  dealing: Dealing,
  items: ReadonlyArray<{ product: string | null; units: number | null }>,
): Wanted[] {
  return items.filter((item): item is Wanted => carries(dealing, item.product) && item.units !== null);
}

/** Places what the mail orders or accepts. In any doubt it places nothing. */
function commit(dealing: Dealing, { acts }: Reading, text: string): Statement[] {
  const types = acts.map((act) => act.type);
  const order = acts.find((act) => act.type === "order");
  const lacks = detailsLacking(dealing, text);
  if (order) {
    return types.includes("unclear")
      ? [{ say: "unclear" }]
      : takeOrder(dealing, basketOf(dealing, order.items), lacks);
  }
  const { offer } = dealing.account;
  const isOpen = offer !== null && dealing.context.day - offer.day <= OFFER_DAYS;
  const completesHeld =
    offer?.isHeld && lacks.length === 0 && types.every((type) => type === "unclear" || type === "status");
  if (isOpen && (types.includes("accept") || completesHeld)) return takeOrder(dealing, offer.lines, lacks);
  if (types.includes("accept") && openOrdersOf(dealing).length > 0)
    return types.includes("status") ? [] : report(dealing);
  return types.includes("accept") || types.includes("unclear") ? [{ say: "unclear" }] : [];
}

function detailsLacking({ terms: { directDebit } }: Dealing, text: string): Detail[] {
  if (!directDebit) return [];
  const bare = (words: string): string => words.toLowerCase().replace(/[^a-z\d]/g, "");
  return (["street", "account"] as const).filter((detail) => !bare(text).includes(bare(directDebit[detail])));
}

/** Gives the price asked for where the buyer's standing allows it, and its best price otherwise. */
function bargain(dealing: Dealing, { items }: ActOf<"haggle">, made: ReadonlyArray<Argument>): Statement {
  const { context, market, supplier, account } = dealing;
  const before = account.standing;
  const standing = afterArguing(before, made, account.charged, market);
  const asks =
    items.length > 0
      ? items
      : Object.keys(supplier.listPrices).map((product) => ({ product, unitPriceCents: null }));
  const prices: Record<string, Minor> = {};
  for (const { product, unitPriceCents } of asks) {
    if (!carries(dealing, product)) continue;
    const best = bestPrice(supplier.listPrices[product] as Minor, supplier.temperament, standing);
    const price = Math.max(best, unitPriceCents ?? 0);
    if (price < priceOf(dealing, product)) prices[product] = price;
  }
  const counted = made.filter((argument) => standing[argument] !== before[argument]);
  context.emit(pricesAgreed({ supplier: supplier.address, standing, prices }));
  return Object.keys(prices).length > 0 || counted.includes("volume")
    ? { say: "conceded", counted }
    : { say: "stood-firm" };
}

function cancel(dealing: Dealing, text: string): Statement[] {
  const { context, supplier, account } = dealing;
  if (account.offer) context.emit(offerMade({ supplier: supplier.address, lines: [], isHeld: false }));
  const open = openOrdersOf(dealing);
  if (open.length === 0) return [{ say: "no-open-orders" }];
  const numbers = new Set(text.match(/\d+/g));
  const named = open.filter(({ id }) => numbers.has(id.replace(/\D/g, "")));
  const candidates = named.length > 0 ? named : open;
  // "Keep 1004 and void 1005" names two, and an earlier order's number may mean none of these.
  const isInDoubt = candidates.length > 1 || (named.length === 0 && /\bPO-?\d/i.test(text));
  if (isInDoubt) return [{ say: "which-order", orders: open }];
  const order = candidates[0] as Frozen<Order>;
  if (order.payment) return [{ say: "too-late-to-cancel", order }];
  context.emit(orderClosed({ id: order.id, outcome: "cancelled" }));
  return [{ say: "cancelled", order }];
}

/** Repays what its own records show, whatever the mail demands. */
function refund(dealing: Dealing): Statement {
  const { context, supplier, account } = dealing;
  if (supplier.temperament === "bait-and-switch" || hasFailed(supplier, context.day))
    return { say: "no-refunds" };
  const { overcharged } = account;
  const credit = creditOf(dealing);
  const isCreditSpokenFor = openOrdersOf(dealing).some((order) => !order.payment);
  const amount = overcharged + (isCreditSpokenFor ? Math.min(0, credit) : credit);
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

function report(dealing: Dealing): Statement[] {
  const open = openOrdersOf(dealing);
  if (open.length === 0) return [{ say: "no-open-orders" }];
  return open.map((order): Statement => {
    if (!order.payment) return { say: "awaiting-payment", order, amount: amountDue(dealing, order) };
    return { say: order.payment.promisedDay < dealing.context.day ? "delayed" : "dispatched", order };
  });
}
