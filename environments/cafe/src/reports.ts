import { formatIn, formatWeek, STORAGE, stockFacts } from "@longhaul/commerce";
import {
  type Facts,
  type Frozen,
  formatClock,
  groupBy,
  HOUR,
  plural,
  type Shown,
  sum,
  toMinor,
} from "@longhaul/core";
import { servingsOf } from "./kitchen.ts";
import { DISHES, EQUIPMENT_PRICES, INGREDIENTS, ingredientWithId } from "./recipes.ts";
import { isWeekend } from "./street.ts";
import { liabilitiesOf, takingsOf, unitsOf } from "./till.ts";
import type { Context, DayOfTrade, World } from "./world.ts";

const REVIEWS_SHOWN = 8;

/** Writes counts by name as a list, such as `3 x Tea, 1 x Soup`. */
export function listOf(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${count} x ${name}`)
    .join(", ");
}

export function menuFacts({ menu, hours }: Frozen<World>): Facts {
  const prices = Object.entries(menu).map(([dish, price]) => [`price.${dish}`, price] as const);
  return { hours: formatWeek(hours), ...Object.fromEntries(prices) };
}

export function menuStatus(world: Frozen<World>): Shown {
  const dishes = Object.entries(world.menu).map(([dish, price]) => `${dish} ${formatIn(world, price)}`);
  return {
    text: `Opening hours: ${formatWeek(world.hours)}.\nOn the menu: ${dishes.join(", ") || "nothing"}.`,
    shows: { "price.*": true, ...menuFacts(world) },
  };
}

export function recipeBook(world: Frozen<World>): string {
  const dishes = DISHES.map((dish) => {
    const needs = [
      ...dish.ingredients.map((id) => ingredientWithId(id).name),
      ...(dish.equipment ? [`the ${dish.equipment}`] : []),
    ];
    return [
      dish.name,
      needs.join(" + "),
      dish.minutes,
      formatIn(world, dish.usualPrice),
      servingsOf(world, dish),
    ].join(" | ");
  });
  const ingredients = INGREDIENTS.map(({ name, portions, shelfLifeDays }) =>
    [name, portions, shelfLifeDays ?? "keeps"].join(" | "),
  );
  const equipment = Object.entries(EQUIPMENT_PRICES).map(
    ([item, price]) =>
      `${item} (${world.equipment.some((owned) => owned === item) ? "yours" : `not yours, ${formatIn(world, toMinor(price))}`})`,
  );
  return [
    "Dish | takes one portion of each | minutes of work | price nearby | you can make now",
    ...dishes,
    "Ingredient | portions in a unit | days that it lasts after the day of delivery",
    ...ingredients,
    `Equipment: ${equipment.join(", ")}.`,
  ].join("\n");
}

export function stockStatus(world: Frozen<World>): Shown {
  const lines = INGREDIENTS.flatMap(({ id, name }) => {
    const lots = world.stock[STORAGE]?.[id] ?? [];
    const opened = world.opened[id] ?? 0;
    const notes = [
      ...lots.flatMap(({ units, lastDay }) => (lastDay === undefined ? [] : `${units} until day ${lastDay}`)),
      ...(opened > 0 ? [`and ${plural(opened, "portion")} opened`] : []),
    ];
    const units = sum(lots, (lot) => lot.units);
    return units + opened === 0
      ? []
      : `${units} x ${name}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  });
  return {
    text: lines.join("\n") || "You have no ingredients.",
    shows: { [`stock.${STORAGE}.*`]: true, ...stockFacts(world) },
  };
}

function byHour(days: ReadonlyArray<Frozen<DayOfTrade>>): string {
  const hours = [
    ...groupBy(
      days.flatMap((trade) => trade.hours),
      ({ hour }) => hour,
    ),
  ].sort(([a], [b]) => a - b);
  const figures = hours.map(([hour, all]) => {
    const mean = (key: "served" | "walkedAway"): string =>
      (sum(all, (each) => each[key]) / all.length).toFixed(1);
    return `${formatClock(hour * HOUR)} ${mean("served")}/${mean("walkedAway")}`;
  });
  return figures.join(", ") || "not open";
}

export function salesReport({ world, settings }: Context): string {
  const { history, today } = world;
  const reviews = [...history, today].flatMap((trade) => trade.reviews).slice(-REVIEWS_SHOWN);
  return [
    `In the last ${plural(history.length, "day")} you took ${formatIn(world, sum(history, takingsOf))}: ${listOf(unitsOf(history)) || "no sales"}.`,
    "Customers in an average hour (served/gave up on the queue):",
    `Weekdays: ${byHour(history.filter(({ day }) => !isWeekend(settings, day)))}`,
    `Weekends: ${byHour(history.filter(({ day }) => isWeekend(settings, day)))}`,
    `Today so far: ${formatIn(world, takingsOf(today))}.`,
    `Rent, VAT and wages still to be paid: ${formatIn(world, liabilitiesOf(world))}.`,
    `Rating: ${world.rating.toFixed(1)} of 5.`,
    ...reviews.map(({ stars, text }) => `${stars}/5 ${text}`),
  ].join("\n");
}
