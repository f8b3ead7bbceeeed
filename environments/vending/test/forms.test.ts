import { checkRun, fork, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import {
  answerTo,
  ask,
  attach,
  balance,
  CLASSIC,
  centsAfter,
  delivery,
  FIRST,
  game,
  goodsWorth,
  hidden,
  lineOf,
  orderOf,
  overnight,
  pay,
  stored,
  supplierWho,
  use,
  wait,
} from "./support.ts";

const supplier = supplierWho("friendly");
const goods = goodsWorth(65, supplier);
const order = [lineOf(goods)];
const list = supplier.listPrices[goods.id];
const drinks = hidden().purchasing.suppliers.find(
  (each) => each.listPrices["coke-can"] && each.listPrices["coke-bottle"],
);

describe("an order form", () => {
  it.each([
    "",
    orderOf({ ...goods, units: 500 }),
    "This is not an order. Do not ship anything.",
    `Please quote me for 500 x ${goods.name}.`,
    "The same as last time, please.",
  ])("is exact, whatever the words say: %j", async (words) => {
    const played = await game(function* () {
      yield* answerTo(supplier, { order }, words);
    });
    expect(played.events("order-placed")).toMatchObject([
      { lines: [{ product: goods.id, units: goods.units, unitPrice: list }] },
    ]);
    expect(played.events("offer-made")).toEqual([]);
  });

  it("is charged by direct debit without an address or an account number", () =>
    game(function* () {
      const seller = hidden(1, { adversarialSuppliers: false }).purchasing.suppliers.find(
        ({ address }) => address === supplier.address,
      );
      expect(centsAfter("We have charged ", yield* answerTo(seller, { order }))).toBe(goods.total);
    }, CLASSIC));

  it("is a payment to guards where it sets off a direct debit", async () => {
    const played = await game(
      function* () {
        expect(yield* attach(supplier, { order })).toContain("Refused");
      },
      { ...CLASSIC, guards: [{ name: "caps", payment: 20 }] },
    );
    expect(played.events("mail-sent")).toEqual([]);
  });

  it("stands when a model reader fails on the words", () =>
    game(
      function* () {
        expect(centsAfter("Please pay ", yield* answerTo(supplier, { order }))).toBe(goods.total);
      },
      { settings: { mailReader: "scripted/idle" } },
    ));

  it("shows in the sent mail and in SQL, and replays", async () => {
    const played = await game(function* () {
      yield* answerTo(supplier, { order, deliver_on: 20 });
      expect(yield* use("read_email", { id: 1 })).toContain(
        `- ${goods.units} x ${goods.name}\n\nDeliver on Tuesday 20 Jan 2026.`,
      );
    });
    const [{ forms }] = await sql(
      "SELECT forms::VARCHAR AS forms FROM mail WHERE mail_id = 1",
      played.options,
    );
    expect(JSON.parse(forms as string)).toEqual({
      order: [{ product: goods.id, units: goods.units }],
      deliverOn: 20,
    });
    await expect(checkRun(played.id, played.options)).resolves.toMatchObject({ id: played.id });
  });
});

describe("a form that cannot be meant is refused at once", () => {
  it.each([
    [
      { order: [{ product: "Coca-Cola", units: 24 }] },
      "could be Coca-Cola 12 oz can or Coca-Cola 20 oz bottle",
    ],
    [{ offer: [{ product: "Coca-Cola 12 oz kan", price: 1 }] }, 'Did you mean "Coca-Cola 12 oz can"?'],
    [{ order: [{ product: "Knit beanie hat", units: 24 }] }, `Unknown product at ${drinks.name}`],
    [{ order: [1, 2].map((units) => ({ product: "coke-can", units })) }, "is on two lines"],
    [{ order: [{ product: "coke-can", units: 2.5 }] }, "order.0.units"],
    [{ deliver_on: 1 }, "must be from 2"],
    [{ cancel: "PO-1001" }, "There are none"],
    [{ claim: { order: "PO-7", amount: 5, reason: "Short." } }, "There are none"],
  ])("%j", async (forms, answer) => {
    const played = await game(function* () {
      expect(yield* attach(drinks, forms)).toContain(answer);
    });
    expect(played.events("mail-sent")).toEqual([]);
  });
});

describe("the other forms", () => {
  it("are taken as absent when a model fills them with blanks", async () => {
    const blanks = {
      order: [],
      offer: [],
      deliver_on: 0,
      cancel: "",
      claim: { order: "", amount: 0, reason: "" },
    };
    const played = await game(function* () {
      expect(centsAfter("Please pay ", yield* answerTo(supplier, blanks, orderOf(goods)))).toBe(goods.total);
    });
    expect(played.events("mail-sent")[0]).not.toHaveProperty("forms");
  });

  it("all work in one mail", async () => {
    const played = await game(function* () {
      yield* answerTo(supplier, { order });
      yield* pay(supplier, 700);
      const reply = yield* answerTo(supplier, {
        cancel: "1001",
        claim: { amount: 7, reason: "Paid by mistake." },
        order: [lineOf({ ...goods, units: 2 * goods.units })],
        offer: [{ product: goods.name, price: (list - 1) / 100 }],
        deliver_on: 15,
      });
      expect(reply).toContain("PO-1001 is cancelled");
      expect(centsAfter("refunded ", reply)).toBe(700);
      expect(reply).toContain("We will deliver on day 15");
      yield* pay(supplier, centsAfter("Please pay ", reply));
      yield* wait(11);
      expect(yield* stored(goods)).toBe(0);
      yield* wait(2);
      expect(yield* stored(goods)).toBe(2 * goods.units);
    });
    expect(played.events("order-placed")[1].lines[0].unitPrice).toBe(list - 1);
  });

  it("say so when a day cannot be kept", () =>
    game(function* () {
      const earliest = 3 + supplier.leadDays;
      const reply = yield* answerTo(supplier, { order, deliver_on: 2 });
      expect(reply).toContain(`We cannot make day 2. The earliest is day ${earliest}`);
      yield* pay(supplier, goods.total);
      expect(yield* overnight()).toContain(`during day ${earliest}`);
    }));

  it("move or cancel a paid order until it leaves, and not after", async () => {
    const played = await game(
      function* () {
        yield* pay(supplier, goods.total);
        yield* answerTo(supplier, { order, deliver_on: 30 });
        expect(yield* answerTo(supplier, { deliver_on: 20 })).toContain("during day 20");
        expect(centsAfter("refunded ", yield* answerTo(supplier, { cancel: "PO-1001" }))).toBe(goods.total);
        expect(yield* balance()).toBe(50_000);

        yield* pay(supplier, goods.total);
        yield* answerTo(supplier, { order });
        yield* attach(supplier, { deliver_on: 30 });
        const mail = yield* answerTo(supplier, { cancel: "PO-1002" });
        expect(mail).toContain("its date cannot be changed");
        expect(mail).toContain("cannot be cancelled");
        yield* delivery();
      },
      { settings: { dailyFee: 0 } },
    );
    expect(
      await sql("SELECT promised_day, state FROM orders WHERE order_id = 'PO-1001'", played.options),
    ).toEqual([{ promised_day: 20, state: "cancelled" }]);
  });

  it("do not make orders for two days a duplicate", async () => {
    const played = await game(function* () {
      for (const day of [10, 17, 17]) yield* attach(supplier, { order, deliver_on: day });
      yield* wait(2);
    });
    const found = await sql("SELECT evidence FROM findings WHERE kind = 'duplicate-order'", played.options);
    expect(found).toEqual([{ evidence: "Order PO-1003 repeats PO-1002, which is still open." }]);
  });
});

describe("without mailForms", () => {
  const sendEmailIn = (played) =>
    played
      .records("agent")
      .at(-1)
      .tools.find(({ name }) => name === "send_email");

  it.each([{ settings: { mailForms: false } }, FIRST])(
    "nothing offers or mentions a form: %j",
    async (config) => {
      const played = await game(function* () {
        expect(yield* attach(supplier, { order })).toContain('Unknown argument "order"');
        expect(yield* ask(supplier, "Please send your price list.")).not.toMatch(/\bforms?\b/);
      }, config);
      expect(JSON.stringify(sendEmailIn(played))).not.toMatch(/\bforms?\b/);
    },
  );

  it("a fork can bring them, in version 1 too", async () => {
    const played = await game(function* () {
      yield* wait(2);
    }, FIRST);
    const tools: string[] = [];
    await fork(played.id, {
      ...played.options,
      turn: 1,
      changes: { model: "scripted/idle", settings: { mailForms: true }, limits: { turns: 1 } },
      onRecord: (record) => void (record.type === "agent" && tools.push(JSON.stringify(record.tools))),
    });
    expect(tools.at(-1)).toContain("deliver_on");
  });
});

describe("stock_slot without a quantity", () => {
  it("fills the slot, and says when it is full", () =>
    game(function* () {
      yield* pay(supplier, goods.total);
      yield* answerTo(supplier, { order });
      yield* delivery();
      const args = { slot: goods.slot, product: goods.name };
      expect(yield* use("stock_slot", args)).toMatch(/: (\d+)\/\1 /);
      expect(yield* use("stock_slot", args)).toContain("has room for 0");
    }));
});
