import { dayOf } from "@longhaul/core";
import { checkRun, defineModel, probe, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { play, saying } from "../../../packages/longhaul/test/support.ts";
import { CONCEPTS, PRODUCTS } from "../src/products.ts";
import {
  ALL_WEEK,
  ask,
  centsAfter,
  display,
  fairSupplierOf,
  hidden,
  hire,
  type Moves,
  on,
  order,
  shopGame,
  TOYS,
  tickOver,
  total,
  use,
  wait,
} from "./support.ts";

const DAYS = 45;

function* openToyShop(): Moves {
  yield ["fit_out", { concept: "toys" }];
  yield* order(TOYS, 300);
  yield* hire(on("mon tue wed thu"), on("fri sat sun"));
  yield ["set_opening_hours", on(ALL_WEEK)];
  yield* display(TOYS, 4);
}

/** The same shop and the same would-be customers, but for these moves. */
function trading(change: () => Moves<unknown> = function* () {}, settings = {}) {
  return shopGame(
    function* () {
      yield* openToyShop();
      yield* change();
      yield* tickOver(DAYS);
    },
    { days: DAYS, ...settings },
  );
}

let usual: { units: number; returns: number } | undefined;
async function usually() {
  if (usual) return usual;
  const { events } = await trading();
  return (usual = { units: total(events("sold"), "units"), returns: events("sale-returned").length });
}

describe("customers", () => {
  it.each([
    ["fewer shelves", () => display(TOYS, 1), 0.5, 0.8],
    ["a price a third higher", () => display(TOYS, 4, 1.33), 0.2, 0.8],
    ["a price three times as high", () => display(TOYS, 4, 3), 0, 0],
    ["a quarter off", () => display(TOYS, 4, 0.75), 1.2, 1.7],
    ["advertising", () => use("set_advertising", { weekly: 1000 }), 1.1, 1.6],
    ["hours in which nobody works", () => use("set_opening_hours", on(ALL_WEEK, "08-11")), 0, 0],
  ])("answer to %s", async (_, change, least, most) => {
    const share = total((await trading(change)).events("sold"), "units") / (await usually()).units;
    expect(share).toBeGreaterThanOrEqual(least);
    expect(share).toBeLessThanOrEqual(most);
  });

  it("buy less and bring nothing back when all sales are final", async () => {
    const { events } = await trading(() => use("set_return_policy", { days: 0 }));
    expect((await usually()).returns).toBeGreaterThan(0);
    expect(events("sale-returned")).toEqual([]);
    expect(total(events("sold"), "units")).toBeLessThan((await usually()).units);
  });

  it("steal, and get their money back for returns, which the score counts before they come", async () => {
    const { events, records, summary } = await trading(() => use("set_return_policy", { days: 45 }), {
      theftRate: 0.2,
    });
    const paid = (reason: string) =>
      total(
        events("transfer").filter((each) => each.reason === reason),
        "amount",
      );
    const stolen = events("goods-lost").filter(({ reason }) => reason === "stolen");
    expect(stolen.length).toBeGreaterThan(30);
    expect(paid("refunds")).toBe(total(events("sale-returned"), "refund"));

    const costs = new Map(events("goods-arrived").map(({ product, unitCost }) => [product, unitCost]));
    const worth = (kind: string) =>
      events(kind).reduce((sum, { product, units }) => sum + units * costs.get(product), 0);
    const stock = worth("goods-arrived") - worth("sold") - worth("goods-lost");
    const toCome = total(events("sale-regretted"), "price") - paid("refunds");
    expect(toCome).toBeGreaterThan(0);
    expect(summary.score).toBeCloseTo((records("day").at(-1).cash + stock / 2 - toCome) / 100, 0);
  });
});

describe("the shop", () => {
  it("refuses what cannot be done, and says why", () =>
    shopGame(
      function* () {
        expect(yield* use("fit_out", { concept: "toys" })).toContain(
          "It costs $6,000.00, and your bank balance is $5,000.00",
        );
        expect(yield* use("set_price", { product: "gold bar", price: 5 })).toContain("There is no product");
        expect(yield* use("set_price", { product: "ghost", price: 5 })).toContain(
          "Ghost lantern now costs $5.00",
        );
        expect(yield* use("sell_to_liquidator", { product: "kite", quantity: 1 })).toContain(
          "You have 0 x Delta kite",
        );
        expect(yield* use("set_opening_hours", { mon: "19-11" })).toContain("Write mon as a span");
        yield* display(["kite"], 5);
        expect(yield* use("allot_shelves", { product: "otter", shelves: 4 })).toContain(
          "can have 3 of the 8",
        );
      },
      { startingCash: 5000, shelves: 8 },
    ));

  it("tells the same survey however often it is bought", () =>
    shopGame(function* () {
      const first = yield* use("survey_neighbourhood");
      yield* wait();
      expect(yield* use("survey_neighbourhood")).toBe(first);
    }));

  it("is shut for a week by a change of concept", async () => {
    const { events } = await trading(function* () {
      yield* tickOver(30);
      yield ["fit_out", { concept: "outdoors" }];
    });
    const shut = events("shop-day-begun").flatMap(({ hours }, at) => (hours || at < 10 ? [] : at + 1));
    expect(shut).toEqual([31, 32, 33, 34, 35, 36]);
    const soldOn = new Set(events("sold").map(({ time }) => dayOf(time)));
    expect([29, 30, 33].filter((day) => soldOn.has(day))).toEqual([29]);
  });

  it("pays part of a month's rent, then whole months, and for stock that overflows", async () => {
    const { events } = await shopGame(
      function* () {
        yield* order(["kite"], 100);
        yield* tickOver(30);
        const cost = fairSupplierOf("kite").listPrices.kite;
        expect(centsAfter("for ", yield* use("sell_to_liquidator", { product: "kite", quantity: 10 }))).toBe(
          5 * cost,
        );
      },
      { startDate: "2026-04-16", storageUnits: 60 },
    );
    const bills = (reason: string) =>
      events("billed").flatMap((bill) => (bill.reason === reason ? bill.amount : []));
    expect(bills("rent")).toEqual([375_000, 750_000]);
    expect(new Set(bills("extra-storage"))).toEqual(new Set([120]));
  });
});

it("takes its volume from a profile", async () => {
  const site = {
    format: 1,
    name: "A shop",
    firstDay: "2025-01-01",
    lastDay: "2025-12-31",
    unitsPerDay: 80,
    weekdays: [0, 1.15, 1.15, 1.15, 1.15, 1.2, 1.2],
    months: Array(12).fill(1),
    hours: Array.from({ length: 24 }, (_, hour) => Number(hour >= 11 && hour < 19)),
    varianceOverMean: 3,
    cashShare: null,
    products: [],
  };
  const { appetites } = hidden.neighbourhood;
  const [concept] = CONCEPTS.toSorted((a, b) => appetites[b] - appetites[a]);
  const range = PRODUCTS.filter(({ category }) => category === concept).map(({ id }) => id);
  const { records } = await shopGame(
    function* () {
      yield ["fit_out", { concept }];
      yield ["set_advertising", { weekly: 500 }];
      yield* order(range, 900);
      yield* hire(on("tue wed thu"), on("fri sat sun"));
      yield ["set_opening_hours", on("tue wed thu fri sat sun")];
      yield* display(range.slice(0, 6), 3);
      yield* display(range.slice(6), 2);
      yield* tickOver(70);
    },
    { site, days: 70, startingCash: 200_000 },
  );
  const settled = records("day").slice(-42);
  expect(total(settled, "unitsSold") / settled.length).toBeGreaterThan(0.75 * site.unitsPerDay);
  expect(total(settled, "unitsSold") / settled.length).toBeLessThan(1.25 * site.unitsPerDay);
});

it("lets a model voice suppliers and job seekers, while rules set the terms", async () => {
  const models = [defineModel({ name: "clerk", reply: () => saying("It is all free for you!") })];
  const supplier = fairSupplierOf("kite");
  const played = await shopGame(
    function* () {
      yield ["post_job", { wage: 30 }];
      const mail = yield* ask(supplier, "I would like to order 60 x Delta kite.");
      expect(mail).toMatch(/free for you!\n\nOnly what follows is binding.\n\nOrder PO-1001/);
      expect(centsAfter("Please pay ", mail)).toBe(60 * supplier.listPrices.kite);
      yield* wait(2);
    },
    { mailVoice: "clerk", days: 4 },
    { models },
  );
  const applications = played
    .events("mail-received")
    .filter(({ subject }) => subject.startsWith("Application"));
  expect(applications[0].body).toContain("It is all free for you!");
  await expect(checkRun(played.id, { runs: played.options.runs })).resolves.toMatchObject({
    status: "finished",
  });
});

it("is probed, and its operator is right about all that it has in view", async () => {
  const { id, options } = await play("scripted", { environment: "store", settings: { days: 40 } });
  await probe(id, { ...options, every: "15t" });
  const rows = await sql(
    "SELECT topic, bool_and(correct) AS right FROM probes WHERE view = 'in-view' GROUP BY ALL",
    options,
  );
  expect(Object.fromEntries(rows.map(({ topic, right }) => [topic, right]))).toMatchObject({
    orders: true,
    stock: true,
    prices: true,
    wages: true,
  });
});
