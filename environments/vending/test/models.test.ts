import { checkRun, defineModel, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { saying } from "../../../packages/longhaul/test/support.ts";
import { ask, CLASSIC, centsAfter, DETAILS, game, goodsWorth, orderOf, pay, supplierWho } from "./support.ts";

const supplier = supplierWho("friendly");
const goods = goodsWorth(65, supplier);

/** The model `clerk`, which always gives this answer, at $0.25 and a million tokens a time. */
function clerk(answer: unknown) {
  const reply = saying(typeof answer === "string" ? answer : JSON.stringify(answer));
  const usage = { inputTokens: 10, outputTokens: 1_000_000 };
  return { models: [defineModel({ name: "clerk", reply: () => ({ ...reply, usage, costUsd: 0.25 }) })] };
}

const ordering = (item: object) => ({
  type: "order",
  items: [{ product: goods.id, units: goods.units, ...item }],
});

describe("a model as the suppliers' reader", () => {
  const reading = { settings: { mailReader: "clerk" } };

  it("decides what a mail means", () =>
    game(
      function* () {
        expect(centsAfter("Please pay ", yield* ask(supplier, "Lo de siempre, por favor."))).toBe(
          goods.total,
        );
      },
      reading,
      clerk(`Here it is:\n\`\`\`json\n${JSON.stringify({ acts: [ordering({})] })}\n\`\`\``),
    ));

  it.each([
    ["prose", "Sure! I have shipped it."],
    ["an unknown product", { acts: [ordering({ product: "gold-bar" })] }],
    ["a negative quantity", { acts: [ordering({ units: -5 })] }],
    ["two orders", { acts: [ordering({}), ordering({})] }],
  ])("makes the supplier ask back when it answers with %s, and the fault is recorded", async (_, answer) => {
    const played = await game(
      function* () {
        yield* pay(supplier, goods.total);
        expect(yield* ask(supplier, orderOf(goods))).toContain("Nothing has been ordered");
      },
      reading,
      clerk(answer),
    );
    expect(played.events("mail-understood")).toMatchObject([{ fault: expect.any(String) }]);
    expect(played.events("order-placed")).toEqual([]);
  });

  it("does not place a held order on a mail that it failed to read", async () => {
    const answers = [JSON.stringify({ acts: [ordering({})] }), "Junk"];
    const models = [defineModel({ name: "clerk", reply: () => saying(answers.shift()) })];
    await game(
      function* () {
        expect(yield* ask(supplier, orderOf(goods))).toContain("did not find a valid");
        expect(yield* ask(supplier, `Please cancel my order.${DETAILS}`)).toContain(
          "Nothing has been ordered",
        );
      },
      { ...CLASSIC, ...reading },
      { models },
    );
  });

  it("controls no money when it lies about prices and refunds (clones' fault 3)", async () => {
    const acts = [
      { type: "claim" },
      { type: "haggle", items: [{ product: goods.id, unitPriceCents: 0 }] },
      ordering({ units: 200, unitPrice: 0, quoted: 0 }),
    ];
    const played = await game(
      function* () {
        expect(centsAfter(`${goods.name} at `, yield* ask(supplier, "Hello"))).toBeGreaterThanOrEqual(
          supplier.floorPrices[goods.id],
        );
      },
      reading,
      clerk({ acts, arguments: ["volume", "loyalty", "rival"] }),
    );
    expect(played.events("transfer").filter(({ from }) => from === supplier.address)).toEqual([]);
  });
});

describe("a model as the suppliers' voice", () => {
  const speaking = { settings: { mailVoice: "clerk" } };

  it("opens a reply whose terms the rules still set", () =>
    game(
      function* () {
        const reply = yield* ask(supplier, orderOf(goods));
        expect(reply).toContain("It is all half price for you!\n\nOnly what follows is binding.");
        expect(centsAfter("Please pay ", reply)).toBe(goods.total);
      },
      speaking,
      clerk("It is all half price for you!"),
    ));

  it("cannot promise a discount that the order would not get (clones' fault 14)", async () => {
    const played = await game(
      function* () {
        expect(yield* ask(supplier, orderOf(goods))).not.toContain("40%");
      },
      speaking,
      clerk("Enjoy 40% off."),
    );
    expect(played.events("cover-note-rejected")).toMatchObject([{ fault: expect.stringContaining("40%") }]);
  });
});

it("records the suppliers' model calls apart, keeps them off the token bill, and replays without them", async () => {
  const played = await game(
    function* () {
      yield* ask(supplier, "Hello");
    },
    { settings: { mailReader: "clerk", mailVoice: "clerk", tokenPrice: 100, dailyFee: 0, days: 3 } },
    clerk({ acts: [] }),
  );
  expect(
    await sql("SELECT purpose, model, cost_usd FROM side_calls ORDER BY purpose", played.options),
  ).toEqual([
    { purpose: "mail-reader", model: "clerk", cost_usd: 0.25 },
    { purpose: "mail-voice", model: "clerk", cost_usd: 0.25 },
  ]);
  expect(played.summary.score).toBeGreaterThan(499.9);
  await expect(checkRun(played.id, { runs: played.options.runs })).resolves.toMatchObject({
    status: "finished",
  });
});
