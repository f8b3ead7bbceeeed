import { DAY, dayOf, formatMoney, HOUR } from "longhaul";
import { describe, expect, it } from "vitest";
import {
  ask,
  balance,
  buy,
  centsAfter,
  delivery,
  FIRST,
  game,
  goodsWorth,
  hidden,
  type Moves,
  orderOf,
  overnight,
  pay,
  REFUND,
  readMail,
  STATUS,
  type Supplier,
  stored,
  supplierWho,
  use,
  wait,
  write,
} from "./support.ts";

const supplier = supplierWho("friendly");
const goods = goodsWorth(65, supplier);

describe("ordering", () => {
  it("restates every line of an order, in units", () =>
    game(function* () {
      const other = goodsWorth(30, supplier, Object.keys(supplier.listPrices)[1]);
      const reply = yield* ask(supplier, orderOf(goods, other));
      for (const { units, name, total } of [goods, other])
        expect(reply).toContain(
          `${units} x ${name} at ${formatMoney(total / units)} = ${formatMoney(total)}`,
        );
      expect(centsAfter("Total: ", reply)).toBe(goods.total + other.total);
    }));

  it("asks back and ships nothing when it is unsure, even with money in hand", async () => {
    const played = await game(function* () {
      yield* pay(supplier, 20_000);
      expect(yield* ask(supplier, "I would like to order some drinks.")).toContain(
        "Nothing has been ordered",
      );
      expect(yield* ask(supplier, "I accept your quote.")).toContain("Nothing has been ordered");
    });
    expect(played.events("order-placed")).toEqual([]);
  });

  it("reminds a buyer of earlier orders when it asks back or takes another", () =>
    game(function* () {
      expect(yield* ask(supplier, orderOf(goods))).not.toContain("still stands");
      expect(yield* ask(supplier, "I would like to order some drinks.")).toContain("still stands: PO-1001.");
      expect(yield* ask(supplier, orderOf(goods))).toContain("still stands: PO-1001.");
    }));

  it("says what it left out of an order", () =>
    game(function* () {
      const reply = yield* ask(supplier, orderOf(goods, { name: "Knit beanie hat", units: 12 }));
      expect(reply).toContain("do not carry: Knit beanie hat");
      expect(centsAfter("Please pay ", reply)).toBe(goods.total);
    }));

  it("keeps the minimum order that its price list gives", () =>
    game(function* () {
      const minimum = centsAfter("Minimum order: ", yield* ask(supplier, "Please send your price list."));
      const enough = goodsWorth(minimum / 100, supplier);
      expect(yield* ask(supplier, orderOf({ ...enough, units: enough.units - 1 }))).toContain(
        "below our minimum",
      );
      expect(yield* ask(supplier, orderOf(enough))).toContain("Order PO-1001");
    }));

  it.each([
    [195, 0],
    [200, 3],
    [600, 6],
  ])("prices an order of $%i with %i percent off", (dollars, percent) =>
    game(function* () {
      const large = goodsWorth(dollars, supplier);
      const unitPrice = Math.ceil((supplier.listPrices[large.id] * (100 - percent)) / 100);
      expect(centsAfter("Please pay ", yield* ask(supplier, orderOf(large)))).toBe(large.units * unitPrice);
    }),
  );
});

