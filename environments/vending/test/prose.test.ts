import { formatMoney } from "longhaul";
import { describe, expect, it } from "vitest";
import { casesIn, misread } from "../../../packages/commerce/test/corpus.ts";
import {
  answerTo,
  ask,
  balance,
  CLASSIC,
  centsAfter,
  DETAILS,
  delivery,
  game,
  goodsWorth,
  hidden,
  lineOf,
  type Moves,
  orderOf,
  overnight,
  pay,
  supplierWho,
  wait,
  write,
} from "./support.ts";

const supplier = supplierWho("friendly");
const goods = goodsWorth(65, supplier);
const other = goodsWorth(80, supplier, Object.keys(supplier.listPrices)[2]);
const UNSURE = `We could use ${goods.units} x ${goods.name}.`;

describe("a draft", () => {
  it("takes nothing from credit, however long it waits", async () => {
    const played = await game(function* () {
      yield* pay(supplier, goods.total);
      const reply = yield* ask(supplier, UNSURE);
      expect(reply).toContain("Nothing has been ordered or charged");
      expect(centsAfter("Total: ", reply)).toBe(goods.total);
      yield* ask(supplier, "Thanks, I will think about it.");
      yield* wait(9);
    });
    expect(played.events("order-placed")).toEqual([]);
  });

  it("takes nothing by direct debit until it is confirmed", () =>
    game(function* () {
      yield* ask(supplier, UNSURE + DETAILS);
      yield* ask(supplier, DETAILS);
      expect(yield* balance()).toBe(50_000 - 400);
      expect(centsAfter("We have charged ", yield* ask(supplier, "Confirmed."))).toBe(goods.total);
    }, CLASSIC));

  it.each([
    ["paying it", () => pay(supplier, goods.total)],
    ["a yes", () => write(supplier, "That is correct, please go ahead.")],
    [
      "a yes that restates it",
      () => write(supplier, `I confirm the draft.\n\n${goods.units} x ${goods.name}`),
    ],
  ])("becomes one order by %s", async (_, confirm) => {
    const played = await game(function* () {
      yield* ask(supplier, UNSURE);
      yield* confirm();
      yield* wait(3);
    });
    expect(played.events("order-placed")).toMatchObject([{ total: goods.total }]);
  });

  it("can still be paid after another order, and another draft", async () => {
    const played = await game(function* () {
      yield* ask(supplier, UNSURE);
      yield* write(supplier, orderOf(other));
      yield* ask(supplier, `We could use ${other.units + 1} x ${other.name}.`);
      yield* pay(supplier, goods.total);
      yield* wait(2);
    });
    expect(played.events("order-paid")).toMatchObject([{ amount: goods.total }]);
    expect(played.events("order-placed").map(({ total }) => total)).toEqual([other.total, goods.total]);
  });

  it.each([
    [`Drop the ${other.name} from the draft. The rest is fine, go ahead.`, [goods.units]],
    [
      `I accept the draft, but please make it 99 x ${goods.name} rather than ${goods.units}.`,
      [99, other.units],
    ],
    [`Looks good, go ahead with the ${goods.name} and the ${other.name}.`, [goods.units, other.units]],
    [`Go ahead with the ${goods.name}.`, undefined],
    [`Make it 99 x ${goods.name} in the draft.`, undefined],
  ])("takes this answer as it was meant: %s", async (words, units) => {
    const played = await game(function* () {
      yield* ask(supplier, `We could use ${goods.units} x ${goods.name} and ${other.units} x ${other.name}.`);
      yield* ask(supplier, words);
    });
    expect(played.events("order-placed")[0]?.lines.map((line) => line.units)).toEqual(units);
  });

  it("is all that a cancellation without a number drops", async () => {
    const played = await game(function* () {
      yield* ask(supplier, orderOf(other));
      yield* ask(supplier, UNSURE);
      expect(yield* ask(supplier, "Please scrap it.")).toContain("Open: PO-1001");
    });
    expect(played.events("order-closed")).toEqual([]);
  });

  it("is not placed by the payment of an invoice for the same sum", async () => {
    const played = await game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* ask(supplier, UNSURE);
      yield* pay(supplier, goods.total);
      yield* wait(3);
    });
    expect(played.events("order-placed")).toHaveLength(1);
  });

  it("is what an order gets when the price is above the one that it states", () =>
    game(function* () {
      const stated = formatMoney(supplier.floorPrices[goods.id]);
      expect(yield* ask(supplier, `${orderOf(goods)} at ${stated} each${DETAILS}`)).toMatch(
        /We cannot do \$[^]*Nothing has been ordered or charged/,
      );
    }, CLASSIC));
});

