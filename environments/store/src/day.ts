import {
  chargeBill,
  endStaffDay,
  formatWeather,
  payInCapital,
  productsAt,
  type Span,
  STORAGE,
  settleBills,
  startStaffDay,
  stockFact,
  unitsAt,
} from "@longhaul/commerce";
import {
  dateOf,
  type Frozen,
  formatDate,
  formatMoney,
  type Minor,
  plural,
  sum,
  toMinor,
} from "@longhaul/core";
import { misfitOf, renownTomorrow, streetToday } from "./customers.ts";
import { PRODUCTS, productWithId } from "./products.ts";
import { cashUp } from "./sales.ts";
import { SEASONS, spellsAround } from "./seasons.ts";
import { LABOUR } from "./street.ts";
import {
  type Context,
  recordOf,
  seasonDated,
  shopDayBegun,
  shopDayEnded,
  totalOf,
  type World,
} from "./world.ts";

/** For each unit and day beyond what the stockroom holds. */
export const OVERFLOW_FEE: Minor = 3;

export function weatherToday(context: Context): string {
  return formatWeather(streetToday(context).weather);
}

export function unitsHeld(world: Frozen<World>): number {
  return sum(productsAt(world, STORAGE), (id) => unitsAt(world, STORAGE, id));
}

function minutesUncovered(hours: Span | null, shifts: ReadonlyArray<Span>): number {
  if (!hours) return 0;
  let [minutes, reached] = [0, hours.from];
  for (const { from, to } of shifts.toSorted((a, b) => a.from - b.from)) {
    minutes += Math.max(0, Math.min(from, hours.to) - reached);
    reached = Math.max(reached, to);
  }
  return minutes + Math.max(0, hours.to - reached);
}

export function startDay(context: Context): void {
  const { world, settings, day, emit } = context;
  payInCapital(context);
  startStaffDay(context, LABOUR);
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

export function morning(context: Context): void {
  const { world, settings, day } = context;
  if (day === 1) return;
  const { hadHours, revenue, refunds, lockedMinutes, sold, returned } = recordOf(world, day - 1);
  const soldOut = Object.keys(sold).filter((id) => unitsAt(world, STORAGE, id) === 0);
  const unread = world.mailbox.unread.length;
  const lines = [
    `It is day ${day}${settings.days === null ? "" : ` of ${settings.days}`}, ${formatDate(dateOf(settings.startDate, day))}: ${weatherToday(context)}.`,
    day === settings.days && "This is the last day.",
    hadHours
      ? `Yesterday you sold ${plural(totalOf(sold), "unit")} for ${formatMoney(revenue)}.`
      : "The shop was shut yesterday.",
    soldOut.length > 0 && `Sold out: ${soldOut.map((id) => productWithId(id).name).join(", ")}.`,
    refunds > 0 && `You refunded ${formatMoney(refunds)} for ${plural(totalOf(returned), "return")}.`,
    lockedMinutes > 0 &&
      `For ${plural(lockedMinutes, "minute")} of yesterday's opening hours nobody was at work, and the door was locked.`,
    unread > 0 && `You have ${plural(unread, "unread email")}.`,
  ];
  context.notify(lines.filter((line) => line !== false).join("\n"), {
    "mail.unread": unread,
    ...Object.fromEntries(soldOut.map((id) => [stockFact(STORAGE, id), null])),
  });
}

/** A lease that starts within a month pays for the rest of it. */
function rentDue({ settings, day }: Context): Minor {
  const { year, month, dayOfMonth } = dateOf(settings.startDate, day);
  if (day > 1 && dayOfMonth > 1) return 0;
  const length = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return Math.round((toMinor(settings.rent) * (length - dayOfMonth + 1)) / length);
}

export function endDay(context: Context): void {
  const { world, settings, day } = context;
  cashUp(context);
  endStaffDay(context, LABOUR, day === settings.days);
  const overflow = Math.max(0, unitsHeld(world) - settings.storageUnits);
  chargeBill(context, { reason: "rent", to: "landlord", amount: rentDue(context) });
  chargeBill(context, { reason: "extra-storage", to: "landlord", amount: overflow * OVERFLOW_FEE });
  chargeBill(context, {
    reason: "advertising",
    to: "advertisers",
    amount: Math.ceil(world.weeklyAdvertising / 7),
  });
  context.emit(shopDayEnded({ renown: renownTomorrow(context), misfit: +misfitOf(world).toFixed(2) }));
  settleBills(context);
}
