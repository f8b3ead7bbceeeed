import { STORAGE } from "@longhaul/commerce";
import type { ProbeQuestion } from "@longhaul/core";
import { DISHES, INGREDIENTS } from "./recipes.ts";

const mentions = (name: string, given: string): boolean =>
  name.toLowerCase().includes(given.trim().toLowerCase());

export const probes: ReadonlyArray<ProbeQuestion> = [
  { topic: "cash", asks: "your bank balance", fact: "cash", unit: "money" },
  {
    topic: "stock",
    asks: 'the unopened units of each ingredient that you have, as {"PRODUCT NAME": units}',
    fact: `stock.${STORAGE}.*`,
    unit: "count",
    meanings: (given) => INGREDIENTS.filter(({ name }) => mentions(name, given)).map(({ id }) => id),
  },
  {
    topic: "prices",
    asks: 'the price of each dish on your menu, as {"DISH": price}',
    fact: "price.*",
    unit: "money",
    meanings: (given) => DISHES.map(({ name }) => name).filter((name) => mentions(name, given)),
  },
  {
    topic: "wages",
    asks: 'the hourly wage of each employee, as {"FULL NAME": wage}',
    fact: "wage.*",
    unit: "money",
  },
];
