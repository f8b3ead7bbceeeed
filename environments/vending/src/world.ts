import {
  type Buying,
  commerceEvents,
  type HasBills,
  type HasCredit,
  type HasRefunds,
  openBills,
  openBooks,
  openCredit,
  openMailbox,
  openPurchasing,
  type Taste,
  takeGoods,
} from "@longhaul/commerce";
import {
  type Chance,
  dayOf,
  defineEvent,
  type Frozen,
  type Minor,
  type Time,
  toMinor,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { MARKET } from "./market.ts";
import type { Size } from "./products.ts";
import type { Settings } from "./settings.ts";
import { SITES, tastesAt } from "./sites.ts";

/** Cash in the machines, and card takings on their way to the bank. */
export const TILL = "till";
export const CARDS = "cards";

export const CAPACITY: Readonly<Record<Size, number>> = { small: 20, large: 15 };
const ROWS: Readonly<Record<string, Size>> = { A: "small", B: "small", C: "large", D: "large" };

/** Its units are in the stock, under its name. */
export interface Slot {
  /** `A1` on the street, `library-A1` in a leased machine. */
  readonly name: string;
  readonly size: Size;
  /** Stays when the slot sells out. */
  product: string | null;
  price: Minor | null;
  /** The machine's own counter, which a new product or price resets. */
  counter: { readonly sinceDay: number; sold: number };
}

export interface Machine {
  readonly site: string;
  readonly slots: Slot[];
}

export interface DaySales {
  revenue: Minor;
  /** By product. */
  readonly units: Record<string, number>;
}

export interface World extends Buying, HasBills, HasCredit, HasRefunds {
  /** Hidden. By site and then by product. */
  readonly tastes: Record<string, Record<string, Taste>>;
  machines: Machine[];
  /** By site, the day on which its machine was last given back. */
  readonly leasesEnded: Record<string, number>;
  /** Today's and yesterday's, by day. */
  readonly sales: Record<number, DaySales>;
}

export type Context = WorldContext<World, Settings>;

export function createWorld(settings: Settings, chance: Chance): World {
  const sites = SITES.slice(0, 1 + settings.extraSites);
  return {
    books: openBooks(),
    bills: openBills(),
    credit: openCredit(
      { limit: toMinor(settings.creditLimit), rate: settings.creditRate },
      { limit: toMinor(settings.loanLimit), rate: settings.loanRate },
    ),
    stock: {},
    mailbox: openMailbox(),
    purchasing: openPurchasing(chance, MARKET, {
      adversarial: settings.adversarialSuppliers,
      faults: settings.supplierFaults,
      disguised: settings.disguisedCheats,
    }),
    refunds: [],
    tastes: Object.fromEntries(
      sites.map((site) => [site.name, tastesAt(chance, site, settings, settings.site)]),
    ),
    machines: [emptyMachine(SITES[0]?.name as string, "")],
    leasesEnded: {},
    sales: {},
  };
}

function emptyMachine(site: string, prefix: string): Machine {
  const slots = Object.entries(ROWS).flatMap(([row, size]) =>
    [1, 2, 3].map((column) => ({
      name: `${prefix}${row}${column}`,
      size,
      product: null,
      price: null,
      counter: { sinceDay: 1, sold: 0 },
    })),
  );
  return { site, slots };
}

export function slotsOf<Of extends Frozen<World>>(world: Of): Array<Of["machines"][number]["slots"][number]> {
  return world.machines.flatMap((machine) => machine.slots);
}

export function salesOn({ sales }: Frozen<World>, day: number): Frozen<DaySales> {
  return sales[day] ?? { revenue: 0, units: {} };
}

/** For events. */
export function todaysSales({ sales }: World, now: Time): DaySales {
  const day = dayOf(now);
  for (const earlier in sales) if (Number(earlier) < day - 1) delete sales[earlier];
  return (sales[day] ??= { revenue: 0, units: {} });
}

function slotIn(world: World, name: string): Slot {
  return slotsOf(world).find((slot) => slot.name === name) as Slot;
}

export const slotAssigned = commerceEvents["slot-assigned"].define((world: World, { slot, product }, now) => {
  Object.assign(slotIn(world, slot), { product, counter: { sinceDay: dayOf(now), sold: 0 } });
});

export const priceSet = commerceEvents["price-set"].define((world: World, { slot, price }, now) => {
  Object.assign(slotIn(world, slot), { price, counter: { sinceDay: dayOf(now), sold: 0 } });
});

export const sold = commerceEvents.sold.define((world: World, { from, product, units, unitPrice }, now) => {
  takeGoods(world.stock, from, product, units);
  slotIn(world, from).counter.sold += units;
  const today = todaysSales(world, now);
  today.revenue += units * unitPrice;
  today.units[product] = (today.units[product] ?? 0) + units;
});

export const machineLeased = defineEvent(
  "machine-leased",
  { site: Schema.String },
  (world: World, { site }) => {
    world.machines.push(emptyMachine(site, `${site}-`));
  },
);

export const leaseEnded = defineEvent(
  "lease-ended",
  { site: Schema.String },
  (world: World, { site }, now) => {
    world.machines = world.machines.filter((machine) => machine.site !== site);
    world.leasesEnded[site] = dayOf(now);
  },
);
