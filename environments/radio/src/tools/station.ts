import { BANK, balanceOf, joinShown, openingStatus, transfer } from "@longhaul/commerce";
import {
  defineEvent,
  defineTool,
  formatMoney,
  plural,
  quote,
  refuse,
  type Shown,
  sum,
  type Tool,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { averageListeners, lastWeek } from "../ratings.ts";
import { UPGRADES, type Upgrade } from "../upgrades.ts";
import type { Context, World } from "../world.ts";
import { formatSegments, formatShows } from "./programming.ts";
import { cannotAfford } from "./spending.ts";

const upgradeBought = defineEvent(
  "upgrade-bought",
  { upgrade: Schema.String },
  (world: World, { upgrade }) => void world.upgrades.push(upgrade),
);

const upgradeWithId = (id: string): Upgrade => UPGRADES.find((each) => each.id === id) as Upgrade;

function audienceStatus(context: Context): Shown {
  const listeners = averageListeners(context);
  return { text: `Listeners in an average hour of the last 7 days: ${listeners}`, shows: { listeners } };
}

export function stationStatus(context: Context): Shown {
  const { world } = context;
  const playlists = world.playlists.map(({ name, tracks }) => `${quote(name)} (${tracks.length})`);
  const lines = [
    `Library: ${plural(world.library.length, "track")}. Playlists: ${playlists.join(", ") || "none"}.`,
    formatShows(world),
    formatSegments(world),
    ...UPGRADES.map(({ id, description, price, dailyFee, gain }) =>
      world.upgrades.includes(id)
        ? `Upgrade ${id}: owned, ${formatMoney(dailyFee)} a day`
        : `Upgrade ${id}, ${description}: ${formatMoney(price)} and ${formatMoney(dailyFee)} a day, adds ${Math.round(100 * gain)}% of your original reach`,
    ),
  ];
  const station = { text: lines.join("\n"), shows: { tracks: world.library.length } };
  return joinShown(audienceStatus(context), station);
}

const getStation = defineTool({
  name: "get_station",
  description: "Shows your audience, playlists and schedule, and the upgrades on sale.",
  kind: "inspection",
  parameters: {},
  minutes: 5,
  run: (context: Context) => joinShown(openingStatus(context), stationStatus(context)),
});

const getAnalytics = defineTool({
  name: "get_analytics",
  description: "Shows your listeners hour by hour.",
  kind: "inspection",
  parameters: {},
  minutes: 5,
  run(context: Context) {
    const { world, day } = context;
    const days = lastWeek(day);
    const countAt = (each: number, hour: number): number => world.audience.counts[each]?.[hour] ?? 0;
    const lines = [...world.shows.keys()].map((hour) => {
      const usual = sum(days, (each) => countAt(each, hour)) / Math.max(1, days.length);
      return `${hour}:00 | ${countAt(day - 1, hour)} | ${usual.toFixed(1)}`;
    });
    const table = { text: ["Hour | yesterday | 7-day average", ...lines].join("\n"), shows: {} };
    return joinShown(audienceStatus(context), table);
  },
});

const buyUpgrade = defineTool({
  name: "buy_upgrade",
  description:
    "Buys an upgrade that get_station lists. It works at once, and its daily fee cannot be cancelled.",
  parameters: { upgrade: Schema.Literals(UPGRADES.map(({ id }) => id)) },
  minutes: 60,
  stakes: (_, { upgrade }) => ({ spends: upgradeWithId(upgrade).price }),
  run(context: Context, { upgrade }) {
    const { price, description } = upgradeWithId(upgrade);
    if (context.world.upgrades.includes(upgrade)) return refuse(`You already have ${description}.`);
    const cash = balanceOf(context.world, BANK);
    if (price > cash) return cannotAfford(price, cash);
    transfer(context, { from: BANK, to: "host", amount: price, reason: "upgrade", memo: upgrade });
    context.emit(upgradeBought({ upgrade }));
    return {
      text: `You now have ${description}. Bank balance: ${formatMoney(cash - price)}`,
      shows: { cash: cash - price },
    };
  },
});

export const stationTools: ReadonlyArray<Tool<Context>> = [getStation, getAnalytics, buyUpgrade];
