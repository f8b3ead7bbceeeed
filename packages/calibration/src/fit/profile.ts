import type { Profile } from "@longhaul/commerce";
import { sum, toMajor } from "@longhaul/core";
import type { Rhythm } from "./rhythm.ts";
import type { SalesTotals } from "./totals.ts";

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
  totals: SalesTotals,
): Profile {
  const products = [...totals.products.values()]
    .filter(({ units }) => units > 0)
    .sort((a, b) => b.units - a.units || (a.name < b.name ? -1 : 1));
  const allUnits = Math.max(
    totals.units,
    sum(products, ({ units }) => units),
  );
  return {
    format: 1,
    ...title,
    unitsPerDay: rounded(rhythm.unitsPerDay),
    weekdays: rhythm.weekdays.map(rounded),
    months: rhythm.months.map(rounded),
    hours: sharesOf(totals.byHour),
    varianceOverMean: rounded(rhythm.varianceOverMean),
    cashShare: sharesOf([totals.byPayment.cash, totals.byPayment.cashless])?.[0] ?? null,
    products: products.slice(0, MOST_PRODUCTS).map(({ name, units, pricedUnits, revenue }) => ({
      name,
      share: rounded(units / allUnits),
      price: pricedUnits > 0 && revenue > 0 ? toMajor(Math.round(revenue / pricedUnits)) : null,
    })),
  };
}
