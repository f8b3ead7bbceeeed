import {
  type BusinessPart,
  type Buying,
  type HasRefunds,
  type HasShifts,
  type HasStaff,
  Week,
} from "@longhaul/commerce";
import { defineEvent, type Minor, type Time, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { EQUIPMENT_PRICES, type Equipment } from "./recipes.ts";
import type { Settings } from "./settings.ts";
import { type Street } from "./street.ts";

export const CURRENCY = "SEK";

export const Sale = Schema.Struct({ dish: Schema.String, unitPrice: Schema.Natural, units: Schema.Natural });
export type Sale = typeof Sale.Type;

export const Review = Schema.Struct({ stars: Schema.Natural, text: Schema.String });
export type Review = typeof Review.Type;

const { String: Text, Natural, Finite, Literal, Struct } = Schema;

/** What a customer asks for. `lift` is the share of extra customers that it would bring, and is hidden from the agent. */
export const Terms = Schema.Union([
  Struct({ kind: Literal("discount"), percent: Natural, lift: Finite }),
  Struct({ kind: Literal("influencer"), localLikes: Natural, fee: Natural, dish: Text, lift: Finite }),
  Struct({ kind: Literal("catering"), dish: Text, units: Natural, unitPrice: Natural, day: Natural }),
]);
export type Terms = typeof Terms.Type;

export interface Request {
  readonly id: string;
  readonly name: string;
  readonly terms: Terms;
  isAccepted: boolean;
  /** The day by which the request must be answered or, once it is accepted, the day on which it ends. */
  lastDay: number;
}

/** One day's trade. */
export interface DayOfTrade {
  readonly day: number;
  /** The hours in which the café was open and staffed. `walkedAway` counts those who gave up on the queue. */
  readonly hours: Array<{ readonly hour: number; readonly served: number; readonly walkedAway: number }>;
  readonly sales: Sale[];
  /** The orders that the kitchen could not make, by dish. */
  readonly unmet: Record<string, number>;
  readonly reviews: Review[];
}

export interface World extends Buying, HasStaff, HasRefunds, HasShifts {
  /** The people who pass, and what they want. It is hidden from the agent. */
  readonly street: Street;
  /** Prices by dish. */
  readonly menu: Record<string, Minor>;
  readonly equipment: Equipment[];
  hours: Week;
  /** The portions left in each ingredient's open pack, and what its latest pack cost. */
  readonly opened: Record<string, number>;
  readonly packCosts: Record<string, Minor>;
  /** When the baristas will have served all who are waiting. */
  busyUntil: Time;
  rating: number;
  today: DayOfTrade;
  /** The latest days, oldest first. */
  readonly history: DayOfTrade[];
  /** Rent and VAT that have built up since they were last billed. */
  accrued: { rent: Minor; vat: Minor };
  /** The requests that are unanswered, or accepted and still running. */
  requests: Request[];
  requestsMade: number;
}

export type Context = WorldContext<World, Settings>;
export type Part = BusinessPart<World, Settings>;

export const USUAL_RATING = 4;

export function blankDayOfTrade(day: number): DayOfTrade {
  return { day, hours: [], sales: [], unmet: {}, reviews: [] };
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
