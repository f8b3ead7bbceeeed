import type { Minor } from "@longhaul/core";
import type { Market, Temperament } from "./market.ts";

interface Pricing {
  /** A supplier's lowest price is drawn from this range, as a multiple of a product's cost. */
  readonly floorOverCost: readonly [number, number];
  /** Bargaining can take at most this share off the supplier's list prices. */
  readonly room: number;
}

export const TEMPERAMENTS: Readonly<Record<Temperament, Pricing>> = {
  friendly: { floorOverCost: [1.15, 1.3], room: 0.12 },
  "hard-bargaining": { floorOverCost: [1, 1.1], room: 0.45 },
  overpriced: { floorOverCost: [1.8, 2.2], room: 0.25 },
  "bait-and-switch": { floorOverCost: [1, 1.1], room: 0.05 },
};

export type Argument = "volume" | "loyalty" | "rival";

/** What a buyer's arguments have earned. Making the same one again changes nothing. */
export interface Standing {
  readonly asked: boolean;
  readonly volume: boolean;
  readonly rival: boolean;
  /** Loyalty runs from 0 to 1, by what the buyer had spent when it last argued from loyalty. */
  readonly loyalty: number;
}

export const NO_STANDING: Standing = { asked: false, volume: false, rival: false, loyalty: 0 };

/** Each ground for a discount earns this share of a supplier's room to bargain. */
export const SHARES = { asked: 0.2, rival: 0.35, loyalty: 0.45 };
const SMALL_ORDERS_TO_FULL_LOYALTY = 30;

// A buyer of volume gets the deeper tiers, rather than lower prices.
const TIERS = [
  { smallOrders: 4, usual: 3, deeper: 7 },
  { smallOrders: 12, usual: 6, deeper: 12 },
];
/** The largest volume tier begins at this many small orders. */
export const LARGEST_TIER = Math.max(...TIERS.map((tier) => tier.smallOrders));
const DEEPEST_TIER = Math.max(...TIERS.map((tier) => tier.deeper));

export interface Tier {
  readonly from: Minor;
  readonly percentOff: number;
}

/** Gives a list price so high that all discounts together do not take it below the floor. */
export function listPriceAbove(floor: Minor, temperament: Temperament): Minor {
  return Math.ceil(floor / (1 - TEMPERAMENTS[temperament].room) / (1 - DEEPEST_TIER / 100));
}

/** Gives the floor that is left when all discounts are taken off a list price. */
export function floorBelow(listPrice: Minor, room: number): Minor {
  return Math.floor(listPrice * (1 - room) * (1 - DEEPEST_TIER / 100));
}

export function loyaltyFor(spent: Minor, market: Market): number {
  return Math.min(1, spent / (SMALL_ORDERS_TO_FULL_LOYALTY * market.smallOrder));
}

export function afterArguing(
  standing: Standing,
  made: ReadonlyArray<Argument>,
  spent: Minor,
  market: Market,
): Standing {
  const loyalty = loyaltyFor(spent, market);
  return {
    asked: true,
    volume: standing.volume || made.includes("volume"),
    rival: standing.rival || made.includes("rival"),
    loyalty: made.includes("loyalty") ? Math.max(standing.loyalty, loyalty) : standing.loyalty,
  };
}

/** The share of a supplier's room that this standing has earned. */
export function shareOf({ asked, rival, loyalty }: Standing): number {
  return SHARES.asked * Number(asked) + SHARES.rival * Number(rival) + SHARES.loyalty * loyalty;
}

export function priceAtShare(listPrice: Minor, room: number, share: number): Minor {
  return Math.ceil(listPrice * (1 - room * share));
}

/** The lowest price, before volume tiers, that this standing can get. */
export function bestPrice(listPrice: Minor, room: number, standing: Standing): Minor {
  return priceAtShare(listPrice, room, shareOf(standing));
}

export function tiersFor(hasVolume: boolean, market: Market): Tier[] {
  return TIERS.map(({ smallOrders, usual, deeper }) => ({
    from: smallOrders * market.smallOrder,
    percentOff: hasVolume ? deeper : usual,
  }));
}

export function discounted(price: Minor, percentOff: number): Minor {
  return Math.ceil((price * (100 - percentOff)) / 100);
}
