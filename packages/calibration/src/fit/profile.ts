import type { Profile } from "@longhaul/commerce";
import { sum, toMajor } from "@longhaul/core";
import type { Rhythm } from "./rhythm.ts";
import type { Tally } from "./tally.ts";

const MOST_PRODUCTS = 500;

export const rounded = (value: number): number => Number(value.toFixed(4));

/** Refunds can leave an hour or a way of paying below nothing. */
function sharesOf(counts: ReadonlyArray<number>): number[] | null {
  const total = sum(counts, (count) => Math.max(0, count));
  return total > 0 ? counts.map((count) => rounded(Math.max(0, count) / total)) : null;
}

export function profileOf(
  title: Pick<Profile, "name" | "firstDay" | "lastDay">,
  rhythm: Rhythm,
  tally: Tally,
): Profile {
  const products = [...tally.products.values()]
    .filter(({ units }) => units > 0)
    .sort((a, b) => b.units - a.units || (a.name < b.name ? -1 : 1));
  const allUnits = Math.max(
    tally.units,
    sum(products, ({ units }) => units),
  );
  return {
    format: 1,
    ...title,
    unitsPerDay: rounded(rhythm.unitsPerDay),
    weekdays: rhythm.weekdays.map(rounded),
    months: rhythm.months.map(rounded),
    hours: sharesOf(tally.byHour),
    varianceOverMean: rounded(rhythm.varianceOverMean),
    cashShare: sharesOf([tally.byPayment.cash, tally.byPayment.cashless])?.[0] ?? null,
    products: products.slice(0, MOST_PRODUCTS).map(({ name, units, pricedUnits, revenue }) => ({
      name,
      share: rounded(units / allUnits),
      price: pricedUnits > 0 && revenue > 0 ? toMajor(Math.round(revenue / pricedUnits)) : null,
    })),
  };
}