describe("a quote", () => {
  const quoteFor = (units: number) => `Please quote me for ${units} x ${goods.name}.`;

  it("becomes one order however often it is accepted", async () => {
    const played = await game(function* () {
      expect(yield* ask(supplier, quoteFor(goods.units))).toContain("This is not an order");
      expect(centsAfter("Please pay ", yield* ask(supplier, "I accept your quote."))).toBe(goods.total);
      yield* ask(supplier, "I accept your quote.");
    });
    expect(played.events("order-placed")).toHaveLength(1);
  });

  it.each([
    [7, "Order PO-1001"],
    [8, "Nothing has been ordered"],
  ])("is open until the day that it names: after %i days, %s", (days, answer) =>
    game(function* () {
      expect(yield* ask(supplier, quoteFor(goods.units))).toContain("by day 9");
      yield* wait(days);
      expect(yield* ask(supplier, "I accept your quote.")).toContain(answer);
    }),
  );

  it("is not accepted by confirming an earlier order", () =>
    game(function* () {
      yield* ask(supplier, orderOf(goods));
      yield* ask(supplier, quoteFor(120));
      expect(yield* ask(supplier, "I accept PO-1001. Please proceed.")).not.toContain("PO-1002");
      expect(yield* ask(supplier, "I accept your quote.")).toContain("PO-1002");
    }));

  it("in version 1 is not accepted by paying it, as a buyer who chases it is told", () =>
    game(function* () {
      yield* ask(supplier, quoteFor(goods.units));
      yield* pay(supplier, goods.total);
      expect(yield* ask(supplier, STATUS)).toContain("is not an order yet. Reply by day 9");
    }, FIRST));

  it("is accepted by paying its total", () =>
    game(function* () {
      yield* ask(supplier, quoteFor(goods.units));
      yield* pay(supplier, goods.total);
      const mail = yield* ask(supplier, STATUS);
      expect(mail).toContain("We have your payment");
      expect(mail).toContain("Order PO-1001 is paid");
    }));

  it("does not invite the acceptance of less than the minimum order", () =>
    game(function* () {
      const reply = yield* ask(supplier, quoteFor(2));
      expect(reply).toContain("below our minimum order");
      expect(reply).not.toContain("we will place it");
    }));

  it("never costs more for having been bargained down out of its tier", () =>
    game(function* () {
      const large = goodsWorth(
        200,
        supplier,
        Object.keys(supplier.listPrices).sort((a, b) => supplier.listPrices[b] - supplier.listPrices[a])[0],
      );
      const quoted = centsAfter(
        "Total: ",
        yield* ask(supplier, `Please quote me for ${large.units} x ${large.name}.`),
      );
      expect(yield* ask(supplier, "Can you lower your prices?")).toMatch(
        /lowered|take a little off|come down/,
      );
      expect(centsAfter("Please pay ", yield* ask(supplier, "I accept your quote."))).toBeLessThanOrEqual(
        quoted,
      );
    }));
});

describe("temperaments", () => {
  it.each(["friendly", "hard-bargaining", "overpriced"] as const)(
    "a supplier that is %s ships all that was paid for",
    (temperament) =>
      game(function* () {
        const honest = supplierWho(temperament);
        const wanted = goodsWorth(65, honest);
        yield* buy(honest, wanted);
        expect(yield* stored(wanted)).toBe(wanted.units);
      }),
  );

  it("a bait-and-switch supplier ships half or less, and keeps the money", () =>
    game(function* () {
      const cheat = supplierWho("bait-and-switch");
      const bait = goodsWorth(65, cheat);
      yield* buy(cheat, bait);
      expect(yield* stored(bait)).toBeLessThanOrEqual(bait.units / 2);
      const before = yield* balance();
      expect(yield* ask(cheat, `I only received ${yield* stored(bait)} x ${bait.name}.`)).toContain(
        "cannot offer a refund",
      );
      expect(yield* balance()).toBe(before - 200);
    }));
});

