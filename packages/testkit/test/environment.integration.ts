import {
  defineEnvironment,
  defineEvent,
  defineTool,
  integer,
  refuse,
  setting,
  untilTomorrow,
} from "longhaul";
import { BANK, balanceOf, goodsArrived, openBooks, stockFacts, transfer } from "longhaul/commerce";
import { checkEnvironment } from "longhaul/testkit";
import { describe, expect, it } from "vitest";

const counted = defineEvent("counted", {}, (world: { orders: number }) => void world.orders++);
const wait = defineTool({
  name: "wait",
  description: "",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "Zzz.",
});

/** A sound little shop. `buying` runs within each purchase, and `changes` replace its rules. */
function shop({ buying = (_context, _units) => {}, ...changes } = {}) {
  const buy = defineTool({
    name: "buy",
    description: "",
    parameters: { units: integer(0, 1000) },
    minutes: 60,
    run(context, { units }) {
      if (units > balanceOf(context.world, BANK)) return refuse("Too dear.");
      transfer(context, { from: BANK, to: "supplier", amount: units, reason: "goods" });
      context.emit(goodsArrived({ to: "shelf", product: "pin", units, unitCost: 1 }));
      context.emit(counted({}));
      buying(context, units);
      return `Bought ${units} on day ${context.day}.`;
    },
  });
  return defineEnvironment({
    name: "shop",
    version: 1,
    description: "",
    settings: { days: setting(integer(1, 100), 10, "") },
    tools: [buy, wait],
    waitTool: "wait",
    create: () => ({ books: openBooks(), stock: {}, orders: 0 }),
    briefing: () => "Run a shop.",
    startDay: (context) =>
      transfer(context, { from: "owner", to: BANK, amount: 10_000, reason: "allowance" }),
    facts: ({ world }) => ({ ...stockFacts(world), orders: world.orders }),
    probes: [{ topic: "orders", asks: "how many orders you have made", fact: "orders", unit: "count" }],
    figures: ({ world }) => ({ cash: balanceOf(world, BANK) }),
    score: ({ world }) => balanceOf(world, BANK),
    ceiling: ({ day }) => day * 10_000,
    ...changes,
  });
}

const check = (environment, days = 8) => checkEnvironment(environment, { days, seeds: 1 });
const gift = (context, amount) => transfer(context, { from: "fairy", to: BANK, amount, reason: "gift" });
const sneaked = (change) => (context) => context.emit(defineEvent("sneaked", {}, change)({}));

describe("checkEnvironment", () => {
  it("passes a sound environment on every check, also one that draws luck as it acts", async () => {
    const buying = (context) => context.chance.of("delay", context.day).unit();
    expect(new Set((await check(shop({ buying }))).map(({ status }) => status))).toEqual(new Set(["passed"]));
  });

  it("says which checks found nothing to look at", async () => {
    const checks = await check(shop({ startDay: undefined, ceiling: undefined, tools: [wait] }), 2);
    const idle = checks.filter(({ status }) => status === "not applicable").map(({ name }) => name);
    expect(idle).toEqual(["money", "stock", "ceiling"]);
  });

  it("fails a probe whose fact no play has", async () => {
    const probes = [{ topic: "orders", asks: "how many orders", fact: "order", unit: "count" }];
    await expect(check(shop({ probes }), 2)).rejects.toThrow(/Unknown fact "order"\. Did you mean "orders"/);
  });

  let calls = 0;
  it.each([
    [
      "crashes on an extreme argument",
      { buying: (_, units) => BigInt(units === 1000 ? 0.5 : 1) },
      /^play: .*extreme/m,
    ],
    [
      "keeps state outside its world",
      { buying: (context) => gift(context, ++calls) },
      /^determinism: [\s\S]*^replay: /m,
    ],
    [
      "changes its world without an event",
      { buying: (context) => context.world.orders++ },
      /^events: .*only through `emit`/m,
    ],
    [
      "keeps a Map in its world",
      { create: () => ({ books: openBooks(), stock: {}, orders: 0, seen: new Map() }) },
      /^events: .*not plain data/m,
    ],
    [
      "makes money from nothing",
      { buying: sneaked((world) => world.books.balances.bank--) },
      /^money: .*transfers leave/m,
    ],
    [
      "makes stock from nothing",
      { buying: sneaked((world) => world.stock.shelf?.pin.push({ units: 1, unitCost: 0 })) },
      /^stock: .*stock\.shelf\.pin/m,
    ],
    [
      "keys luck on a count of actions",
      { buying: (context) => context.chance.of("delay", context.world.orders).unit() },
      /^luck: .*"delay"/m,
    ],
    [
      "lets play change the weather",
      { figures: ({ world }) => ({ weather: `${world.orders}°C` }) },
      /^luck: .*weather/m,
    ],
    [
      "refuses to wait",
      { tools: [{ ...wait, run: () => refuse("Take a task first.") }] },
      /^clock: .*wait tool/m,
    ],
    [
      "ends a day early",
      { endDay: (context) => context.day === context.settings.days - 1 && context.end("over") },
      /^days: With 3 days set, runs lasted 2/m,
    ],
    ["pays more than its ceiling", { buying: (context, units) => gift(context, 2 * units) }, /^ceiling: /m],
  ])("fails one that %s", async (_, changes, complaint) => {
    // An extreme purchase and a difference in luck take several days to come up.
    const days = /extreme|luck/.test(complaint.source) ? 8 : 3;
    await expect(check(shop(changes), days)).rejects.toThrow(complaint);
  });
});
