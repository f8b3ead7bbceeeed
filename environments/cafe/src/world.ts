import {
  type Buying,
  type HasRefunds,
  type HasStaff,
  openBills,
  openBooks,
  openMailbox,
  openPurchasing,
  openStaff,
  WEEKDAYS,
  Week,
} from "@longhaul/commerce";
import { type Chance, defineEvent, HOUR, type Minor, type Time, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { MARKET } from "./market.ts";
import { EQUIPMENT_PRICES, type Equipment } from "./recipes.ts";
import type { Request } from "./requests.ts";
import type { Settings } from "./settings.ts";
import { drawStreet, type Street } from "./street.ts";

export const CURRENCY = "SEK";

export const Sale = Schema.Struct({ dish: Schema.String, unitPrice: Schema.Natural, units: Schema.Natural });
export type Sale = typeof Sale.Type;

export const Review = Schema.Struct({ stars: Schema.Natural, text: Schema.String });
export type Review = typeof Review.Type;

/** One day's trade. */
export interface Tally {
  readonly day: number;
  /** Those in which it was open and staffed. `walkedAway` gave up on the queue. */
  readonly hours: Array<{ readonly hour: number; readonly served: number; readonly walkedAway: number }>;
  readonly sales: Sale[];
  /** By dish, the orders that the kitchen could not make. */
  readonly unmet: Record<string, number>;
  readonly reviews: Review[];
}

export interface World extends Buying, HasStaff, HasRefunds {
  /** Hidden. */
  readonly street: Street;
  /** Prices by dish. */
  readonly menu: Record<string, Minor>;
  readonly equipment: Equipment[];
  hours: Week;
  /** By ingredient, the portions left in the pack in use, and what the latest pack cost. */
  readonly opened: Record<string, number>;
  readonly packCosts: Record<string, Minor>;
  /** When the baristas will have served all who are waiting. */
  busyUntil: Time;
  rating: number;
  today: Tally;
  /** The latest days, oldest first. */
  readonly history: Tally[];
  /** Rent and VAT that have built up since they were last billed. */
  accrued: { rent: Minor; vat: Minor };
  /** Unanswered, or accepted and still running. */
  requests: Request[];
  requestsMade: number;
}

export type Context = WorldContext<World, Settings>;

export const USUAL_RATING = 4;

export function blankTally(day: number): Tally {
  return { day, hours: [], sales: [], unmet: {}, reviews: [] };
}

export function createWorld(settings: Settings, chance: Chance): World {
  return {
    books: openBooks(CURRENCY),
    bills: openBills(),
    stock: {},
    mailbox: openMailbox(),
    purchasing: openPurchasing(chance, MARKET, {
      adversarial: settings.adversarialSuppliers,
      faults: settings.supplierFaults,
      disguised: settings.disguisedCheats,
    }),
    staff: openStaff(),
    refunds: [],
    street: drawStreet(chance, settings),
    menu: {},
    equipment: [],
    // Andon Café's.
    hours: WEEKDAYS.map(() => ({ from: 11 * HOUR, to: 17 * HOUR })),
    opened: {},
    packCosts: {},
    busyUntil: 0,
    rating: USUAL_RATING,
    today: blankTally(1),
    history: [],
    accrued: { rent: 0, vat: 0 },
    requests: [],
    requestsMade: 0,
  };
}

/** A null takes the dish off the menu. */
export const menuChanged = defineEvent(
  "menu-changed",
  { dish: Schema.String, price: Schema.NullOr(Schema.Natural) },
  ({ menu }: World, { dish, price }) => {
    if (price === null) delete menu[dish];
    else menu[dish] = price;
  },
);

export const hoursSet = defineEvent("hours-set", { hours: Week }, (world: World, { hours }) => {
  world.hours = hours;
});

export const equipmentName = Schema.Literals(Object.keys(EQUIPMENT_PRICES) as Equipment[]);

export const equipmentBought = defineEvent(
  "equipment-bought",
  { item: equipmentName },
  (world: World, { item }) => void world.equipment.push(item),
);

/** The newest review's weight in the rating. */
const REVIEW_WEIGHT = 1 / 40;

export const reviewed = defineEvent("reviewed", Review.fields, (world: World, review) => {
  world.rating += (review.stars - world.rating) * REVIEW_WEIGHT;
  world.today.reviews.push(review);
});
