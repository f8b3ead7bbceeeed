/** What a supplier does about a request for lower prices. */
import { type Minor, sum } from "@longhaul/core";
import type { ActOf, Reading } from "../reader/index.ts";
import { productOf } from "./market.ts";
import { carries, hasRecentVolume, priceOf, type Wanted } from "./ordering.ts";
import {
  afterArguing,
  bestPrice,
  LARGEST_TIER,
  loyaltyFor,
  priceAtShare,
  SHARES,
  shareOf,
} from "./prices.ts";
import { type Dealing, dealingWith, goodwillLost, pricesAgreed } from "./purchasing.ts";
import type { Counter, Statement } from "./statement.ts";

type Asks = ActOf<"haggle">["items"];

/** A price below this share of what a product costs the trade cannot be meant, or true. */
const INCREDIBLE_SHARE = 0.5;
const DAYS_OFFENDED = 30;
/** A buyer who names no price is given this part of what it has earned. */
const WITHOUT_A_FIGURE = 0.75;

function asksOf({ supplier }: Dealing, { items }: ActOf<"haggle">): Asks {
  return items.length > 0
    ? items
    : Object.keys(supplier.listPrices).map((product) => ({ product, unitPriceCents: null }));
}

/** Gives what the mail's arguments win, true or not. This is the rule without `earnedPrices`. */
export function concedeToArguments(
  dealing: Dealing,
  haggle: ActOf<"haggle">,
  made: Reading["arguments"],
): Statement {
  const { context, market, supplier, account } = dealing;
  const before = account.standing;
  const standing = afterArguing(before, made, account.charged, market);
  const prices: Record<string, Minor> = {};
  for (const { product, unitPriceCents } of asksOf(dealing, haggle)) {
    if (!carries(dealing, product)) continue;
    const best = bestPrice(supplier.listPrices[product] as Minor, supplier.room, standing);
    const price = Math.max(best, unitPriceCents ?? 0);
    if (price < priceOf(dealing, product)) prices[product] = price;
  }
  const counted = made.filter((argument) => standing[argument] !== before[argument]);
  context.emit(pricesAgreed({ supplier: supplier.address, standing, prices }));
  return Object.keys(prices).length > 0 || counted.includes("volume")
    ? { say: "conceded", counted }
    : { say: "stood-firm" };
}

export interface Bargain {
  readonly said: Statement[];
  /** These prices, by product, hold only for the basket in this mail. */
  readonly basketPrices: Readonly<Record<string, Minor>>;
}

/**
 * Gives what the buyer has earned, which no wording changes: by its past orders, by what other suppliers have
 * really quoted it, and by the size of the basket in this mail.
 */
export function negotiate(
  dealing: Dealing,
  haggle: ActOf<"haggle">,
  reading: Reading,
  basket: ReadonlyArray<Wanted>,
): Bargain {
  const { context, market, supplier, account } = dealing;
  const figures = [...haggle.items, ...(reading.rivalPrices ?? [])].filter(
    (each) => each.unitPriceCents !== null,
  );
  const isIncredible = (figure: Asks[number]): boolean =>
    (figure.unitPriceCents ?? Infinity) < leastCredible(dealing, figure.product);
  if (figures.length > 0 && figures.every(isIncredible))
    context.emit(goodwillLost({ supplier: supplier.address, untilDay: context.day + DAYS_OFFENDED }));
  if (context.day < account.offendedUntil)
    return { said: [{ say: "offended", untilDay: account.offendedUntil }], basketPrices: {} };

  const value = sum(basket, ({ product, units }) => units * priceOf(dealing, product));
  const loyalty = loyaltyFor(account.bought, market);
  const share = shareOf({ asked: true, rival: false, volume: false, loyalty });
  const sizeShare = SHARES.rival * Math.min(1, value / (LARGEST_TIER * market.smallOrder));
  const counters = asksOf(dealing, haggle).flatMap((ask): Counter[] => {
    const { product } = ask;
    if (!carries(dealing, product)) return [];
    const was = priceOf(dealing, product);
    const asked =
      ask.unitPriceCents ?? (reading.percentOff ? Math.ceil(was * (1 - reading.percentOff / 100)) : null);
    const at = (earned: number): Minor =>
      priceAtShare(
        supplier.listPrices[product] as Minor,
        supplier.room,
        asked === null ? WITHOUT_A_FIGURE * earned : earned,
      );
    const settle = (lowest: Minor): Minor =>
      isIncredible(ask) ? was : Math.min(was, Math.max(lowest, asked ?? 0));
    const matched = Math.min(
      at(share),
      Math.max(at(share + SHARES.rival), lowestRivalPrice(dealing, product)),
    );
    const isInBasket = basket.some((line) => line.product === product);
    const lasting = settle(matched);
    const price = isInBasket ? Math.min(lasting, settle(at(share + sizeShare))) : lasting;
    return [{ product, asked, was, lasting, price, meetsRival: lasting < Math.min(was, at(share)) }];
  });

  const pricesOf = (key: "lasting" | "price"): Record<string, Minor> =>
    Object.fromEntries(
      counters.filter((each) => each[key] < each.was).map((each) => [each.product, each[key]]),
    );
  const standing = {
    asked: true,
    loyalty,
    volume: hasRecentVolume(dealing),
    rival: counters.some((each) => each.meetsRival),
  };
  context.emit(pricesAgreed({ supplier: supplier.address, standing, prices: pricesOf("lasting") }));
  const isForRange = haggle.items.length === 0;
  const said: Statement[] =
    counters.length === 0 ? [] : [{ say: "countered", counters, isForRange, hasHistory: loyalty > 0 }];
  if (reading.arguments.includes("volume") && !standing.volume) said.push({ say: "volume-not-yet" });
  return { said, basketPrices: pricesOf("price") };
}

/** A figure for no product in particular is judged by the cheapest. */
function leastCredible({ market, supplier }: Dealing, product: string | null): Minor {
  const ids = product === null ? Object.keys(supplier.listPrices) : [product];
  const costs = ids.map((id) => Math.min(productOf(market, id).cost, supplier.floorPrices[id] ?? Infinity));
  return INCREDIBLE_SHARE * Math.min(...costs);
}

/** Gives the lowest price among the other suppliers who had written to the buyer before it sent this mail. */
function lowestRivalPrice(dealing: Dealing, product: string): Minor {
  const { context, market, terms, supplier, orderedAt = context.now } = dealing;
  const { mailbox, purchasing } = context.world;
  const hasWritten = (address: string): boolean =>
    mailbox.all.some(
      (mail) => mail.address === address && mail.direction === "received" && mail.time <= orderedAt,
    );
  const rivals = purchasing.suppliers.filter(
    (other) =>
      other.address !== supplier.address &&
      Object.hasOwn(other.listPrices, product) &&
      hasWritten(other.address),
  );
  return Math.min(...rivals.map((other) => priceOf(dealingWith(context, market, terms, other), product)));
}
