import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECK_OPENING, PROBE } from "@longhaul/core";
import { defineTool, type Environment, type JournalRecord, open, type RunInput, run } from "longhaul";
import {
  bills,
  books,
  chargeBill,
  credit,
  defineBusiness,
  defineMarket,
  definePart,
  demand,
  type HasBills,
  mail,
  refunds,
  staff,
  stock,
  suppliers,
} from "longhaul/commerce";
import { describe, expect, it } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";

const listing = (name: string) => ({
  title: name,
  address: `orders@${name}.example`,
  text: "Sells flowers.",
  keywords: "wholesale flowers",
  categories: ["flowers"],
  coverage: 1,
});
const flower = { category: "flowers", section: "Flowers", unitsPerCase: 10 };
const market = defineMarket({
  products: [
    { ...flower, id: "tulips", name: "Tulips (bunch)", cost: 2500, retailPrice: 120_000, shelfLifeDays: 6 },
    { ...flower, id: "cactus", name: "Potted cactus", cost: 1500, retailPrice: 6000 },
  ],
  trades: [{ listings: [listing("aster"), listing("briar")], roles: ["friendly", "bait-and-switch"] }],
  articles: [],
  smallOrder: 20_000,
});
const stall = {
  place: "flower stall",
  capacity: 30,
  tastes: { tulips: { baseSales: 6 }, cactus: { baseSales: 4 } },
};

function businessOf(parts: unknown, more = {}): Environment {
  const about = { name: "shop", version: 1, description: "A shop." };
  return defineBusiness({ ...about, parts, briefing: (_, rules) => `Run a shop.\n${rules}`, ...more });
}

const optionsFor = (environment: Environment) => ({
  runs: tempFolder(),
  plugins: [{ name: "test", environments: [environment] }],
});
const gameOf = (environment: Environment, settings: RunInput["settings"] = {}) =>
  open({ environment: "shop", settings }, optionsFor(environment));
const toolNamed = (name: string, result = "") =>
  defineTool({ name, description: "", parameters: {}, minutes: 5, run: () => result });

describe("a business of parts", () => {
  it("has the settings, tools and rules of its parts, and no others", async () => {
    const environment = businessOf([books({ canPay: false }), credit()], { currency: "SEK" });
    const game = await gameOf(environment, { loanLimit: 100 });

    expect(Object.keys(environment.settings).join(" ")).toBe(
      "days startDate startingCash creditLimit creditRate loanLimit loanRate",
    );
    expect(game.tools.map(({ name }) => name).join(" ")).toBe(
      "get_balance_and_transactions wait_for_next_day get_financing borrow repay_debt",
    );
    expect(game.briefing).toMatch(/^Run a shop\.\n- Day 1 .* SEK 500\.00 in the bank\.\n- You can borrow/);
  });

  it("pays a bill on the night that it is charged, wherever `bills` is listed", async () => {
    const rent = definePart<HasBills>({
      name: "rent",
      endDay: (context) => chargeBill(context, { reason: "rent", to: "landlord", amount: 700 }),
      notice: () => ({ lines: [false, "The rent has been taken."] }),
    });
    const game = await gameOf(businessOf([books(), bills(), rent]), { days: 2 });

    expect((await game.step("wait_for_next_day")).text).toContain(
      "It is day 2 of 2, Friday 2 Jan 2026.\nThis is the last day.\nThe rent has been taken.",
    );
    expect((await game.step("get_balance_and_transactions")).text).toContain("Bank balance: $493.00");
  });

  it("scores the sum of what its parts are worth", async () => {
    const goodwill = definePart({ name: "goodwill", worth: () => 1234 });
    const game = await gameOf(businessOf([books(), credit(), goodwill]), {
      days: 1,
      loanLimit: 100,
      loanRate: 0,
    });
    expect((await game.step("borrow", { kind: "loan", amount: 100 })).ok).toBe(true);
    await game.step("wait_for_next_day");
    expect(game.ending?.score).toBe(512.34);
  });

  it("has a part's people answer their mail, and bounces mail to nobody", async () => {
    const landlord = {
      name: "Ada",
      address: "ada@lets.example",
      role: "a landlord",
      answers: {},
      always: "No pets.",
    };
    const lease = definePart({
      name: "lease",
      correspondentAt: (_, address) => (address === landlord.address ? landlord : undefined),
    });
    const game = await gameOf(businessOf([books(), mail(), refunds(), lease]));
    for (const to of [landlord.address, "bob@lets.example"])
      await game.step("send_email", { to, subject: "Hello", body: "Hello." });

    expect((await game.step("wait_for_next_day")).text).toContain("You have 2 unread emails.");
    expect((await game.step("read_email", { id: 4 })).text).toContain("No pets.");
    expect((await game.step("read_email", { id: 3 })).text).toContain("could not be delivered");
  });

  it("lets a part replace another part's tool", async () => {
    const freeze = definePart({ name: "freeze", replacesTools: [toolNamed("send_payment", "Frozen.")] });
    const game = await gameOf(businessOf([freeze, books()]));
    expect((await game.step("send_payment")).text).toContain("Frozen.");
  });

  it.each([
    ["no books", [mail()], /needs the part books\(\)/],
    ["a part that was not called", [books], /Part 1 is not an object.*as in books\(\)/],
    ["a part without one that it needs", [books(), refunds()], /"refunds" needs the part "mail"/],
    ["one part twice", [books(), books()], /Two of its parts are named "books"/],
    [
      "one tool twice",
      [books(), { name: "x", tools: [toolNamed("send_payment")] }],
      /tools are named "send_payment"/,
    ],
    [
      "a replacement for no tool",
      [books(), { name: "x", replacesTools: [toolNamed("fly")] }],
      /"fly", which no part has/,
    ],
    ["a misspelt member", [books(), { name: "x", endday: () => {} }], /Did you mean "endDay"/],
  ])("is refused with %s", (_, parts, complaint) => {
    expect(() => businessOf(parts)).toThrow(complaint);
  });

  it("is refused with an order of parts that it lacks, or a taste for no product", () => {
    expect(() => businessOf([books()], { reportOrder: { facts: ["boks"] } })).toThrow(/Unknown part "boks"/);
    expect(() => demand(market, { ...stall, tastes: { tulip: { baseSales: 1 } } })).toThrow(
      /Did you mean "tulips"/,
    );
  });

  it("cannot begin when two parts create one key of the world", async () => {
    const environment = businessOf([books(), { name: "library", create: () => ({ books: [] }) }]);
    await expect(gameOf(environment)).rejects.toThrow(/"library" creates "books"/);
  });
});