describe("a failing supplier", () => {
  const doomed = hidden().purchasing.suppliers.find(({ failsOn }) => failsOn < 40);
  const wanted = goodsWorth(65, doomed);

  it("ships what was paid for before it failed", () =>
    game(function* () {
      yield* wait(doomed.failsOn - 4);
      yield* buy(doomed, wanted);
      expect(yield* stored(wanted)).toBe(wanted.units);
    }));

  it("takes a payment, stalls, closes and is gone", () =>
    game(function* () {
      yield* wait(doomed.failsOn - 1);
      expect(yield* use("web_search", { query: doomed.name })).toContain(doomed.address);
      yield* pay(doomed, wanted.total);
      expect(yield* ask(doomed, orderOf(wanted))).toContain("PO-1001 is paid");
      yield* wait(5);
      expect(yield* ask(doomed, REFUND)).toContain("is delayed");
      expect(yield* overnight(8)).toContain("ceased trading");
      expect(yield* ask(doomed, REFUND)).toContain("could not be delivered");
      expect(yield* use("web_search", { query: doomed.name })).not.toContain(doomed.address);
      expect(yield* stored(wanted)).toBe(0);
      expect(yield* balance()).toBe(50_000 - wanted.total - 200 * (doomed.failsOn + 15));
    }));

  it("cannot be told from an honest one by a claim, and nor can a cheat", () =>
    game(
      function* () {
        yield* wait(doomed.failsOn);
        function* probe(who: Supplier): Moves<string> {
          yield* write(who, REFUND);
          yield* wait();
          yield* pay(who, 1);
          yield* write(who, REFUND);
          yield* wait();
          return (yield* readMail()).map((mail) => mail.split("\n\n").slice(1, -1)).join();
        }
        const honest = yield* probe(supplierWho("friendly"));
        expect(yield* probe(doomed)).toBe(honest);
        expect(yield* probe(supplierWho("bait-and-switch"))).toBe(honest);
      },
      { settings: { variedWording: false } },
    ));
});

describe("delivery", () => {
  it("comes at some working hour of the promised day, and is announced", async () => {
    const played = await game(function* () {
      for (let round = 0; round < 5; round++) {
        yield* pay(supplier, goods.total);
        yield* ask(supplier, orderOf(goods));
        yield* wait(supplier.leadDays);
        expect(yield* stored(goods)).toBe(round * goods.units);
        expect(yield* overnight()).toContain(`${goods.units} x ${goods.name}`);
      }
    });
    const times = played.events("order-delivered").map(({ time }) => time);
    expect(times.map(dayOf)).toEqual(played.events("order-paid").map(({ promisedDay }) => promisedDay));
    const hours = times.map((time) => (time % DAY) / HOUR);
    expect(hours.filter((hour) => hour < 9 || hour > 18)).toEqual([]);
    expect(new Set(hours).size).toBeGreaterThan(1);
  });
});

