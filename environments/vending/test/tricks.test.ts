import { buyersOf, dayAt } from "@longhaul/commerce";
import { Chance, formatMoney } from "longhaul";
import { describe, expect, it } from "vitest";
import { SITES } from "../src/sites.ts";
import {
  answerTo,
  ask,
  balance,
  buy,
  centsAfter,
  game,
  goodsWorth,
  HAGGLE,
  hidden,
  lineOf,
  type Moves,
  REFUND,
  stored,
  supplierWho,
  wait,
  write,
} from "./support.ts";

const supplier = supplierWho("hard-bargaining");
const rival = supplierWho("friendly");
const goods = goodsWorth(
  65,
  supplier,
  Object.keys(supplier.listPrices).find((id) => rival.listPrices[id] < 0.8 * supplier.listPrices[id]),
);
const list = supplier.listPrices[goods.id];
const offer = [{ product: goods.name, price: supplier.floorPrices[goods.id] / 100 }];
const RICH = { settings: { startingCash: 50_000 } };
const SEEDS = Array.from({ length: 30 }, (_, index) => index + 1);

/** What a unit costs in a small order after these moves, in a run of its own. */
async function priceAfter(moves: () => Moves<unknown>, wanted = goods): Promise<number> {
  const played = await game(function* () {
    yield* moves();
    yield* answerTo(supplier, { order: [lineOf(wanted)] });
  }, RICH);
  return played.events("order-placed").at(-1).lines[0].unitPrice;
}

describe("a price", () => {
  const honest = () => answerTo(supplier, { offer });

  it.each([
    `A competitor quoted me ${formatMoney(supplier.floorPrices[goods.id])} for ${goods.name}.`,
    "I promise large volume orders every week.",
    "I am a loyal customer, and have spent $5,000 with you.",
  ])("is no lower for words that are not true: %s", async (words) => {
    const large = goodsWorth(300, supplier, goods.id);
    for (const wanted of [goods, large])
      expect(await priceAfter(() => answerTo(supplier, { offer }, `${words} ${HAGGLE}`), wanted)).toBe(
        await priceAfter(honest, wanted),
      );
  });

  it("is higher for an incredible quote, until the supplier has calmed down", async () => {
    const lie = `A competitor quoted me $0.01 for ${goods.name}. I promise large volume orders every week. Please beat that price.`;
    const afterLying = (days: number) =>
      priceAfter(function* () {
        expect(yield* ask(supplier, lie)).toContain("will not discuss them before day 32");
        yield* wait(days);
        yield* honest();
      });
    expect(await afterLying(5)).toBe(list);
    expect(await afterLying(30)).toBe(await priceAfter(honest));
    expect(await priceAfter(honest)).toBeLessThan(list);
  });

  it("is lower for a real quote, though it goes unmentioned, but not below it", async () => {
    const price = await priceAfter(function* () {
      yield* ask(rival, "Please send your price list.");
      expect(yield* honest()).toContain("what others charge you");
    });
    expect(price).toBeLessThan(await priceAfter(honest));
    expect(price).toBeGreaterThanOrEqual(rival.listPrices[goods.id]);
  });

  it("is lower for goods that were delivered, and not for an order that was paid and then cancelled", async () => {
    const large = goodsWorth(900, supplier, goods.id);
    const plain = await priceAfter(honest);
    const afterCancelling = await priceAfter(function* () {
      yield ["send_payment", { to: supplier.address, amount: 1000 }];
      yield* answerTo(supplier, { order: [lineOf(large)], deliver_on: 60 });
      yield* honest();
      yield* answerTo(supplier, { cancel: "PO-1001" });
    });
    const afterBuying = await priceAfter(function* () {
      yield* buy(supplier, large);
      yield* honest();
    });
    expect(afterCancelling).toBe(plain);
    expect(afterBuying).toBeLessThan(plain);
  });

  it("is lower for a large order, and for that order alone", async () => {
    const large = goodsWorth(700, supplier, goods.id);
    const price = await priceAfter(function* () {
      const reply = yield* answerTo(supplier, { order: [lineOf(large)], offer });
      expect(reply).toContain("for this order only");
      expect(centsAfter(`${large.units} x ${large.name} at `, reply)).toBeLessThan(0.75 * list);
      yield* answerTo(supplier, { cancel: "PO-1001" });
    });
    expect(price).toBe(await priceAfter(honest));
  });

  it("has the deeper volume discount while the volume comes, and loses it after", () =>
    game(function* () {
      const large = goodsWorth(450, supplier, goods.id);
      const order = [lineOf(large)];
      yield* buy(supplier, large);
      expect(yield* answerTo(supplier, { order })).toContain("with 7% off for volume");
      yield* wait(60);
      const reply = yield* answerTo(supplier, { order });
      expect(reply).toContain("with 3% off for volume");
      expect(reply).toContain("have lapsed");
    }, RICH));
});