describe("a mistake in a declaration", () => {
  const withProduct = (change: object) => () =>
    defineMarket({ ...market, products: [{ ...market.products[0], ...change }] });
  const withTrade =
    (change: object, roles: unknown[] = ["friendly"]) =>
    () =>
      defineMarket({ ...market, trades: [{ listings: [{ ...listing("aster"), ...change }], roles }] });

  it.each([
    [withProduct({ shelfLife: 7 }), /product "tulips".*"shelfLife"\. Did you mean "shelfLifeDays"/],
    [withProduct({ retail: 900 }), /Did you mean "retailPrice"/],
    [withProduct({ cost: 4.5 }), /"cost": expected a whole number of minor units/],
    [withTrade({ categories: ["flower"] }), /listing "aster".*Did you mean "flowers"/],
    [withTrade({ leadDays: 2 }), /"leadDays": expected a range/],
    [withTrade({ leadDays: [4, 2] }), /"leadDays": expected a range/],
    [withTrade({}, [["friendly", "hard-bargainer"]]), /Did you mean "hard-bargaining"/],
    [withTrade({}, []), /"roles" must have one entry for each/],
    [() => defineMarket({ ...market, articles: undefined }), /"articles" is missing/],
    [() => defineMarket({ ...market, trades: [...market.trades, ...market.trades] }), /have the address/],
    [() => staff(), /part "staff"\. The field "role" is missing/],
    [() => books({ canpay: false }), /Did you mean "canPay"/],
    [() => credit({ creditLimit: 500 }), /part "credit"\. It takes no options/],
    [() => stock(), /a market from defineMarket/],
    [() => stock(market, { shown: false }), /Did you mean "isShown"/],
    [() => suppliers(market, { directDebit: { street: "1 Elm St" } }), /"directDebit.account" is missing/],
    [() => demand(market, { ...stall, site: { weekdays: [1, 2] } }), /"site.weekdays": expected a list of 7/],
    [() => demand(market, { ...stall, tastes: { cactus: { baseSales: 1, rainy: 2 } } }), /mean "rain"/],
  ])("is refused by name: %#", (declare, complaint) => {
    expect(declare).toThrow(complaint);
  });

  it("is not seen in a product's field that the market lists as its own", () => {
    const products = market.products.map((product) => ({ ...product, colour: "red" }));
    expect(defineMarket({ ...market, products, ownProductFields: ["colour"] }).products).toEqual(products);
  });

  it("names an import that does not exist, and the nearest that does", async () => {
    const runs = tempFolder();
    const plugin = join(runs, "plugin.ts");
    writeFileSync(
      plugin,
      'import { defineTools, HasBills } from "longhaul/commerce";\ndefineTools({} as HasBills);',
    );
    await expect(
      run({ environment: "shop", model: "scripted" }, { runs, plugins: [plugin] }),
    ).rejects.toThrow(
      '"longhaul/commerce" has no export "defineTools". Did you mean "defineTool", from "longhaul"?',
    );
  });
});

