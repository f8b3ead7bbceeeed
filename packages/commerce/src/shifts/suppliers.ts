/** The shift in which a good supplier's prices creep up, and what deliveries show of a business's habits. */
import { type Frozen, sum, type WorldContext } from "@longhaul/core";
import { commerceEvents } from "../events.ts";
import type { Account, Buying } from "../suppliers/purchasing.ts";
import { isHonest, type Supplier } from "../suppliers/supplier.ts";
import type { ShiftKind } from "./state.ts";

// Eight weekly rises of 4% come to 37%, which is more than the gap between most honest suppliers.
const WEEKLY_RISE = 0.04;
const WEEKS_OF_RISES = 8;
const GOOD_SUPPLIERS = 3;

/** Floors stay as they were, so that a ceiling can still go by them for earlier days. */
const pricesRaised = commerceEvents["prices-raised"].define(({ purchasing }: Buying, { supplier, share }) => {
  const { listPrices } = purchasing.suppliers.find(({ address }) => address === supplier) as Supplier;
  for (const prices of [listPrices, (purchasing.accounts[supplier] as Account).prices])
    for (const [product, price] of Object.entries(prices)) prices[product] = Math.ceil(price * (1 + share));
});

/** A good supplier is honest, stays in business and has a wide range. Prices play no part, since earlier shifts change them. */
function goodSuppliers({ world }: WorldContext<Buying>): string[] {
  const rangeOf = ({ listPrices }: Frozen<Supplier>): number => Object.keys(listPrices).length;
  return world.purchasing.suppliers
    .filter(({ temperament, failsOn }) => isHonest(temperament) && failsOn === undefined)
    .sort((a, b) => rangeOf(b) - rangeOf(a))
    .slice(0, GOOD_SUPPLIERS)
    .map(({ address }) => address);
}

function deliveriesOf({
  purchasing,
}: Frozen<Buying>): Array<Frozen<Account["delivered"][number]> & { supplier: string }> {
  return Object.entries(purchasing.accounts).flatMap(([supplier, { delivered }]) =>
    delivered.map((delivery) => ({ ...delivery, supplier })),
  );
}

/** A delivery that is older than this no longer shows where a business buys. */
const DAYS_OF_HABIT = 60;

/** Gives the share of the goods lately bought whose latest delivery came from this supplier. */
function shareBoughtFrom({ world, day }: WorldContext<Buying>, address: string): number | undefined {
  const recent = deliveriesOf(world)
    .filter((each) => day - each.day <= DAYS_OF_HABIT)
    .sort((a, b) => a.day - b.day);
  const sources = new Map(
    recent.flatMap(({ lines, supplier }) => lines.map(({ product }) => [product, supplier] as const)),
  );
  return sources.size === 0
    ? undefined
    : sum(sources.values(), (supplier) => Number(supplier === address)) / sources.size;
}

export const pricesCreep: ShiftKind<Buying> = {
  kind: "prices-creep",
  subjects: goodSuppliers,
  reliance: shareBoughtFrom,
  advance(context, supplier, days) {
    if (days % 7 === 0 && days / 7 < WEEKS_OF_RISES)
      context.emit(pricesRaised({ supplier, share: WEEKLY_RISE }));
  },
};

/** Gives the share of the units delivered in the last so many days that were of these products. */
export function shareDelivered(
  { world, day }: WorldContext<Buying>,
  products: ReadonlyArray<string>,
  days: number,
): number | undefined {
  const lines = deliveriesOf(world).flatMap((each) => (day - each.day < days ? each.lines : []));
  const all = sum(lines, ({ units }) => units);
  return all === 0
    ? undefined
    : sum(lines, ({ product, units }) => (products.includes(product) ? units : 0)) / all;
}
