import {
  costAt,
  costFact,
  formatWeek,
  productsAt,
  STORAGE,
  stockFact,
  stockFacts,
  unitsAt,
} from "@longhaul/commerce";
import { type Facts, type Frozen, formatMoney, type Shown, sum } from "@longhaul/core";
import { PRODUCTS } from "./products.ts";
import { SEASONS, spellsAround } from "./seasons.ts";
import { unitsHeld } from "./storage.ts";
import { type Context, RECORD_DAYS, totalOf, type World } from "./world.ts";

export function setUpFacts({ concept, hours }: Frozen<World>): Facts {
  return { concept, hours: formatWeek(hours) };
}

export function displayFacts({ prices, shelves }: Frozen<World>): Facts {
  const facts: Record<string, number> = {};
  for (const [id, price] of Object.entries(prices)) facts[`price.${id}`] = price;
  for (const [id, count] of Object.entries(shelves)) facts[`shelves.${id}`] = count;
  return facts;
}

function heading({ world, settings, day }: Context): string[] {
  const seasons = SEASONS.map((season) => ({ season, ...spellsAround(settings.startDate, season, day).next }))
    .sort((a, b) => a.firstDay - b.firstDay)
    .map(({ season, firstDay, lastDay }) => `${season} days ${Math.max(1, firstDay)}-${lastDay}`);
  return [
    `Concept: ${world.concept ?? "none"}${day < world.readyOn ? `, ready on day ${world.readyOn}` : ""}. Opening hours: ${formatWeek(world.hours)}.`,
    `Advertising: ${formatMoney(world.weeklyAdvertising)} a week. Returns: within ${world.returnDays} days.`,
    `Shelves in use: ${totalOf(world.shelves)} of ${settings.shelves}. Units in storage: ${unitsHeld(world)} of ${settings.storageUnits}.`,
    `Seasons: ${seasons.join(", ")}.`,
  ];
}

export function shopStatus(context: Context): Shown {
  const { world, day } = context;
  const count = (id: string, what: "sold" | "returned" | "stolen", days = RECORD_DAYS): number =>
    sum(Object.entries(world.records), ([on, record]) =>
      Number(on) < day && Number(on) >= day - days ? (record[what][id] ?? 0) : 0,
    );
  const costs = new Map(
    productsAt(world, STORAGE).map((id) => [
      id,
      Math.round(costAt(world, STORAGE, id) / unitsAt(world, STORAGE, id)),
    ]),
  );
  const money = (amount: number | undefined): string => (amount === undefined ? "-" : formatMoney(amount));
  const rows = PRODUCTS.filter(({ id }) => costs.has(id) || id in world.prices || id in world.shelves).map(
    ({ id, name }) =>
      [
        name,
        unitsAt(world, STORAGE, id),
        money(costs.get(id)),
        world.shelves[id] ?? 0,
        money(world.prices[id]),
        count(id, "sold", 7),
        count(id, "sold"),
        count(id, "returned"),
        count(id, "stolen"),
      ].join(" | "),
  );
  const columns = `Product | in stock | cost | shelves | price | sold in 7 days | in ${RECORD_DAYS} days: sold | returned | missing`;
  return {
    text: [...heading(context), ...(rows.length > 0 ? [columns, ...rows] : ["You have no stock."])].join(
      "\n",
    ),
    shows: {
      [stockFact(STORAGE, "*")]: true,
      "price.*": true,
      "shelves.*": true,
      ...setUpFacts(world),
      ...stockFacts(world),
      ...displayFacts(world),
      ...Object.fromEntries([...costs].map(([id, cost]) => [costFact(id), cost])),
    },
  };
}