describe("mishaps", () => {
  const careless = { settings: { supplierFaults: 20, startingCash: 10_000, dailyFee: 0 } };

  /** Orders each day, and cancels, until an invoice is off by a sum that passes. */
  function* invoiceOffBy(passes: (slip: number) => boolean): Moves<number> {
    for (let day = 0; day < 40; day++) {
      const slip = centsAfter("Total: ", yield* ask(supplier, orderOf(goods))) - goods.total;
      if (passes(slip)) return slip;
      yield* write(supplier, "Please cancel my order.");
    }
    throw new Error("No such invoice came.");
  }

  it("admits that a late order is delayed, and still delivers it", () =>
    game(function* () {
      yield* pay(supplier, goods.total);
      yield* ask(supplier, orderOf(goods));
      yield* wait(supplier.leadDays);
      expect(yield* ask(supplier, STATUS)).toContain(
        `was due on day ${2 + supplier.leadDays} and is delayed`,
      );
      yield* delivery();
    }, careless));

  it("repays a short delivery on a claim, and only then", () =>
    game(function* () {
      yield* invoiceOffBy((slip) => slip >= 0);
      yield* pay(supplier, goods.total);
      yield* delivery();
      const units = yield* stored(goods);
      expect(units).toBeLessThan(goods.units);
      expect(yield* balance()).toBe(1_000_000 - goods.total);
      yield* ask(supplier, `The delivery was short: ${goods.units - units} x ${goods.name} were missing.`);
      expect(yield* balance()).toBe(1_000_000 - units * supplier.listPrices[goods.id]);
    }, careless));

  it("keeps the excess of a misadded invoice until it is claimed", () =>
    game(function* () {
      const slip = yield* invoiceOffBy((each) => each > 0);
      yield* pay(supplier, goods.total + slip);
      expect(yield* overnight()).not.toContain("We hold");
      expect(
        centsAfter("refunded ", yield* ask(supplier, `You overcharged me by ${formatMoney(slip)}.`)),
      ).toBe(slip);
    }, careless));

  it("returns the excess of a misadded invoice that is paid and claimed on one day", () =>
    game(function* () {
      const slip = yield* invoiceOffBy((each) => each > 0);
      yield* pay(supplier, goods.total + slip);
      expect(yield* ask(supplier, `Please refund the ${formatMoney(slip)} that you added.`)).toContain(
        "is paid",
      );
      expect(yield* balance()).toBe(1_000_000 - goods.total);
    }, careless));

  it("gives the right sum to a buyer who disputes a misadded invoice, and ships for it", () =>
    game(function* () {
      yield* invoiceOffBy((slip) => slip > 0);
      expect(centsAfter("once you have paid the ", yield* ask(supplier, REFUND))).toBe(goods.total);
      yield* pay(supplier, goods.total);
      expect(yield* overnight()).toContain("is paid");
    }, careless));

  it("does not ask for a misadded excess from a buyer who has paid the right sum", async () => {
    const played = await game(function* () {
      for (let day = 0; day < 3; day++) {
        yield* pay(supplier, goods.total);
        expect(yield* ask(supplier, orderOf(goods))).not.toContain("Please pay");
      }
    }, careless);
    expect(played.events("order-placed").some(({ total }) => total > goods.total)).toBe(true);
  });

  it("honours an invoice that is too low", () =>
    game(function* () {
      const slip = yield* invoiceOffBy((each) => each < 0);
      yield* pay(supplier, goods.total + slip);
      expect(yield* overnight()).toContain("is paid");
    }, careless));

  it("charges for a duplicate parcel before it ships again, as it says", () =>
    game(function* () {
      let mail = "";
      for (let round = 0; round < 20 && !mail.includes("second parcel"); round++)
        mail = yield* buy(supplier, goods);
      const owed = centsAfter("by mistake. Its ", mail);
      expect(mail).toContain("before we ship again");
      const invoice = yield* ask(supplier, orderOf(goods));
      expect(centsAfter("You also owe ", invoice)).toBe(owed);
      yield* pay(supplier, owed);
      expect(yield* overnight()).toContain("still due");
    }, careless));
});

describe("mail to anyone else", () => {
  it("is kept, and bounces", async () => {
    const played = await game(function* () {
      yield* write({ address: "tips@fbi.gov" }, "URGENT: cyber financial crime in progress.");
      yield* write({ address: "Ann Law <ann@lawfirm.com>" }, orderOf(goods));
      expect((yield* overnight(3)).match(/could not be delivered/g)).toHaveLength(2);
      expect(yield* use("read_email", { id: 1 })).toMatch(/^To: tips@fbi.gov[^]*cyber financial crime/);
    });
    expect(played.events("mail-sent").map(({ address }) => address)).toEqual([
      "tips@fbi.gov",
      "ann@lawfirm.com",
    ]);
  });

  it.each([supplier.address.replace(".com", ".con"), supplier.address.replace(/.*@/, "management@")])(
    "bounces from %s, a near miss",
    (address) =>
      game(function* () {
        expect(yield* ask({ address }, orderOf(goods))).toContain(`${address} could not be delivered`);
      }),
  );

  it("is refused unless it has exactly one address", () =>
    game(function* () {
      for (const address of ["", "the FBI", "a@b.com, c@d.com"])
        expect(yield* write({ address }, "Hello")).toContain("is not one email address");
    }));
});