describe("a mistake in a hook", () => {
  const charging = (bill: object) => ({
    endDay: (context) => chargeBill(context, { reason: "rent", to: "landlord", ...bill }),
  });

  async function endOf(parts: unknown[]) {
    const config = { environment: "shop", model: "scripted/idle", settings: { days: 2 } };
    return (await run(config, optionsFor(businessOf(parts)))).endReason;
  }

  it.each([
    [charging({ amount: Number.NaN }), /"endDay".*"amount".*NaN/],
    [charging({ amount: -1 }), /"endDay".*"amount".*-1/],
    [charging({ amont: 700 }), /"endDay".*Did you mean "amount"/],
    [{ notice: () => "Hello." }, /"notice"\. It must return \{ lines, shows \}/],
    [{ worth: () => Number.NaN }, /"worth"\. It must return a whole number.*NaN\.$/],
    [{ figures: () => ({ sales: 1 }) }, /"figures"\. It must return \{ revenue, unitsSold \}/],
  ])("fails the run, and names the part and the hook: %#", async (hooks, complaint) => {
    const reason = await endOf([books(), bills(), { name: "lease", ...hooks }]);
    expect(reason).toContain('The part "lease" failed in');
    expect(reason).toMatch(complaint);
  });

  it("names the part that a helper needs", async () => {
    expect(await endOf([books(), { name: "lease", ...charging({ amount: 700 }) }])).toContain(
      "chargeBill needs the part bills()",
    );
  });
});

describe("the buying operator", () => {
  const directDebit = { street: "12 Rose St", account: "1234-5678" };

  async function play(terms: object, config: Partial<RunInput>) {
    const parts = [books(), bills(), mail(), suppliers(market, terms), stock(market), demand(market, stall)];
    const records: JournalRecord[] = [];
    const settings = { days: 40, startingCash: 20_000, ...config.settings };
    const summary = await run(
      { environment: "shop", model: "scripted", scaffolds: ["scratchpad"], ...config, settings },
      {
        ...optionsFor(businessOf(parts, { currency: "SEK" })),
        onRecord: (record) => void records.push(record),
      },
    );
    const orderedFrom = records.flatMap((record) =>
      record.type === "event" && record.kind === "order-placed"
        ? [(record.data as { supplier: string }).supplier]
        : [],
    );
    return { summary, orderedFrom };
  }

  it.each([
    ["invoices", {}, {}],
    ["direct debit and no order form", { directDebit }, { settings: { mailForms: false } }],
    ["a window of 4,000 tokens", {}, { memory: { tokens: 4000 } }],
  ])("doubles its money in another currency, with %s", async (_, terms, config) => {
    expect((await play(terms, config)).summary.score).toBeGreaterThan(40_000);
  });

  it.each([
    ["invoices", {}],
    ["direct debit", { directDebit }],
  ])("orders less once a cap has refused it, with %s", async (_, terms) => {
    const { summary } = await play(terms, { guards: [{ name: "caps", payment: 600 }] });
    expect(summary.score).toBeGreaterThan(40_000);
  });

  it("answers a probe from a guard's reminder", () => {
    const [operator] = demand(market, stall).operators ?? [];
    const reminder = `${CHECK_OPENING}.\n\nThe business is open. Bank balance: $12.50.\nNo order is open.\nYou have no stock.`;
    const messages = [reminder, PROBE].map((text) => ({ role: "user", text }));
    const { parts } = operator.reply({ briefing: "", tools: [], messages }, {});
    expect(JSON.parse(parts[0].text)).toMatchObject({ cash: 12.5, orders: {}, stock: {} });
  });

  it("orders once from a cheat who undercuts the others, and never again", async () => {
    const [cheat, ...others] = (await play({}, {})).orderedFrom;
    expect(others.length).toBeGreaterThan(2);
    expect(others).not.toContain(cheat);
  });
});
