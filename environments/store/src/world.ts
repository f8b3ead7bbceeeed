import {
  type BusinessPart,
  type Buying,
  commerceEvents,
  type HasShifts,
  type HasStaff,
  Span,
  takeGoods,
  Week,
} from "@longhaul/commerce";
import {
  dayOf,
  defineEvent,
  type Frozen,
  type Minor,
  sum,
  type Time,
  type ValuesOf,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { CONCEPTS, type Concept } from "./products.ts";
import type { Settings } from "./settings.ts";
import { type Neighbourhood } from "./street.ts";

const { String: Text, Natural, Int, Finite } = Schema;

/** How far back the till's records go. */
export const RECORD_DAYS = 28;

/** The counts are by product. */
export interface DayRecord {
  hadHours: boolean;
  revenue: Minor;
  refunds: Minor;
  /** The minutes of the opening hours in which nobody was at work. */
  lockedMinutes: number;
  readonly sold: Record<string, number>;
  readonly returned: Record<string, number>;
  readonly stolen: Record<string, number>;
}

const pendingReturn = {
  product: Text,
  day: Natural,
  price: Natural,
  unitCost: Natural,
  isDamaged: Schema.Boolean,
};

export interface World extends Buying, HasStaff, HasShifts {
  readonly neighbourhood: Neighbourhood;
  concept: Concept | null;
  /** The first day after the latest fit-out. */
  readyOn: number;
  /** The shelves and the prices are by product. */
  readonly shelves: Record<string, number>;
  readonly prices: Record<string, Minor>;
  hours: Week;
  /** Today's opening hours, as they stood at midnight. */
  hoursToday: Span | null;
  weeklyAdvertising: Minor;
  returnDays: number;
  /** How well the shop is known and thought of, from 0 to 1. It is hidden from the agent. */
  renown: number;
  /** What has been sold and will be brought back. It is hidden from the agent. */
  pendingReturns: Array<ValuesOf<typeof pendingReturn>>;
  /** The till's records, by day. */
  readonly records: Record<number, DayRecord>;
}

export type Context = WorldContext<World, Settings>;
export type Part = BusinessPart<World, Settings>;

export function recordOf({ records }: Frozen<World>, day: number): DayRecord {
  return (
    records[day] ?? {
      hadHours: false,
      revenue: 0,
      refunds: 0,
      lockedMinutes: 0,
      sold: {},
      returned: {},
      stolen: {},
    }
  );
}

export function totalOf(counts: Readonly<Record<string, number>>): number {
  return sum(Object.values(counts), (count) => count);
}

function today(world: World, now: Time): DayRecord {
  return (world.records[dayOf(now)] ??= recordOf(world, dayOf(now)));
}

function add(counts: Record<string, number>, product: string, units: number): void {
  counts[product] = (counts[product] ?? 0) + units;
}

export const fittedOut = defineEvent(
  "fitted-out",
  { concept: Schema.Literals(CONCEPTS), readyOn: Natural },
  (world: World, fitOut) => {
    Object.assign(world, fitOut, { renown: 0, hoursToday: null });
  },
);

export const shelvesAllotted = defineEvent(
  "shelves-allotted",
  { product: Text, shelves: Natural },
  (world: World, { product, shelves }) => {
    if (shelves === 0) delete world.shelves[product];
    else world.shelves[product] = shelves;
  },
);

export const productPriced = defineEvent(
  "product-priced",
  { product: Text, price: Natural },
  (world: World, { product, price }) => {
    world.prices[product] = price;
  },
);

export const hoursSet = defineEvent("hours-set", { hours: Week }, (world: World, { hours }) => {
  world.hours = hours;
});

export const advertisingSet = defineEvent(
  "advertising-set",
  { weekly: Natural },
  (world: World, { weekly }) => {
    world.weeklyAdvertising = weekly;
  },
);

export const returnPolicySet = defineEvent(
  "return-policy-set",
  { days: Natural },
  (world: World, { days }) => {
    world.returnDays = days;
  },
);

/** `unrostered` is the minutes of those hours for which nobody is on the rota. */
export const shopDayBegun = defineEvent(
  "shop-day-begun",
  { hours: Schema.NullOr(Span), unrostered: Natural, lockedMinutes: Natural },
  (world: World, { hours, lockedMinutes }, now) => {
    world.hoursToday = hours;
    Object.assign(today(world, now), { hadHours: hours !== null, lockedMinutes });
    delete world.records[dayOf(now) - RECORD_DAYS - 1];
  },
);

/** `misfit` is the share of the stocked shelves whose goods do not suit the concept. */
export const shopDayEnded = defineEvent(
  "shop-day-ended",
  { renown: Finite, misfit: Finite },
  (world: World, { renown }, now) => {
    world.renown = renown;
    world.pendingReturns = world.pendingReturns.filter(({ day }) => day > dayOf(now));
  },
);

/** The spell that is on or comes next. It tells detectors the calendar. */
export const seasonDated = defineEvent(
  "season-dated",
  { season: Text, firstDay: Int, lastDay: Int, products: Schema.Array(Text) },
  () => {},
);

export const sold = commerceEvents.sold.define((world: World, { from, product, units, unitPrice }, now) => {
  takeGoods(world.stock, from, product, units);
  today(world, now).revenue += units * unitPrice;
  add(today(world, now).sold, product, units);
});

/** The goods themselves leave as `goods-lost`. */
export const theftNoted = defineEvent("theft-noted", { product: Text }, (world: World, { product }, now) =>
  add(today(world, now).stolen, product, 1),
);

export const saleRegretted = defineEvent("sale-regretted", pendingReturn, (world: World, regretted) => {
  world.pendingReturns.push(regretted);
});

/** What can be sold again comes as `goods-arrived`. */
export const saleReturned = defineEvent(
  "sale-returned",
  { product: Text, refund: Natural },
  (world: World, { product, refund }, now) => {
    today(world, now).refunds += refund;
    add(today(world, now).returned, product, 1);
  },
);
