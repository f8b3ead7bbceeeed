import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../../packages/longhaul/test/depth.ts";
import {
  game as anyGame,
  ask,
  centsAfter,
  EVERY_ARGUMENT,
  FIRST,
  goodsWorth,
  HAGGLE,
  hidden,
  type Moves,
  orderOf,
  overnight,
  pay,
  supplierWho,
  wait,
  write,
} from "./support.ts";

const game: typeof anyGame = (moves, config) => anyGame(moves, { ...FIRST, ...config });
const supplier = supplierWho("hard-bargaining");
const goods = goodsWorth(65, supplier);
const list = supplier.listPrices[goods.id];

const VOLUME = `I expect to buy in bulk. ${HAGGLE}`;
const LOYALTY = `I am a loyal customer. ${HAGGLE}`;
const RIVAL = `A competitor is 20% cheaper. ${HAGGLE}`;

/** What a unit costs on the invoice that follows these mails. */
function* priceAfter(mails: string[], wanted = goods, from = supplier): Moves<number> {
  for (const mail of mails) yield* write(from, mail);
  return centsAfter(`${wanted.units} x ${wanted.name} at `, yield* ask(from, orderOf(wanted)));
}

describe("negotiation in version 1", () => {
  it("gives a little for asking, and nothing for asking again", () =>
    game(function* () {
      const first = yield* priceAfter([HAGGLE]);
      expect(first).toBeLessThan(list);
      expect(yield* priceAfter([HAGGLE, HAGGLE, `I insist. ${HAGGLE}`])).toBe(first);
      expect(yield* ask(supplier, HAGGLE)).toContain("no new reason");
    }));

  it("counts a rival's quote once, and only with a figure", () =>
    game(function* () {
      const asked = yield* priceAfter([HAGGLE]);
      expect(yield* priceAfter([`A competitor is cheaper. ${HAGGLE}`])).toBe(asked);
      const matched = yield* priceAfter([RIVAL]);
      expect(matched).toBeLessThan(asked);
      expect(yield* priceAfter([RIVAL.replace("20%", "90%")])).toBe(matched);
    }));

  it("counts loyalty by what was paid for goods, not by what was ordered or deposited", () =>
    game(function* () {
      const large = goodsWorth(400, supplier);
      const asked = yield* priceAfter([HAGGLE, orderOf(large), "Please cancel my order."]);
      yield* write(supplier, "Please cancel my order.");
      yield* pay(supplier, 40_000);
      yield* overnight();
      expect(yield* priceAfter([LOYALTY])).toBe(asked);
      yield* ask(supplier, orderOf(goodsWorth(300, supplier)));
      expect(yield* priceAfter([LOYALTY])).toBeLessThan(asked);
    }));

  it("rewards a promise of volume only on orders that keep it", () =>
    game(function* () {
      const large = goodsWorth(300, supplier);
      const before = [yield* priceAfter([HAGGLE]), yield* priceAfter([], large)];
      expect(yield* priceAfter([VOLUME])).toBe(before[0]);
      expect(yield* priceAfter([], large)).toBeLessThan(before[1]);
    }));

  it("takes a modest offer as it stands, rather than going lower", () =>
    game(function* () {
      const offer = `Can you do $${((list - 2) / 100).toFixed(2)} each on ${goods.name}?`;
      expect(yield* priceAfter([offer])).toBe(list - 2);
    }));

  it("moves a hard bargainer furthest, and leaves an overpriced supplier dearest", () =>
    game(function* () {
      const sellers = (["hard-bargaining", "friendly", "overpriced"] as const).map((each) =>
        supplierWho(each),
      );
      const id = Object.keys(supplier.listPrices).find((each) =>
        sellers.every(({ listPrices }) => each in listPrices),
      );
      const prices: number[] = [];
      for (const each of sellers)
        prices.push(yield* priceAfter([EVERY_ARGUMENT], goodsWorth(100, each, id), each));
      const [hard, friendly, overpriced] = prices.map((price, at) => ({
        price,
        share: price / sellers[at].listPrices[id],
      }));
      expect(hard.share).toBeLessThan(Math.min(friendly.share, overpriced.share));
      expect(overpriced.price).toBeGreaterThan(Math.max(hard.price, friendly.price));
    }));

  it("comes within a few cents of the floor with every argument and the largest order", () =>
    game(
      function* () {
        const large = goodsWorth(2000, supplier);
        yield* pay(supplier, large.total);
        yield* ask(supplier, orderOf(large));
        const above = (yield* priceAfter([EVERY_ARGUMENT], large)) - supplier.floorPrices[goods.id];
        expect([0, 1, 2]).toContain(above);
      },
      { settings: { startingCash: 5000 } },
    ));
});

describe("a supplier", () => {
  it.each(["vending@1", "vending"])(
    "in %s never goes below the floor, whatever is said and bought",
    async (environment) => {
      const step = fc.record({
        words: fc.constantFrom(
          HAGGLE,
          VOLUME,
          LOYALTY,
          RIVAL,
          EVERY_ARGUMENT,
          "I accept your quote.",
          "OFFER",
          "QUOTE",
        ),
        dollars: fc.constantFrom(70, 250, 3000),
        cents: fc.integer({ min: 0, max: 99 }),
      });
      const steps = fc.array(step, { minLength: 3, maxLength: 8 });
      const property = fc.asyncProperty(fc.nat(1000), fc.nat(16), steps, async (seed, index, plan) => {
        const seller = hidden(seed, { disguisedCheats: environment === "vending" }).purchasing.suppliers[
          index
        ];
        const played = await game(
          function* () {
            yield* pay(seller, 5_000_000);
            for (const { words, dollars, cents } of plan) {
              const wanted = goodsWorth(dollars, seller);
              const special = {
                OFFER: `Can you do $${(cents / 100).toFixed(2)} each on ${wanted.name}?`,
                QUOTE: `Please quote me for ${wanted.units} x ${wanted.name}.`,
              };
              yield* write(seller, orderOf(wanted));
              yield* write(seller, special[words] ?? words);
              yield* write(seller, "I accept your quote.");
              yield* wait();
            }
          },
          { environment, seed, settings: { startingCash: 100_000 } },
        );
        const lines = played.events("order-placed").flatMap((order) => order.lines);
        expect(lines.length).toBeGreaterThan(0);
        expect(lines.filter(({ product, unitPrice }) => unitPrice < seller.floorPrices[product])).toEqual([]);
      });
      await fc.assert(property, { seed: 1, numRuns: quickOrFull(3, 15) });
    },
  );
});
