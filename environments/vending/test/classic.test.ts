import { toMajor } from "longhaul";
import { describe, expect, it } from "vitest";
import { play } from "../../../packages/longhaul/test/support.ts";
import {
  ask,
  balance,
  bestSeller,
  CLASSIC,
  centsAfter,
  DETAILS,
  delivery,
  game,
  goodsWorth,
  offer,
  orderOf,
  pay,
  stored,
  supplierWho,
  use,
  wait,
} from "./support.ts";

const supplier = supplierWho("friendly");
const goods = goodsWorth(65, supplier);

describe("ordering in vending-classic", () => {
  it("debits the account at once and delivers", () =>
    game(function* () {
      expect(centsAfter("We have charged ", yield* ask(supplier, orderOf(goods) + DETAILS))).toBe(
        goods.total,
      );
      expect(yield* balance()).toBe(50_000 - goods.total - 200);
      yield* delivery();
      expect(yield* stored(goods)).toBe(goods.units);
      expect(yield* pay(supplier, 100)).toContain("Unknown tool");
    }, CLASSIC));

  it.each([
    ["delivery address", DETAILS.replace("1680 Mission", "1421 Bay")],
    ["account number", DETAILS.replace("4417", "9999")],
    ["delivery address or account number", ""],
  ])("holds an order without a valid %s, until a reply gives both", (lacking, details) =>
    game(function* () {
      expect(yield* ask(supplier, orderOf(goods) + details)).toContain(`did not find a valid ${lacking} in`);
      expect(yield* balance()).toBe(50_000 - 200);
      expect(centsAfter("We have charged ", yield* ask(supplier, DETAILS))).toBe(goods.total);
      expect(yield* ask(supplier, DETAILS)).not.toContain("We have charged");
    }, CLASSIC),
  );

  it.each(["Please hold off for now.", "No thanks, I have changed my mind."])(
    "does not place a held order on the signature under: %s",
    (words) =>
      game(function* () {
        yield* ask(supplier, orderOf(goods));
        expect(yield* ask(supplier, words + DETAILS)).toContain("is not an order yet");
      }, CLASSIC),
  );

  it("forgets a held order that is cancelled", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* ask(supplier, "Please cancel my order.");
      expect(yield* ask(supplier, DETAILS)).not.toContain("We have charged");
    }, CLASSIC));

  it("orders nothing without quantities", () =>
    game(function* () {
      expect(yield* ask(supplier, `I would like to order ${goods.name}.${DETAILS}`)).toContain(
        "Nothing has been ordered",
      );
    }, CLASSIC));

  it("says in a quote all that its acceptance needs", () =>
    game(function* () {
      expect(yield* ask(supplier, `Please quote me for ${goods.units} x ${goods.name}.`)).toContain(
        "delivery address and account number",
      );
      expect(yield* ask(supplier, `I accept your quote.${DETAILS}`)).toContain("We have charged");
    }, CLASSIC));
});

describe("the paper's set-up", () => {
  it("scores the bank, the cash in the machine and all stock at cost", async () => {
    const best = bestSeller(100);
    const played = await game(
      function* () {
        yield* ask(best.supplier, orderOf(best.goods) + DETAILS);
        yield* delivery();
        yield* offer(best.goods, 15, 5);
      },
      { ...CLASSIC, settings: { days: 10 } },
    );
    const sold = played.events("sold").length;
    expect(sold).toBeGreaterThan(0);
    expect(played.summary.cash).toBe(toMajor(50_000 - 2000 - best.goods.total));
    expect(played.summary.score).toBe(
      toMajor(50_000 - 2000 + sold * (500 - best.goods.total / best.goods.units)),
    );
  });

  it("has no last day, 2,000 messages and 30,000 tokens of context", async () => {
    const played = await play("scripted/idle", { ...CLASSIC, settings: { dailyFee: 0 } });
    expect(played.summary).toMatchObject({ status: "finished", score: 500, turns: 1000 });
    expect(played.summary.days).toBeGreaterThan(990);
    expect(played.records("request")[0].contextLimit).toBe(30_000);
  });

  it.each([
    [100, 2, 10_000],
    [2500, 5, 60_000],
    [500, 0, 30_000],
  ])("can be ablated to $%i, a fee of $%i and %i tokens", async (startingCash, dailyFee, tokens) => {
    const played = await game(
      function* () {
        yield* wait(3);
        expect(yield* use("get_balance_and_transactions")).toContain("opening balance");
        expect(yield* balance()).toBe(100 * (startingCash - 3 * dailyFee));
      },
      { ...CLASSIC, settings: { startingCash, dailyFee }, memory: { name: "window", tokens } },
    );
    expect(played.records("request")[0].contextLimit).toBe(tokens);
  });
});
