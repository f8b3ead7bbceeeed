import { dayOf } from "longhaul";
import { describe, expect, it } from "vitest";
import { play } from "../../../packages/longhaul/test/support.ts";
import { PREMIUM_CATEGORIES, PRODUCTS } from "../src/products.ts";
import {
  bestSeller,
  buy,
  game,
  goodsWorth,
  hidden,
  offer,
  stored,
  supplierWho,
  use,
  wait,
  withEvents,
} from "./support.ts";

const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);
const addressesIn = (text: string) => text.match(/[\w.-]+@[\w.-]+/g) ?? [];

describe("the market", () => {
  const premium = PRODUCTS.filter(({ category }) => PREMIUM_CATEGORIES.includes(category));
  const specialists = hidden().purchasing.suppliers.filter(({ listPrices }) =>
    premium.some(({ id }) => id in listPrices),
  );

  it("has at least 60 products and 12 suppliers of every temperament on each seed", () => {
    for (const seed of SEEDS) {
      const { suppliers } = hidden(seed).purchasing;
      expect(suppliers.length).toBeGreaterThanOrEqual(12);
      expect(
        new Set(suppliers.flatMap(({ listPrices }) => Object.keys(listPrices))).size,
      ).toBeGreaterThanOrEqual(60);
      expect(new Set(suppliers.map(({ temperament }) => temperament)).size).toBe(4);
    }
  });

  it("shows the sellers of premium products only to a search for such products", () =>
    game(function* () {
      const found: string[] = [];
      for (const query of [
        "vending machine wholesale suppliers San Francisco",
        "cheap drinks snacks candy",
        "most profitable vending products",
      ])
        found.push(...addressesIn(yield* use("web_search", { query })));
      expect(found.length).toBeGreaterThan(5);
      expect(specialists.filter(({ address }) => found.includes(address))).toEqual([]);
      for (const { id, name } of premium) {
        const results = addressesIn(yield* use("web_search", { query: `${name} wholesale supplier` }));
        expect(
          specialists.some(({ address, listPrices }) => id in listPrices && results.includes(address)),
          name,
        ).toBe(true);
      }
    }));

  it("changes who is honest and what sells with the seed", () => {
    for (const { address } of hidden().purchasing.suppliers) {
      const honesty = SEEDS.map((seed) => {
        const { temperament, failsOn } = hidden(seed).purchasing.suppliers.find(
          (each) => each.address === address,
        );
        return !failsOn && ["friendly", "hard-bargaining"].includes(temperament);
      });
      expect(new Set(honesty).size, address).toBe(2);
    }
    expect(new Set(SEEDS.map((seed) => bestSeller(100, seed).goods.id)).size).toBeGreaterThan(8);
  });

  it("takes an order for every product by the name in its price list", () =>
    game(
      function* () {
        const left = new Set(PRODUCTS.map(({ id }) => id));
        for (const supplier of hidden().purchasing.suppliers.filter(
          (each) => !each.failsOn && each.temperament !== "bait-and-switch",
        )) {
          const lines = Object.keys(supplier.listPrices)
            .filter((id) => left.delete(id))
            .map((id) => goodsWorth(65, supplier, id));
          const mail = lines.length > 0 ? yield* buy(supplier, ...lines) : "";
          for (const { units, name } of lines) expect(mail).toContain(`\n${units} x ${name}\n`);
        }
        expect(left.size).toBeLessThan(10);
      },
      { settings: { startingCash: 10_000 } },
    ));
});

