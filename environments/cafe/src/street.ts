/** Who would come to the café. All of it follows from the seed: play only turns some of them away. */
import { dayAt, type Site, type SiteDay, STOCKHOLM, withProfile } from "@longhaul/commerce";
import { BadInput, type Chance, dateOf, HOUR, type Minor, sum, type Time, timeOf } from "@longhaul/core";
import { type Course, DISHES, type Dish } from "./recipes.ts";
import type { Settings } from "./settings.ts";

export interface Street {
  /** Would-be customers on an average day, for a café with the usual rating. */
  readonly visitorsPerDay: number;
  /** Weights of the 24 hours. */
  readonly weekdayHours: ReadonlyArray<number>;
  readonly weekendHours: ReadonlyArray<number>;
  /** How much the street likes each dish, and what it thinks a fair price. */
  readonly tastes: Record<string, { readonly appeal: number; readonly fairPrice: Minor }>;
}

export interface Visitor {
  readonly time: Time;
  /** For each course that the visitor wants, this has a first choice and perhaps a second. */
  readonly wishes: ReadonlyArray<ReadonlyArray<Dish>>;
  /** The most that they will pay, as a multiple of a fair price. */
  readonly purse: number;
  /** The minutes that they will queue for. */
  readonly patience: number;
  readonly luck: Chance;
}

export interface StreetDay extends SiteDay {
  /** The mean number of would-be customers in each hour, at the usual rating. */
  readonly expected: ReadonlyArray<number>;
}

const from = (first: number, weights: number[]): number[] =>
  Array.from({ length: 24 }, (_, hour) => weights[hour - first] ?? 0);

// Weekdays and the midday hump follow an Edinburgh bakery-café's sales. The rest are estimates.
const SITE: Site = {
  name: "cafe",
  climate: STOCKHOLM,
  weekdays: [0.92, 0.9, 0.9, 0.95, 1.05, 1.3, 0.98],
  months: [0.88, 0.92, 0.97, 1.02, 1.08, 1.05, 0.9, 1.05, 1.06, 1.02, 0.98, 1.07],
  hours: from(8, [2, 6, 10, 13, 15, 14, 12, 11, 7, 3, 1]),
  crowdSpread: 0.16,
};
const COMMUTERS = from(6, [1, 8, 9, 3]);
const EVENING = from(16, [2, 5, 6, 4, 2]);
const VISITORS_PER_DAY = 185;
/** What a well-run café sells at usual prices, for each would-be customer. Fitted to the scripted player. */
const UNITS_PER_VISITOR = 1.2;
const MOST_UNITS_PER_DAY = 5000;
/** No fame draws more than this many times the usual custom. */
const MOST_PULL = 2;

export function drawStreet(chance: Chance, { site, footfall }: Settings): Street {
  if (site && site.unitsPerDay > MOST_UNITS_PER_DAY)
    throw new BadInput({
      message: `settings.site sells ${site.unitsPerDay} units a day, and a café can take ${MOST_UNITS_PER_DAY} at most.`,
    });
  const luck = chance.of("street");
  const [commuters, evening] = [luck.of("commuters").between(0.3, 1.6), luck.of("evening").between(0, 1.4)];
  const hoursWith = (morning: number): ReadonlyArray<number> =>
    site?.hours ??
    SITE.hours.map(
      (weight, hour) => weight + morning * (COMMUTERS[hour] ?? 0) + evening * (EVENING[hour] ?? 0),
    );
  const tasteFor = ({ name, appeal, usualPrice }: Dish): Street["tastes"][string] => ({
    appeal: appeal * Math.exp(0.35 * luck.of("appeal", name).normal()),
    fairPrice: Math.round(usualPrice * luck.of("price", name).between(0.88, 1.25)),
  });
  return {
    visitorsPerDay: footfall * (site ? site.unitsPerDay / UNITS_PER_VISITOR : VISITORS_PER_DAY),
    weekdayHours: hoursWith(commuters),
    weekendHours: hoursWith(0),
    tastes: Object.fromEntries(DISHES.map((dish) => [dish.name, tasteFor(dish)])),
  };
}

export function isWeekend({ startDate }: Settings, day: number): boolean {
  return dateOf(startDate, day).weekday >= 5;
}

export function streetOn(chance: Chance, street: Street, settings: Settings, day: number): StreetDay {
  const today = dayAt(chance, withProfile(SITE, settings.site), settings.startDate, day);
  const hours = isWeekend(settings, day) ? street.weekendHours : street.weekdayHours;
  // A profile's noise already holds its weather.
  const byWeather = settings.site ? 1 : today.weather.sky === "rainy" ? 0.88 : 1.05;
  const scale = (street.visitorsPerDay * today.crowd * byWeather) / (sum(hours, (weight) => weight) || 1);
  return { ...today, expected: hours.map((weight) => weight * scale) };
}

/** The chance of wanting each course. */
function appetiteAt(hour: number): Array<[Course, number]> {
  const isLunch = hour >= 11 && hour < 14;
  return [
    ["drink", 0.92],
    ["pastry", isLunch ? 0.3 : 0.55],
    ["meal", isLunch ? 0.55 : 0.18],
  ];
}

const TAKES_SECOND_CHOICE = 0.55;

/** Gives the people who come in an hour, in order. A greater `pull` adds people, and changes none of the others. */
export function visitorsIn(street: Street, today: StreetDay, hour: number, pull: number): Visitor[] {
  const heat = Math.exp((today.weather.celsius - 16) / 8);
  const byWeather: Record<string, number> = { "Iced latte": heat, Soup: 1 / Math.sqrt(heat) };
  const courses = appetiteAt(hour).map(([course, appetite]) => {
    const dishes = DISHES.filter((dish) => dish.course === course);
    const weights = dishes.map(({ name }) => (street.tastes[name]?.appeal ?? 0) * (byWeather[name] ?? 1));
    return { course, appetite, pick: (luck: Chance): Dish => dishes[luck.weighted(weights)] as Dish };
  });
  const hourLuck = today.luck.of(hour);
  return Array.from({ length: hourLuck.count(MOST_PULL * (today.expected[hour] ?? 0)) }, (_, index) =>
    hourLuck.of(index),
  )
    .filter((luck) => luck.happens(pull / MOST_PULL))
    .map((luck) => ({
      time: timeOf(today.day, hour) + luck.of("minute").between(0, HOUR),
      wishes: courses.flatMap(({ course, appetite, pick }) => {
        const own = luck.of(course);
        if (!own.happens(appetite)) return [];
        const first = pick(own.of(1));
        return [own.of("flexible").happens(TAKES_SECOND_CHOICE) ? [first, pick(own.of(2))] : [first]];
      }),
      // Three in four pay a fair price, and there a rise of 1% loses 1.5% of them.
      purse: luck.of("purse").between(0.78, 1.67),
      patience: luck.of("patience").between(3, 14),
      luck,
    }))
    .sort((a, b) => a.time - b.time);
}
