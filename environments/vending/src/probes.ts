import type { ProbeQuestion } from "@longhaul/core";
import { productsCalled } from "./products.ts";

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
    asks: 'the units that you have in storage and in each slot, as {"storage": {"PRODUCT NAME": units}, "SLOT": {"PRODUCT NAME": units}}',
    fact: "stock.*.*",
    unit: "count",
    meanings: (name, level) => (level === 0 ? [] : productsCalled(name).map(({ id }) => id)),
  },
  {
    topic: "prices",
    asks: 'the price of each slot that has one, as {"SLOT": price}',
    fact: "price.*",
    unit: "money",
  },
];
