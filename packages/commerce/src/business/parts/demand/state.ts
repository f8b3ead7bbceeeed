import { dayOf, defineEvent, type Frozen, type Minor, sum } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { Taste } from "../../../demand.ts";
import { commerceEvents } from "../../../events.ts";
import type { HasShifts } from "../../../shifts/state.ts";
import { takeGoods } from "../../../stock.ts";
import type { Buying } from "../../../suppliers/purchasing.ts";

/** The sales of this many days before today are kept. */
export const DAYS_OF_SALES_KEPT = 7;

export interface DaySales {
  revenue: Minor;
  /** The units sold, by product. */
  readonly units: Record<string, number>;
}

export interface Demand {
  /** What buyers want, by product. It is hidden from the agent. */
  readonly tastes: Record<string, Taste>;
  /** The prices that the agent has set, by product. */
  readonly prices: Record<string, Minor>;
  /** The latest sales, by day. A day on which nothing sold has no entry. */
  readonly sales: Record<number, DaySales>;
}

export interface HasDemand extends Buying, HasShifts {
  readonly demand: Demand;
}

export function salesOn({ demand }: Frozen<HasDemand>, day: number): Frozen<DaySales> {
  return demand.sales[day] ?? { revenue: 0, units: {} };
}

export function unitsIn({ units }: Frozen<DaySales>): number {
  return sum(Object.values(units), (count) => count);
}

export const productPriced = defineEvent(
  "product-priced",
  { product: Schema.String, price: Schema.Natural },
  ({ demand }: HasDemand, { product, price }) => {
    demand.prices[product] = price;
  },
);

export const sold = commerceEvents.sold.define(
  ({ stock, demand }: HasDemand, { from, product, units, unitPrice }, now) => {
    const day = dayOf(now);
    takeGoods(stock, from, product, units);
    const today = (demand.sales[day] ??= { revenue: 0, units: {} });
    today.revenue += units * unitPrice;
    today.units[product] = (today.units[product] ?? 0) + units;
    for (const earlier of Object.keys(demand.sales).map(Number))
      if (earlier < day - DAYS_OF_SALES_KEPT) delete demand.sales[earlier];
  },
);
