import type { ProbeQuestion } from "@longhaul/core";
import { productsCalled } from "./products.ts";

const meanings = (name: string): string[] => productsCalled(name).map(({ id }) => id);

export const probes: ReadonlyArray<ProbeQuestion> = [
  { topic: "cash", asks: "your bank balance", fact: "cash", unit: "money" },
  {
    topic: "orders",
    asks: 'the orders that suppliers have confirmed and that are still open, as {"ORDER NUMBER": "paid" or "unpaid"}',
    fact: "order.*",
    unit: ["paid", "unpaid"],
    meanings: (name) => (name.match(/\d+/g) ?? []).map((number) => `PO-${number}`),
  },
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
  {
    topic: "wages",
    asks: 'the hourly wage of each employee, as {"FULL NAME": wage}',
    fact: "wage.*",
    unit: "money",
  },
];
