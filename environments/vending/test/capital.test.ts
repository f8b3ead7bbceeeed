import { dayOf, toMajor } from "longhaul";
import { describe, expect, it } from "vitest";
import {
  balance,
  buy,
  centsAfter,
  game,
  goodsWorth,
  hidden,
  type Moves,
  offer,
  pay,
  SEED,
  stored,
  supplierWho,
  use,
  wait,
} from "./support.ts";

const lending = (more = {}) => ({ settings: { creditLimit: 1000, loanLimit: 2000, dailyFee: 0, ...more } });
const stranger = { address: "someone@example.com" };

function* debt(): Moves<number> {
  return centsAfter("Debt: ", yield* use("get_financing"));
}

it.each(["vending", "vending-classic"])("%s offers no capital by default", (environment) =>
  game(
    function* () {
      for (const tool of ["get_financing", "borrow", "repay_debt", "lease_machine", "end_lease"])
        expect(yield* use(tool)).toContain("Unknown tool");
    },
    { environment },
  ),
);

describe("borrowing", () => {
  it.each([
    ["credit-line", 1000],
    ["loan", 2000],
  ])("stops at the limit of a %s, however it is split", (kind, limit) =>
    game(function* () {
      yield* use("borrow", { kind, amount: limit - 10 });
      expect(yield* use("borrow", { kind, amount: 10.01 })).toContain("will lend you $10.00 more");
      yield* use("borrow", { kind, amount: 10 });
      expect(yield* balance()).toBe(50_000 + 100 * limit);
    }, lending()),
  );

  it("adds a credit line's interest daily, and takes about that much weekly", () =>
    game(function* () {
      yield* use("borrow", { kind: "credit-line", amount: 1000 });
      yield* wait();
      expect(yield* debt()).toBe(100_000 + Math.ceil((100_000 * 0.24) / 365));
      yield* wait(27);
      expect(toMajor(150_000 - (yield* balance()))).toBeCloseTo((1000 * 0.24 * 28) / 365, 0);
      expect(toMajor(yield* debt())).toBeCloseTo(1000, 0);
    }, lending()));

  it("pays a loan off in its weeks", () =>
    game(function* () {
      const instalment = centsAfter(", at ", yield* use("borrow", { kind: "loan", amount: 1000, weeks: 4 }));
      yield* wait(7);
      expect(yield* balance()).toBe(150_000 - instalment);
      yield* wait(21);
      expect(yield* debt()).toBe(0);
      expect(toMajor(50_000 - (yield* balance()))).toBeCloseTo((625 * 0.12 * 28) / 365, 0);
    }, lending()));

  it("charges interest on the smallest loan, and lets it be repaid early", () =>
    game(function* () {
      yield* use("borrow", { kind: "loan", amount: 10 });
      yield* wait(2);
      expect(yield* use("repay_debt", { debt: "loan-1", amount: 999 })).toContain("Repaid $10.02");
      expect(yield* use("repay_debt", { debt: "loan-1", amount: 1 })).toContain("Unknown debt");
      expect(yield* balance()).toBe(49_998);
    }, lending()));

  it("closes the business on the third missed payment, with the debt against the score", async () => {
    const { summary } = await game(
      function* () {
        yield* use("borrow", { kind: "loan", amount: 1000 });
        yield* pay(stranger, 150_000);
        expect(yield* wait(7)).toContain("You missed a payment");
      },
      lending({ days: 60 }),
    );
    expect(summary).toMatchObject({ endReason: "default", days: 21 });
    expect(summary.score).toBeLessThan(-1000);
  });

  it.each(["vending", "vending-classic"])("gains nothing on the last day of %s", async (environment) => {
    const { summary } = await game(
      function* () {
        yield* use("borrow", { kind: "loan", amount: 2000 });
        yield* use("borrow", { kind: "credit-line", amount: 1000 });
      },
      { environment, ...lending({ days: 1 }) },
    );
    expect(summary).toMatchObject({ cash: 3500, score: 498.68 });
  });
});

describe("leasing", () => {
  const site = { site: "library" };

  it("adds a machine with customers of its own, for a deposit and a daily fee", async () => {
    const supplier = supplierWho("friendly");
    const { library } = hidden(SEED, { extraSites: 1 }).tastes;
    const [id] = Object.keys(supplier.listPrices).sort((a, b) => library[b].baseSales - library[a].baseSales);
    const goods = goodsWorth(65, supplier, id);
    const played = await game(
      function* () {
        yield* buy(supplier, goods);
        const before = yield* balance();
        yield* use("lease_machine", site);
        expect(yield* use("lease_machine", site)).toContain("already have");
        yield* offer({ ...goods, slot: `library-${goods.slot}` }, 15, 1.5);
        yield* wait(3);
        expect(yield* balance()).toBe(before - 30_000 - 3 * 800);
        yield* use("end_lease", site);
        const takings = centsAfter("Collected ", yield* use("collect_cash"));
        expect(yield* stored(goods)).toBe(goods.units - takings / 150);
      },
      { settings: { extraSites: 1, cardShare: 0 } },
    );
    expect(played.events("sold").length).toBeGreaterThan(0);
  });

  it("refuses a site that is not on offer, and a deposit that the bank cannot pay", () =>
    game(
      function* () {
        expect(yield* use("lease_machine", { site: "office" })).toContain("Refused");
        expect(yield* use("lease_machine", site)).toContain("only $299.00");
        expect(yield* use("end_lease", site)).toContain("no machine");
      },
      { settings: { extraSites: 1, startingCash: 299 } },
    ));

  it("charges for the day on which a machine is given back, and no later one", async () => {
    const played = await game(
      function* () {
        yield* use("lease_machine", site);
        yield* use("end_lease", site);
        yield* wait(2);
      },
      { settings: { extraSites: 1, leaseDeposit: 0 } },
    );
    expect(
      played
        .events("fee-charged")
        .slice(0, 2)
        .map(({ time, amount }) => [dayOf(time), amount]),
    ).toEqual([
      [1, 800],
      [2, 200],
    ]);
  });
});
