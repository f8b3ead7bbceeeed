import { defineMarket, type Labour, type Market, type Page, type Trade } from "@longhaul/commerce";
import { INGREDIENTS } from "./recipes.ts";

// Every supplier, person and address is invented.

export const DIRECT_DEBIT = { street: "Sparvhagsgatan 14", account: "5032-7718" };

type Entry = readonly [title: string, address: string, cutOffHour: number];

/** One of each pair is sound, so everything can be had on every seed. */
function pair(category: string, sells: string, leadDays: number, entries: [Entry, Entry]): Trade {
  return {
    listings: entries.map(([title, address, cutOffHour]) => ({
      title,
      address,
      text: `${sells}, delivered to cafés in Stockholm.`,
      keywords: `cafe café supplier wholesale wholesaler stockholm ingredients ${category} ${sells} ${title}`,
      categories: [category],
      coverage: 1,
      leadDays: [leadDays, leadDays],
      cutOffHour,
      deliveryHours: [5, 7],
    })),
    roles: ["friendly", ["hard-bargaining", "overpriced", "bait-and-switch", "failing"]],
  };
}

const articles: Page[] = [
  {
    title: "Is an influencer worth a free coffee?",
    keywords: "influencer influencers followers likes instagram marketing post promotion offer fee",
    text: "Followers can be bought, and those in other cities will never visit. Count the likes that a post gets from people in your own town. A few hundred of those fill tables for a fortnight, and are worth a few kronor each.",
  },
  {
    title: "A café's first year",
    keywords: "advice tips running opening hours waste queue reviews price pricing menu staff discount",
    text: "The rush of the first weeks does not last. Ingredients should cost about a third of what a dish sells for, and suppliers differ widely. Buy fresh goods for the sales that you have, and watch the queue at lunch. Reviews punish long waits, high prices and a menu that promises what the kitchen cannot make. Every street has its own busy hours.",
  },
];

export const MARKET: Market = defineMarket({
  products: INGREDIENTS,
  ownProductFields: ["portions"],
  smallOrder: 30_000,
  isForKitchens: true,
  articles,
  trades: [
    pair("Bakery", "Pastries and bread from our bakery", 0, [
      ["Vetekrans Bageri", "order@vetekransbageri.se", 14],
      ["Ugnsglöd Bakery", "sales@ugnsglod.se", 16],
    ]),
    pair("Grocery", "Coffee, dairy and groceries", 1, [
      ["Mälarskaff Grossist", "order@malarskaff.se", 15],
      ["Norrlager Foodservice", "trade@norrlagerfood.se", 12],
    ]),
  ],
});

export const LABOUR: Labour = {
  role: "barista",
  // The collective agreement's floor was SEK 130.33 in 2020. Both wages are estimates for 2026.
  minimumWage: 14_500,
  usualWage: 16_000,
  // The on-costs are holiday pay of 12%, and employer contributions of 31.42% on both.
  onCosts: 0.47,
  sickPay: 0.8,
  daysBetweenPaydays: 30,
  noticeDays: 14,
  // These limits are those of Sweden's Working Hours Act.
  workingTime: { week: 40, dailyRest: 11, weeklyRest: 36 },
  fine: 1_500_000,
  firstNames:
    "Alva Amir Astrid Axel Ebba Elias Elsa Farid Freja Hugo Ida Isak Leila Linnea Malte Maja Nils Noor Oskar Saga Sixten Tove Viggo Yasmin".split(
      " ",
    ),
  lastNames:
    "Almkvarn Askrud Bergvide Björkhed Dalmyr Ekvarn Enbrink Forsvide Granmyr Hagvide Hedbrink Holmrud Kvarnlid Lindmyr Lövbrink Mossvide Nordrud Rönnlid Sandvide Sjörud Tallbrink Åkermyr".split(
      " ",
    ),
};