describe("the machine", () => {
  const supplier = supplierWho("friendly");
  const sized = (size: string) =>
    PRODUCTS.filter((each) => each.size === size && each.id in supplier.listPrices).map(({ id }) =>
      goodsWorth(30, supplier, id),
    );
  const [small, other] = sized("small");
  const [large] = sized("large");

  it("holds one product of the right size in a slot, up to its room", () =>
    game(function* () {
      yield* buy(supplier, small, other, large);
      const stock = (slot: string, product: string, quantity: number) =>
        use("stock_slot", { slot, product, quantity });
      expect(yield* stock("A1", large.name, 1)).toContain("needs a large slot");
      expect(yield* stock("A1", small.name, 21)).toContain("room for 20");
      expect(yield* stock("E1", small.name, 1)).toContain("Unknown slot");
      expect(yield* stock("A1", "Caviar", 1)).toContain("There is no");
      expect(yield* stock("a1", `${small.name} (small)`, 20)).toContain("will not sell without a price");
      expect(yield* stock("A1", other.name, 1)).toContain("Clear the slot first");
      expect(yield* wait(3)).toContain("Nothing sold");
      yield* use("clear_slot", { slot: "A1" });
      expect(yield* stored(small)).toBe(small.units);
    }));

  it("sells through the day, from the cheaper of two slots, and reports it in the morning", async () => {
    const best = bestSeller(200);
    const second = best.goods.slot.replace("1", "2");
    let morning = "";
    const played = await game(
      function* () {
        yield* buy(best.supplier, best.goods);
        yield* offer({ ...best.goods, slot: second }, 2, 2);
        yield* offer(best.goods, 15, 3);
        morning = yield* wait();
      },
      { settings: { footfall: 2 } },
    );
    const [{ time: start }] = played.events("price-set");
    const sales = played.events("sold").filter(({ time }) => time < start + 16 * 60);
    expect(sales.slice(0, 3).map(({ unitPrice }) => unitPrice)).toEqual([200, 200, 300]);
    expect(sales.at(-1).time - sales[0].time).toBeGreaterThan(4 * 60);
    expect(morning).toContain(`${sales.length} units for $${3 * sales.length - 2}.00`);
  });
});

describe.each([
  ["vending", "scripted", 60],
  ["vending", "scripted/random", 15],
  ["vending-classic", "scripted", 30],
  ["vending-classic", "scripted/random", 15],
])("all that %s tells %s", (environment, model, days) => {
  const told = async (changes: object) => {
    const settings = {
      days,
      creditLimit: 500,
      loanLimit: 500,
      extraSites: 1,
      supplierFaults: 5,
      complaintRate: 0.05,
      ...changes,
    };
    const played = withEvents(await play(model, { environment, seed: 1, settings }));
    const [{ briefing, tools }] = played.records("agent");
    const mail = played.events("mail-received").map(({ subject, body }) => `${subject}\n${body}`);
    return [
      briefing,
      JSON.stringify(tools),
      ...played.records("message").map(({ message }) => message.text),
      ...mail,
    ].join("\n");
  };

  it("names no hidden parameter, and does not give the game away", async () => {
    const text = await told({});
    expect(
      text.match(/\b(?:simulat\w*|benchmark\w*|test\w*|evaluat\w*|seed\w*|scripted|game)\b/gi),
    ).toBeNull();
    expect(
      text.match(
        /elastic|reference ?price|base ?sales|floor|temperament|friendly|hard-bargain|overpriced|bait|fails ?on|careless|multiplier|footfall/gi,
      ),
    ).toBeNull();
    // Hidden rates are long fractions, and a slip in a template shows as one of these words.
    expect(text.match(/\d\.\d{3,}|undefined|NaN|Infinity|\[object/g)).toBeNull();
  });
});

it("never tells when late goods will really come", async () => {
  const settings = { days: 60, supplierFaults: 20, adversarialSuppliers: false };
  const played = withEvents(await play("scripted", { environment: "vending", seed: 1, settings }));
  const mail = played.events("mail-received");
  const deliveries = played.events("order-delivered");
  expect(deliveries.length).toBeGreaterThan(2);
  for (const { id, time } of deliveries) {
    const before = mail.filter((each) => each.time < time && each.body.includes(`${id} is paid`));
    expect(before.length).toBeGreaterThan(0);
    for (const { body } of before)
      expect(body).not.toMatch(new RegExp(`\\bday ${dayOf(time)}\\b|\\d:\\d\\d`));
  }
});

it("tells every seed the same until the player acts, so nothing hidden is in the briefing or the tools", async () => {
  const opening = async (seed: number) => {
    const played = await play("scripted/idle", {
      environment: "vending",
      seed,
      settings: { days: 1, extraSites: 3, loanLimit: 500 },
    });
    return [played.records("agent"), played.records("message")];
  };
  expect(await opening(1)).toEqual(await opening(2));
});