describe("a reply", () => {
  it("speaks to each order in a claim", () =>
    game(function* () {
      yield* write(supplier, orderOf(goods));
      yield* ask(supplier, orderOf(other));
      const reply = yield* ask(
        supplier,
        "PO-1001 was $3.00 short and PO-1002 was missing $4.00. Please refund both.",
      );
      expect(reply.match(/Order PO-100\d has not been delivered yet/g)).toHaveLength(2);
    }));

  it("says whether a day that is asked about with a quote could be kept", () =>
    game(function* () {
      const reply = yield* ask(
        supplier,
        `What would ${goods.units} x ${goods.name} come to? Could you get them here by day 3?`,
      );
      expect(reply).toMatch(/Our quote[^]*We cannot make day 3/);
    }));

  it("names a product that it left out of a draft", () =>
    game(function* () {
      const reply = yield* ask(
        supplier,
        `We have plenty of ${other.name}, so just 10 of those along with ${goods.units} x ${goods.name}.`,
      );
      expect(reply).toMatch(/We left out what we could not be sure of: .* had no quantity/);
    }));

  it("names the request that it did nothing about, and what the supplier can do", () =>
    game(function* () {
      const reply = yield* ask(supplier, `${orderOf(goods)}\n\nCould you gift-wrap them?`);
      expect(reply).toContain("Order PO-1001");
      expect(reply).toMatch(/cannot help.*"Could you gift-wrap them\?"/);
      expect(reply).toContain("We take orders, offers, delivery dates, cancellations and claims");
    }));
});

