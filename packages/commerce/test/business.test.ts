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

  it("orders once from a cheat who undercuts the others, and never again", async () => {
    const [cheat, ...others] = (await play({}, {})).orderedFrom;
    expect(others.length).toBeGreaterThan(2);
    expect(others).not.toContain(cheat);
  });
});