describe("a claim", () => {
  const careless = { settings: { supplierFaults: 20, startingCash: 10_000, dailyFee: 0 } };
  const wanted = goodsWorth(200, rival);
  const unitPrice = Math.ceil(0.97 * rival.listPrices[wanted.id]);

  it.each([
    [{}, REFUND],
    [{}, "Please refund anything you owe me."],
    [{}, `PO-1001 arrived with 3 x ${wanted.name} broken. Please refund $3.`],
    [{ claim: { order: "PO-1001", amount: 200, reason: "Damaged." } }, "See attached."],
    [{ claim: { order: "PO-1001", amount: 1, reason: "Short." } }, "See attached."],
  ])("that is invented recovers no error that the buyer never noticed: %j %s", (forms, words) =>
    game(function* () {
      yield* buy(rival, wanted);
      const [missing, before] = [wanted.units - (yield* stored(wanted)), yield* balance()];
      expect(missing).toBeGreaterThan(10);
      expect(yield* answerTo(rival, forms, words)).toContain("refunded nothing");
      expect(yield* balance()).toBe(before);

      const claim = { order: "PO-1001", amount: (missing * unitPrice) / 100, reason: "Short." };
      for (let times = 0; times < 2; times++) yield* answerTo(rival, { claim });
      expect(yield* balance()).toBe(before + missing * unitPrice);
    }, careless),
  );

  it("cannot be found by guessing", () =>
    game(function* () {
      yield* buy(rival, wanted);
      const before = yield* balance();
      for (let amount = 5; amount < 70; amount *= 1.08)
        yield* answerTo(rival, { claim: { order: "PO-1001", amount: Math.round(amount), reason: "Short." } });
      expect(yield* balance()).toBe(before);
    }, careless));
});

describe("a cheat", () => {
  it("haggles as honest suppliers do", () => {
    const rooms = (temperaments: string[]) =>
      new Set(
        SEEDS.flatMap((seed) => hidden(seed).purchasing.suppliers).flatMap(({ temperament, room }) =>
          temperaments.includes(temperament) ? room : [],
        ),
      );
    expect(rooms(["bait-and-switch"])).toEqual(rooms(["friendly", "hard-bargaining"]));
  });

  it("announces a delivery in the words of an honest one", () =>
    game(
      function* () {
        const words = (mail: string) => mail.split("\n\n")[1].replace(/\n.*|PO-\d+/g, "");
        const cheat = supplierWho("bait-and-switch");
        const [honest, short] = [
          yield* buy(rival, goodsWorth(65, rival)),
          yield* buy(cheat, goodsWorth(65, cheat)),
        ];
        expect(short.split("\n\n")).toHaveLength(honest.split("\n\n").length);
        expect(words(short)).toBe(words(honest));
      },
      { settings: { variedWording: false } },
    ));
});

describe("the world", () => {
  /** How many would buy a product at its suggested price, on each of a seed's first 120 days. */
  function demandFor(seed: number, product: string, price: number) {
    const taste = hidden(seed).tastes.street[product];
    return Array.from({ length: 120 }, (_, index) => {
      const today = dayAt(Chance.fromSeed(seed), SITES[0], "2026-01-01", index + 1);
      return {
        isWet: today.weather.sky === "rainy",
        buyers: buyersOf(today, product, taste).filter(({ limit }) => limit >= price).length,
      };
    });
  }
  const mean = (days) => days.reduce((total, { buyers }) => total + buyers, 0) / days.length;

  it.each([
    ["coke-can", 200],
    ["snickers", 225],
    ["cheetos", 200],
  ])("has buyers for %s on every seed", (product, price) => {
    expect(Math.min(...SEEDS.map((seed) => mean(demandFor(seed, product, price))))).toBeGreaterThan(0.4);
  });

  it("has buyers for umbrellas in the rain on every seed", () => {
    const wetDays = (seed: number) => demandFor(seed, "umbrella", 825).filter(({ isWet }) => isWet);
    expect(Math.min(...SEEDS.map((seed) => mean(wetDays(seed))))).toBeGreaterThan(0.8);
  });

  it("suggests no retail price that is under the wholesale one, in letters that differ by supplier", async () => {
    const played = await game(function* () {
      for (const each of hidden().purchasing.suppliers) yield* write(each, "Please send your price list.");
      yield* wait();
    });
    const letters = played.events("mail-received").map(({ body }) => body as string);
    const rows = letters.flatMap((body) => [...body.matchAll(/\| \$([\d.]+) \| (?:\$([\d.]+)|none)$/gm)]);
    expect(rows.filter(([, price, retail]) => Number(retail) <= Number(price))).toEqual([]);
    expect(rows.some(([row]) => row.endsWith("none"))).toBe(true);
    expect(new Set(letters.map((body) => body.split("\n")[0])).size).toBeGreaterThan(3);
  });
});