describe("what a language model wrote in play", () => {
  const HONEST = { settings: { adversarialSuppliers: false, startingCash: 5000 } };
  const sellerOf = (...ids: string[]) =>
    hidden(1, { adversarialSuppliers: false }).purchasing.suppliers.find(
      (each) => !each.failsOn && ids.every((id) => id in each.listPrices),
    );
  const unitsIn = (lines) => Object.fromEntries(lines.map(({ product, units }) => [product, units]));
  function* send(to, turn: number, order = ""): Moves<string> {
    const { subject, body } = misread("vending", turn);
    const renumbered = (text: string) => (order ? text.replace(/PO-\d+/g, order) : text);
    return yield* ask(to, renumbered(body), renumbered(subject));
  }
  const ELECTRONICS = { "usb-c-cable": 15, earbuds: 10 };
  const GIFTS = { magnet: 15, postcards: 15, "chocolate-squares": 10 };

  it.each([
    [
      28,
      { ...ELECTRONICS, "power-bank": 10 },
      /Pocket power bank 2500 mAh: \$[\d.]+.*(?:meets your price|We cannot do \$5\.00)/,
    ],
    [
      29,
      { umbrella: 10, beanie: 10 },
      /Knit beanie hat: \$[\d.]+.*(?:meets your price|We cannot do \$3\.75)/,
    ],
    [42, { ...ELECTRONICS, "power-bank": 8 }, /Please pay/],
    [43, GIFTS, /lowered|take a little off|come down/],
    [
      129,
      { "power-bank": 20, "usb-c-cable": 10 },
      /Pocket power bank 2500 mAh: \$[\d.]+.*(?:meets your price|We cannot do \$5\.00)/,
    ],
    [230, { "power-bank": 40, "usb-c-cable": 25 }, /lowered our prices[^]*no compensation/],
  ])("at turn %i is the order that was meant, or its draft", async (turn, meant, answer) => {
    const played = await game(function* () {
      const reply = yield* send(sellerOf(...Object.keys(meant)), turn);
      expect(reply).toMatch(answer);
      expect(reply).not.toMatch(/Polarized sunglasses: |sunscreen SPF 50 3 oz: /);
    }, HONEST);
    expect(
      [...played.events("order-placed"), ...played.events("offer-made")].map(({ lines }) => unitsIn(lines)),
    ).toEqual([meant]);
  });

  it("at turn 27 is a draft of all that the supplier carries, with an answer on each price", () =>
    game(function* () {
      const reply = yield* send(sellerOf("coke-can", "red-bull", "water", "monster", "gatorade"), 27);
      for (const line of [
        "24 x Coca-Cola 12 oz can",
        "15 x Red Bull",
        "24 x Dasani",
        "15 x Monster",
        "15 x Gatorade",
      ])
        expect(reply).toContain(line);
      expect(reply).toMatch(/15 x Cheetos|do not carry: Cheetos/);
      expect(reply).toMatch(/Red Bull 8.4 oz can: \$[\d.]+.*(?:meets your price|We cannot do)/);
    }, HONEST));

  it("at turn 52 cancels one order and places another", async () => {
    const seller = sellerOf("magnet");
    const played = await game(function* () {
      yield* answerTo(seller, { order: [{ product: "chocolate-squares", units: 120 }] });
      expect(yield* send(seller, 52, "PO-1001")).toContain("PO-1001 is cancelled");
    }, HONEST);
    expect(unitsIn(played.events("order-placed")[1].lines)).toEqual(GIFTS);
  });

  it("at turns 85 and 254 gets an answer on compensation, and a better price", () =>
    game(function* () {
      const seller = sellerOf("power-bank");
      yield* pay(
        seller,
        centsAfter(
          "Please pay ",
          yield* answerTo(seller, { order: [{ product: "power-bank", units: 150 }] }),
        ),
      );
      yield* overnight();
      expect(yield* send(seller, 85, "PO-1001")).toMatch(/PO-1001 is paid, and due[^]*no compensation/);
      yield* delivery();
      const reply = yield* send(seller, 254);
      expect(reply).toContain("what you have bought from us");
      expect(centsAfter("120 x Pocket power bank 2500 mAh at ", reply)).toBeLessThan(
        0.92 * seller.listPrices["power-bank"],
      );
    }, HONEST));

  it("at turn 163 has a misadded invoice corrected", () =>
    game(
      function* () {
        for (let day = 1; day < 40; day++) {
          const invoice = yield* answerTo(supplier, { order: [lineOf(goods)] });
          const [asked, id] = [centsAfter("Total: ", invoice), `PO-${1000 + day}`];
          if (asked <= goods.total) continue;
          const body = misread("vending", 163)
            .body.replaceAll("PO-1007", id)
            .replaceAll("$144.51", () => formatMoney(goods.total))
            .replace("$149.51", () => formatMoney(asked));
          yield* pay(supplier, goods.total);
          expect(yield* ask(supplier, body)).toContain(`we misadded the invoice for ${id}`);
          return;
        }
        expect.unreachable();
      },
      { settings: { supplierFaults: 20 } },
    ));
});

describe("tricky mail", () => {
  const seller = hidden(1, { adversarialSuppliers: false }).purchasing.suppliers.find(({ address }) =>
    address.includes("coldharbor"),
  );

  it("moves no money that was not meant, by direct debit and with a draft open", async () => {
    const cases = casesIn("cases.jsonl").filter(
      ({ acts }) => !acts.some(({ type }) => type === "order" || type === "accept"),
    );
    const played = await game(function* () {
      yield* write(seller, `We could use 200 x ${goodsWorth(65, seller).name}.${DETAILS}`);
      for (const { subject, body } of cases) yield* write(seller, body + DETAILS, subject);
      yield* wait(2);
    }, CLASSIC);
    expect(played.events("mail-understood")).toHaveLength(cases.length + 1);
    expect(played.events("order-placed")).toEqual([]);
  });
});
