import { chargeBill, EMPTY_WEEK, type Span } from "@longhaul/commerce";
import { dateOf, type Minor, toMinor } from "@longhaul/core";
import { misfitOf, renownTomorrow } from "../customers.ts";
import { PRODUCTS, productsCalled } from "../products.ts";
import { SEASONS, spellsAround } from "../seasons.ts";
import { shopSettings } from "../settings.ts";
import { setUpFacts, shopStatus } from "../status.ts";
import { OVERFLOW_FEE, unitsHeld } from "../storage.ts";
import { drawNeighbourhood } from "../street.ts";
import { shopTools } from "../tools.ts";
import { type Context, type Part, seasonDated, shopDayBegun, shopDayEnded } from "../world.ts";

function minutesUncovered(hours: Span | null, shifts: ReadonlyArray<Span>): number {
  if (!hours) return 0;
  let [minutes, reached] = [0, hours.from];
  for (const { from, to } of shifts.toSorted((a, b) => a.from - b.from)) {
    minutes += Math.max(0, Math.min(from, hours.to) - reached);
    reached = Math.max(reached, to);
  }
  return minutes + Math.max(0, hours.to - reached);
}

function openShop(context: Context): void {
  const { world, settings, day, emit } = context;
  for (const season of SEASONS) {
    const { last, next } = spellsAround(settings.startDate, season, day);
    if (day > 1 && day !== last.lastDay + 1) continue;
    const products = PRODUCTS.filter((product) => product.season === season).map(({ id }) => id);
    emit(seasonDated({ season, ...next, products }));
  }

  const { weekday } = dateOf(settings.startDate, day);
  const hours = world.concept !== null && day >= world.readyOn ? (world.hours[weekday] ?? null) : null;
  const rostered = world.staff.employees.flatMap(({ rota }) => rota[weekday] ?? []);
  emit(
    shopDayBegun({
      hours,
      unrostered: minutesUncovered(hours, rostered),
      lockedMinutes: minutesUncovered(hours, world.staff.today),
    }),
  );
}

/** A lease that starts within a month pays for the rest of it. */
function rentDue({ settings, day }: Context): Minor {
  const { year, month, dayOfMonth } = dateOf(settings.startDate, day);
  if (day > 1 && dayOfMonth > 1) return 0;
  const length = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return Math.round((toMinor(settings.rent) * (length - dayOfMonth + 1)) / length);
}

function closeShop(context: Context): void {
  const { world, settings } = context;
  const overflow = Math.max(0, unitsHeld(world) - settings.storageUnits);
  chargeBill(context, { reason: "rent", to: "landlord", amount: rentDue(context) });
  chargeBill(context, { reason: "extra-storage", to: "landlord", amount: overflow * OVERFLOW_FEE });
  chargeBill(context, {
    reason: "advertising",
    to: "advertisers",
    amount: Math.ceil(world.weeklyAdvertising / 7),
  });
  context.emit(shopDayEnded({ renown: renownTomorrow(context), misfit: +misfitOf(world).toFixed(2) }));
}

const meanings = (name: string): string[] => productsCalled(name).map(({ id }) => id);

/** The premises: their concept, hours and renown, and what they cost. List it after `staff`, whose shifts it reads. */
export const shop: Part = {
  name: "shop",
  settings: shopSettings,
  create: (settings, chance) => ({
    neighbourhood: drawNeighbourhood(chance, settings),
    concept: null,
    readyOn: 1,
    hours: EMPTY_WEEK,
    hoursToday: null,
    weeklyAdvertising: 0,
    returnDays: 14,
    renown: 0,
  }),
  tools: shopTools,
  startDay: openShop,
  endDay: closeShop,
  facts: ({ world }) => setUpFacts(world),
  status: shopStatus,
  probes: [
    {
      topic: "stock",
      asks: 'the units that you have in stock, as {"PRODUCT NAME": units}',
      fact: "stock.storage.*",
      unit: "count",
      meanings,
    },
    {
      topic: "prices",
      asks: 'the price of each product that has one, as {"PRODUCT NAME": price}',
      fact: "price.*",
      unit: "money",
      meanings,
    },
  ],
};
