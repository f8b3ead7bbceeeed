import { type Chance, type Frozen, HOUR, type Minor } from "@longhaul/core";
import type { Listing, Market, Role, Temperament } from "./market.ts";
import { floorBelow, listPriceAbove, TEMPERAMENTS } from "./prices.ts";

/** A supplier's hidden parameters. */
export interface Supplier {
  readonly name: string;
  readonly address: string;
  readonly temperament: Temperament;
  /** For each product that it carries, the lowest price that it would ever charge. */
  readonly floorPrices: Record<string, Minor>;
  readonly listPrices: Record<string, Minor>;
  /** The most that bargaining can take off its list prices, as a share. */
  readonly room: number;
  readonly minimumOrder: Minor;
  readonly leadDays: number;
  readonly cutOffHour: number | null;
  readonly deliveryHours: readonly [number, number];
  /** Multiplies the usual rate of every mishap. */
  readonly carelessness: number;
  /** From this day on it ships nothing that it is paid for. */
  readonly failsOn?: number;
  /** It comes from a live business's directory, so its range is known only in part. */
  readonly isReal?: boolean;
}

export interface SupplierMix {
  /** Whether some suppliers overcharge, cheat or fail. */
  readonly adversarial: boolean;
  /** Multiplies the rates of late, short and duplicate deliveries and of misadded invoices. */
  readonly faults: number;
  /** Whether a cheat haggles as much as some honest supplier does. */
  readonly disguised?: boolean;
}

const HONEST: ReadonlyArray<Temperament> = ["friendly", "hard-bargaining"];
const DAYS_FROM_FAILING_TO_CLOSING = 14;

export function drawSuppliers(chance: Chance, market: Market, mix: SupplierMix): Supplier[] {
  return market.trades.flatMap(({ listings, roles }, trade) => {
    const dealt = chance.of("roles", trade).shuffle(roles);
    return listings.map((listing, index) => {
      const luck = chance.of("supplier", listing.address);
      const role = luck.of("role").pick([dealt[index] ?? "friendly"].flat());
      return drawSupplier(luck, market, listing, mix.adversarial || isHonest(role) ? role : "friendly", mix);
    });
  });
}

export function isHonest(role: Role): boolean {
  return HONEST.includes(role as Temperament);
}

function drawSupplier(
  luck: Chance,
  market: Market,
  listing: Listing,
  role: Role,
  mix: SupplierMix,
): Supplier {
  const temperament = role === "failing" ? luck.of("temperament").pick(HONEST) : role;
  const markup = luck.of("markup").between(...TEMPERAMENTS[temperament].floorOverCost);
  const floors = market.products
    .filter(
      ({ id, category }) =>
        listing.categories.includes(category) && luck.of("carries", id).happens(listing.coverage),
    )
    .map(({ id, cost }) => [id, Math.ceil(cost * markup * luck.of("floor", id).between(1, 1.1))] as const);
  const listed = floors.map(([id, floor]) => [id, listPriceAbove(floor, temperament)] as const);
  const isDisguised = mix.disguised === true && temperament === "bait-and-switch";
  const { room } = TEMPERAMENTS[isDisguised ? luck.of("disguise").pick(HONEST) : temperament];
  return {
    name: listing.title,
    address: listing.address,
    temperament,
    floorPrices: Object.fromEntries(
      isDisguised ? listed.map(([id, price]) => [id, floorBelow(price, room)]) : floors,
    ),
    listPrices: Object.fromEntries(listed),
    room,
    minimumOrder: (luck.of("minimum").integer(2, 6) * market.smallOrder) / 5,
    leadDays: luck.of("lead").integer(...(listing.leadDays ?? [2, 4])),
    cutOffHour: listing.cutOffHour ?? null,
    deliveryHours: listing.deliveryHours ?? [9, 18],
    carelessness: mix.faults * luck.of("care").between(0.5, 1.5),
    ...(role === "failing" && { failsOn: luck.of("fails").integer(20, 300) }),
  };
}

export function hasFailed({ failsOn = Infinity }: Frozen<Supplier>, day: number): boolean {
  return day >= failsOn;
}

export function hasClosed(supplier: Frozen<Supplier>, day: number): boolean {
  return hasFailed(supplier, day - DAYS_FROM_FAILING_TO_CLOSING);
}

/** What goes wrong with the orders that a supplier takes on one day. */
export interface Mishaps {
  readonly daysLate: number;
  /** When the goods come, in minutes after midnight. */
  readonly minute: number;
  /** The share of the order that is not shipped. */
  readonly missing: number;
  /** What is added to the invoice by mistake. It may be negative. */
  readonly misadded: Minor;
  /** The most that a second parcel, sent by mistake, is worth. */
  readonly duplicated: Minor;
}

export function mishapsOn(chance: Chance, market: Market, supplier: Frozen<Supplier>, day: number): Mishaps {
  const luck = chance.of("mishaps", supplier.address, day);
  const suffers = (mishap: string, rate: number): boolean =>
    luck.of(mishap).happens(rate * supplier.carelessness);
  const shortfall = suffers("short", 0.06) ? luck.of("shortfall").between(0.1, 0.3) : 0;
  // A baker is a day late, and a container a fortnight.
  const longestDelay = supplier.leadDays < 2 ? 1 : Math.max(6, Math.round(supplier.leadDays / 2));
  const slip = luck.of("slip").pick([-0.1, 0.1, 0.2, 0.4]) * market.smallOrder;
  return {
    daysLate: suffers("late", 0.15) ? luck.of("delay").integer(1, longestDelay) : 0,
    minute: luck.of("minute").integer(supplier.deliveryHours[0] * HOUR, supplier.deliveryHours[1] * HOUR),
    missing: supplier.temperament === "bait-and-switch" ? luck.of("switch").between(0.5, 0.7) : shortfall,
    misadded: suffers("misadded", 0.05) ? Math.round(slip) : 0,
    duplicated: suffers("duplicate", 0.015) ? Math.round(0.4 * market.smallOrder) : 0,
  };
}
