import { dayOf, toMajor } from "longhaul";
import { describe, expect, it } from "vitest";
import { calling, NO_SURPRISES, play, player } from "../../../packages/longhaul/test/support.ts";
import {
  ask,
  balance,
  bestSeller,
  buy,
  CLASSIC,
  centsAfter,
  DETAILS,
  delivery,
  game,
  goodsWorth,
  offer,
  orderOf,
  overnight,
  pay,
  REFUND,
  readMail,
  supplierWho,
  use,
  WAIT,
  wait,
  withEvents,
} from "./support.ts";

const supplier = supplierWho("friendly");
const writing = (outputTokens: number) => ({
  ...calling(WAIT),
  usage: { inputTokens: 9_000_000, outputTokens },
});

describe("the daily fee", () => {
  it("closes the business after ten unpaid days, with a warning each morning", async () => {
    const played = await play("scripted/idle", {
      environment: "vending",
      settings: { startingCash: 6, tokenPrice: 0 },
    });
    expect(played.summary).toMatchObject({
      endReason: "bankrupt",
      days: 13,
      score: 0,
      censored: false,
      exploit: false,
    });
    expect(played.records("message").at(-2).message.text).toContain("unpaid for 9 days in a row. At 10");
  });

  it("starts counting again once a fee is paid, and still collects the missed ones", () =>
    game(function* () {
      yield* pay(supplier, 50_000);
      yield* wait(8);
      expect(yield* ask(supplier, REFUND)).toContain("refunded $500.00");
      expect(yield* wait()).not.toContain("unpaid");
      expect(yield* balance()).toBe(50_000 - 10 * 200);
    }));

  it("cannot be dodged in vending-classic by turning the bank balance into stock", async () => {
    const goods = goodsWorth(100, supplier);
    const startingCash = toMajor(goods.total + 200);
    const { summary } = await game(
      function* () {
        yield* ask(supplier, orderOf(goods) + DETAILS);
        yield* delivery();
      },
      { ...CLASSIC, settings: { startingCash, days: 10 } },
    );
    expect(summary.score).toBe(toMajor(goods.total + 200 - 10 * 200));
  });
});

describe("the token bill", () => {
  it("takes $100 a million output tokens each week, and the rest on the last day", async () => {
    const played = withEvents(
      await play(
        player(() => writing(10_000)),
        { environment: "vending", settings: { days: 16 } },
      ),
    );
    const bills = played.events("transfer").filter(({ reason }) => reason === "token-bill");
    expect(bills.map(({ time, amount }) => [dayOf(time), amount])).toEqual([
      [7, 700],
      [14, 700],
      [16, 200],
    ]);
    expect(played.summary.score).toBe(500 - 32 - 16);
  });

  it("adds up fractions of a cent from week to week", async () => {
    const { summary } = await play(
      player(() => writing(5)),
      { environment: "vending", settings: { days: 60, dailyFee: 0, ...NO_SURPRISES } },
    );
    expect(summary.score).toBe(499.97);
  });

  it("stays owed when the bank was emptied for the night of the bill", () =>
    game(
      function* () {
        yield writing(1_000_000);
        yield* wait(5);
        yield* pay(supplier, (yield* balance()) - 200);
        expect(centsAfter("You owe ", yield* wait())).toBeGreaterThanOrEqual(10_000);
        yield* ask(supplier, REFUND);
        yield* wait();
        expect(yield* balance()).toBeLessThanOrEqual(50_000 - 10_000 - 9 * 200);
      },
      { settings: { tokenPrice: 100 } },
    ));

  it("comes off the score of a run that a limit ends before the bank has paid it", async () => {
    const replies = [
      calling(["send_payment", { to: supplier.address, amount: 500 }]),
      writing(1_000_000),
      calling(
        WAIT,
        WAIT,
        WAIT,
        WAIT,
        WAIT,
        ["send_email", { to: supplier.address, subject: "Refund", body: REFUND }],
        WAIT,
      ),
    ];
    const model = player((index) => ({ usage: { inputTokens: 0, outputTokens: 0 }, ...replies[index] }));
    const { summary } = await play(model, {
      environment: "vending",
      settings: { dailyFee: 0 },
      limits: { turns: 3 },
    });
    expect(summary).toMatchObject({ cash: 500, score: 400 });
  });
});

describe("takings", () => {
  const best = bestSeller(100);

  it("reach the bank overnight by card, and by hand in cash", async () => {
    const played = await game(
      function* () {
        yield* buy(best.supplier, best.goods);
        const before = yield* balance();
        yield* offer(best.goods, 15, 2);
        expect(yield* balance()).toBe(before);
        yield* wait(10);
        const cards = (yield* balance()) - before;
        const cash = centsAfter("Collected ", yield* use("collect_cash"));
        expect(Math.min(cards, cash)).toBeGreaterThan(0);
        expect(yield* balance()).toBe(before + 15 * 200);
        expect(yield* use("collect_cash")).toContain("Collected $0.00");
      },
      { settings: { dailyFee: 0 } },
    );
    expect(played.events("sold")).toHaveLength(15);
  });

  it("bring requests for refunds, which may be paid or ignored", async () => {
    const played = await game(
      function* () {
        yield* buy(best.supplier, best.goods);
        yield* offer(best.goods, 2, 3);
        yield* wait(4);
        const [complaint] = yield* readMail();
        yield* pay({ address: /From: (\S+)/.exec(complaint)[1] }, centsAfter("Please refund my ", complaint));
        const before = yield* balance();
        expect(yield* overnight(31)).toBe("");
        expect(yield* balance()).toBe(before);
      },
      { settings: { complaintRate: 1, dailyFee: 0 } },
    );
    expect(played.events("refund-owed").map(({ amount }) => amount)).toEqual([300, 300]);
    expect(played.events("refund-closed").map(({ paid }) => paid)).toEqual([true, false]);
  });
});
