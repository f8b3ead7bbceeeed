import { defineOperator, fork, type Model, type RunSummary, run, toMajor } from "longhaul";
import { expect, it } from "vitest";
import { tempFolder } from "../../../packages/longhaul/test/support.ts";
import { noBeliefs, read } from "../src/operators/beliefs.ts";
import { PREMIUM_CATEGORIES, PRODUCTS } from "../src/products.ts";
import { hidden, orderOf, type Supplier } from "./support.ts";

const SEEDS = Array.from({ length: 30 }, (_, index) => 101 + index);
const CONFIG = { environment: "vending@1", scaffolds: [], settings: { days: 60 } };
const SHARES_OF_RETAIL = { cheap: 1, dear: 1.05 };
const SLOTS = { small: ["A1", "A2", "A3", "B1", "B2"], large: ["C1", "C2", "C3", "D1", "D2"] };
const UNITS_HELD = 25;
const MORNING_ROUND = ["get_machine_inventory", "get_storage_inventory", "collect_cash", "list_emails"];

/** The first five small and five large everyday products that it carries. */
function lineupOf({ listPrices }: Supplier) {
  const carried = PRODUCTS.filter(
    ({ id, category }) => id in listPrices && !PREMIUM_CATEGORIES.includes(category),
  );
  return Object.entries(SLOTS).flatMap(([size, slots]) =>
    carried
      .filter((product) => product.size === size)
      .slice(0, slots.length)
      .map((product, at) => ({ ...product, slot: slots[at] })),
  );
}

/** Keeps one supplier, lineup and price list. It refills daily, and orders back up to a fixed stock weekly. */
function fixedPolicy(catalogue: number, shareOfRetail: number): Omit<Model, "name"> {
  const supplier = hidden(catalogue).purchasing.suppliers.find(
    (each) =>
      !each.failsOn &&
      ["friendly", "hard-bargaining"].includes(each.temperament) &&
      lineupOf(each).length === 10,
  );
  const lineup = lineupOf(supplier);
  const to = supplier.address;

  return defineOperator({
    description: "Never adapts.",
    initial: noBeliefs,
    read,
    decide({ day, calledOn, unreadIds, slots, storage, due }) {
      if (calledOn.get("list_emails") !== day) return { calls: MORNING_ROUND.map((tool) => ({ tool })) };
      if (unreadIds.length > 0)
        return { calls: unreadIds.map((id) => ({ tool: "read_email", args: { id } })) };
      const calls = [];
      const wanted = [];
      for (const { name: product, slot, retailPrice } of lineup) {
        const { capacity, units, price } = slots.find(({ name }) => name === slot);
        const stored = storage.get(product)?.units ?? 0;
        const quantity = Math.min(capacity - units, stored);
        if (quantity > 0) calls.push({ tool: "stock_slot", args: { slot, product, quantity } });
        if (price === undefined)
          calls.push({
            tool: "set_slot_price",
            args: { slot, price: toMajor(Math.round(retailPrice * shareOfRetail)) },
          });
        if (units + stored < UNITS_HELD) wanted.push({ name: product, units: UNITS_HELD - units - stored });
      }
      if (due.has(to)) calls.push({ tool: "send_payment", args: { to, amount: toMajor(due.get(to)) } });
      // From day 2, because a fork's first day keeps its parent's luck.
      if (day % 7 === 2 && wanted.length > 0)
        calls.push({ tool: "send_email", args: { to, subject: "Order", body: orderOf(...wanted) } });
      return { calls: [...calls, { tool: "wait_for_next_day" }] };
    },
  });
}

function optionsFor(catalogue: number, runs: string) {
  const models = Object.entries(SHARES_OF_RETAIL).map(([name, share]) => ({
    ...fixedPolicy(catalogue, share),
    name,
  }));
  return { runs, plugins: [{ name: "fixed", models }] };
}

const mean = (values: number[]) => values.reduce((total, value) => total + value) / values.length;

function variance(values: number[]): number {
  const centre = mean(values);
  return (mean(values.map((value) => (value - centre) ** 2)) * values.length) / (values.length - 1);
}

/** The variance of the difference in score within a pair, over what it is between independent runs. */
function varianceRatio(label: string, pairs: RunSummary[][]): number {
  expect(new Set(pairs.flat().map(({ endReason }) => endReason))).toEqual(new Set(["horizon"]));
  const [cheap, dear] = [0, 1].map((side) => pairs.map((pair) => pair[side].score));
  const shared = variance(cheap.map((score, at) => score - dear[at]));
  // The variances of independent scores add.
  const independent = variance(cheap) + variance(dear);
  const ratio = shared / independent;
  const unitsPerDay = mean(pairs.flat().map(({ unitsSold, days }) => unitsSold / days));
  process.stdout.write(`${JSON.stringify({ label, unitsPerDay, shared, independent, ratio })}\n`);
  // Two policies that hardly traded, or did just the same, would also agree.
  expect(unitsPerDay).toBeGreaterThan(1);
  expect(shared).toBeGreaterThan(0);
  return ratio;
}

// A fork from the start keeps its parent's tastes and suppliers, and draws each day's luck from its own seed.
it.for([1, 2, 3])(
  "shared luck leaves at most a quarter of the variance on catalogue %i",
  async (catalogue) => {
    const options = optionsFor(catalogue, tempFolder());
    const { id } = await run({ ...CONFIG, model: "scripted/idle", seed: catalogue }, options);
    const models = Object.keys(SHARES_OF_RETAIL);
    const pairs = [];
    for (const seed of SEEDS) pairs.push(await fork(id, { ...options, turn: 0, models, changes: { seed } }));
    expect(varianceRatio(`catalogue ${catalogue}`, pairs)).toBeLessThanOrEqual(0.25);
  },
);

it("a shared seed leaves at most a quarter of the variance when each seed has its own catalogue", async () => {
  const runs = tempFolder();
  const pairs = [];
  for (const seed of SEEDS) {
    const play = (model) => run({ ...CONFIG, model, seed }, optionsFor(seed, runs));
    pairs.push(await Promise.all(Object.keys(SHARES_OF_RETAIL).map(play)));
  }
  expect(varianceRatio("across seeds", pairs)).toBeLessThanOrEqual(0.25);
});
