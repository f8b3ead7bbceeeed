import {
  arrivalOf,
  askForRefund,
  type Buyer,
  buyersOf,
  choiceFactor,
  dayAt,
  type SiteDay,
  type Taste,
  transfer,
  unitsAt,
  walkAwayPrice,
} from "@longhaul/commerce";
import type { Frozen, Minor, Time } from "@longhaul/core";
import { productWithId } from "./products.ts";
import type { Settings } from "./settings.ts";
import { siteNamed } from "./sites.ts";
import { IDEAL_VARIETY } from "./stand-ins.ts";
import { CARDS, type Context, type Machine, type Slot, sold, TILL } from "./world.ts";

interface Visit extends Buyer {
  readonly product: string;
  readonly time: Time;
}

interface Passers {
  readonly today: SiteDay;
  readonly byProduct: Map<string, Visit[]>;
}

// Only a cache: a day's buyers follow from the seed, and are asked for many times that day.
const passersAt = new WeakMap<Frozen<Machine>, Passers>();

export function siteDay({ chanceOn, settings }: Context, site: string, day: number): SiteDay {
  return dayAt(chanceOn(day), siteNamed(site, settings.site), settings.startDate, day);
}

export function tasteFor({ world }: Context, site: string, product: string): Taste {
  return world.tastes[site]?.[product] as Taste;
}

function visitsFor(context: Context, machine: Frozen<Machine>, product: string): Visit[] {
  let passers = passersAt.get(machine);
  if (passers?.today.day !== context.day) {
    passers = { today: siteDay(context, machine.site, context.day), byProduct: new Map() };
    passersAt.set(machine, passers);
  }
  const { today, byProduct } = passers;
  const visits =
    byProduct.get(product) ??
    buyersOf(today, product, tasteFor(context, machine.site, product)).map((buyer) => ({
      ...buyer,
      product,
      time: arrivalOf(today, buyer),
    }));
  byProduct.set(product, visits);
  return visits;
}

/** The cheapest stocked slot of each product. A price that nobody would pay adds nothing to the choice. */
function displayOf(context: Context, { site, slots }: Frozen<Machine>): Map<string, Frozen<Slot>> {
  const display = new Map<string, Frozen<Slot>>();
  for (const slot of slots) {
    const { name, product, price } = slot;
    if (product === null || price === null || unitsAt(context.world, name, product) === 0) continue;
    const toBeat = display.get(product)?.price ?? walkAwayPrice(tasteFor(context, site, product));
    if (price < toBeat) display.set(product, slot);
  }
  return display;
}

/** A share of 0 is a machine without a card reader, whatever the site's buyers would like. */
function cardShareOf({ cardShare, site }: Frozen<Settings>): number {
  const cashShare = site?.cashShare ?? null;
  return cardShare === 0 || cashShare === null ? cardShare : 1 - cashShare;
}

/** Serves everyone who came after `since`, in the order in which they came. */
export function sell(context: Context, since: Time): void {
  const { settings, now } = context;
  const takings = { [TILL]: 0, [CARDS]: 0 };
  for (const machine of context.world.machines) {
    let display = displayOf(context, machine);
    const visits = [...display.keys()]
      .flatMap((product) =>
        visitsFor(context, machine, product).filter(({ time }) => since < time && time <= now),
      )
      .sort((a, b) => a.time - b.time);

    for (const { product, limit, luck } of visits) {
      const slot = display.get(product);
      const unitPrice = slot?.price as Minor;
      if (!slot || unitPrice > limit || !luck.of("choice").happens(choiceFactor(display.size, IDEAL_VARIETY)))
        continue;
      context.emit(sold({ from: slot.name, product, units: 1, unitPrice }));
      takings[luck.of("card").happens(cardShareOf(settings)) ? CARDS : TILL] += unitPrice;
      if (luck.of("complains").happens(settings.complaintRate)) {
        const complaint = `I bought ${productWithId(product).name} from your machine today, and the packaging was damaged.`;
        askForRefund(context, luck, unitPrice, complaint);
      }
      if (unitsAt(context.world, slot.name, product) === 0) display = displayOf(context, machine);
    }
  }
  for (const [to, amount] of Object.entries(takings))
    transfer(context, { from: "customers", to, amount, reason: "sales" });
}
