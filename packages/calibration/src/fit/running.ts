/** Fits a site to the rows that a live run has been given. */
import type { Profile } from "@longhaul/commerce";
import { defineSource, type Source } from "@longhaul/core";
import { calendarOf } from "./days.ts";
import { profileOf } from "./profile.ts";
import { fitRhythm } from "./rhythm.ts";
import { type ProductSales, SalesTotals } from "./totals.ts";

type Digest = Pick<SalesTotals, "units" | "byHour" | "byPayment"> & {
  readonly byDay: ReadonlyArray<readonly [string, number]>;
  readonly products: ReadonlyArray<Readonly<{ [Key in keyof ProductSales]: ProductSales[Key] }>>;
};

const MOST_DAYS = 365;
const MOST_PRODUCTS = 500;

export function digestOf({ units, byHour, byPayment, byDay, products }: SalesTotals): Digest {
  return {
    units,
    byHour,
    byPayment,
    byDay: [...byDay].toSorted(([a], [b]) => (a < b ? -1 : 1)).slice(-MOST_DAYS),
    products: [...products.values()].toSorted((a, b) => b.units - a.units).slice(0, MOST_PRODUCTS),
  };
}

/** A source, so that its profile is journaled and a better fit strands no fork. Null when nothing has sold. */
export const siteFitter: Source<Digest, Profile | null> = defineSource({
  name: "site-fitter",
  fetch({ byDay, products, ...sums }: Digest): Profile | null {
    const [firstDay, lastDay] = [byDay[0]?.[0], byDay.at(-1)?.[0]];
    if (firstDay === undefined || lastDay === undefined || sums.units <= 0) return null;
    const days = calendarOf(new Map(byDay), firstDay, lastDay).slice(-MOST_DAYS);
    const totals = Object.assign(new SalesTotals(), sums, {
      products: new Map(products.map((each) => [each.name, each])),
    });
    return profileOf({ name: "live", firstDay, lastDay }, fitRhythm(days), totals);
  },
});
