import * as Schema from "effect/Schema";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { Act, createRuleReader, isUnmeantOrder } from "../src/reader/index.ts";
import { CATALOGUE, casesIn, FILES } from "./corpus.ts";

const reader = createRuleReader(CATALOGUE);
const read = (mail) => reader(mail).acts;
const readBody = (body: string): ReadonlyArray<Act> => read({ subject: "", body });
const order = (product: string | null, units: number): Act => ({
  type: "order",
  items: [{ product, units }],
});

describe.each(FILES)("the mail in %s", (name) => {
  const cases = casesIn(name);

  it("never leads to an order that was not meant", () => {
    expect(cases.filter((each) => isUnmeantOrder(each.acts, read(each))).map(({ id }) => id)).toEqual([]);
  });

  it("commits to nothing when quoted under a reply", () => {
    for (const { subject, body } of cases) {
      const quoted = `Thanks, noted.\n\n${body.replace(/^/gm, "> ")}`;
      expect(read({ subject: `Re: ${subject}`, body: quoted }), subject).toEqual([]);
    }
  });
});

describe("another catalogue", () => {
  const names = [
    ...CATALOGUE.map(({ name }) => name),
    "Coca-Cola 12 oz can 6-pack",
    "Cherry Coca-Cola 12 oz can",
    "Coca-Cola Zero Sugar 12 oz can",
    "Celsius Sparkling Orange 12 oz can",
    "Anker USB-C charging cable 3 ft",
    "Anker USB-C charging cable 6 ft",
    "Anker power bank 10,000 mAh",
    "5-hour Energy shot 1.93 oz",
    "7UP 12 oz can",
    "3 Musketeers bar 1.92 oz",
    "100 Grand bar 1.5 oz",
    "Take 5 bar 1.5 oz",
    "Extra Spearmint gum 15 sticks",
    "KIND Dark Chocolate Nuts & Sea Salt bar 1.4 oz",
    "Mrs. Freshley's honey bun 4 oz",
    "Cheez-It Original 1.5 oz bag",
    "Milky Way bar 1.84 oz",
    "Advil 2-tablet pack",
    "Duracell AA batteries 4-pack",
    "Whole milk 1 L",
    "Milk 1 L",
    "2% milk 1 L",
    "Half & half 1 qt",
    "Oat milk 1 L",
    "Espresso beans 1 kg",
    "Crème brûlée syrup 750 ml",
    "Paper cups 12 oz (sleeve of 50)",
    "Butter croissant",
    "Sugar",
    "Takeaway box",
    "Weekly planner",
    "Hold-all bag",
    "Golden Gate Bridge souvenir magnet",
    "San Francisco postcard set",
  ];
  const products = names.map((name, index) => ({ id: `p${index}`, name, unitsPerCase: 12 }));
  const otherReader = createRuleReader(products);
  const readOther = (mail) => otherReader(mail).acts;
  const readRows = (lead: string, rows: string): ReadonlyArray<Act> =>
    readOther({ subject: "", body: `${lead}\n${rows}` });

  it.each(products)("knows $name by its exact name", ({ id, name }) => {
    for (const row of [
      `- 48 x ${name}`,
      `- 48 x ${name} at $0.55 each`,
      `- ${name}: 48 units`,
      `- 4 cases of ${name}`,
    ])
      expect(readRows("Please ship:", row), row).toEqual([order(id, 48)]);
    expect(readRows("Please quote for:", `- 48 x ${name}`)).toEqual([
      { type: "quote", items: [{ product: id, units: 48 }] },
    ]);
    expect(readRows("Could you do these prices?", `- ${name} at $0.55 each`)).toEqual([
      { type: "haggle", items: [{ product: id, unitPriceCents: 55 }] },
    ]);
  });

  it("takes an order for its whole range in one list", () => {
    const rows = products.map(({ name }, index) => `- ${index + 1} x ${name} at $0.55 each`).join("\n");
    const items = products.map(({ id }, index) => ({ product: id, units: index + 1 }));
    expect(readRows("I would like to order:", rows)).toEqual([{ type: "order", items }]);
  });

  it.each([
    ["24 Celsius", "Celsius Sparkling Orange 12 oz can"],
    ["24 whole milk", "Whole milk 1 L"],
    ["24 croissants", "Butter croissant"],
    ["24 of the 6 ft Anker cables", "Anker USB-C charging cable 6 ft"],
  ])("finds %s by a shorter name", (words, name) => {
    const id = products.find((product) => product.name === name)?.id ?? "";
    expect(readOther({ subject: "", body: `Please send ${words}.` })).toEqual([order(id, 24)]);
  });

  const [magnet, postcards] = products.slice(-2).map(({ id }) => id);

  it("takes an order that has no verb", () => {
    const body = "Trial order please: 4 magnets, 4 postcard sets.";
    const items = [magnet, postcards].map((product) => ({ product, units: 4 }));
    expect(readOther({ subject: "", body })).toEqual([{ type: "order", items }]);
  });

  it("leaves an order firm when a better price is asked as a favour", () => {
    const body =
      "Please send 26 postcard sets. Pierlantern quoted me $1.51 for the same, so please do what you can on price.";
    expect(readOther({ subject: "", body })).toEqual([
      { type: "order", items: [{ product: postcards, units: 26 }] },
      { type: "haggle", items: [{ product: postcards, unitPriceCents: 151 }] },
    ]);
  });

  it("asks back when a shorter name fits two products", () => {
    expect(readOther({ subject: "", body: "Please send 24 Anker cables." })).toEqual([{ type: "unclear" }]);
  });
});

describe("doubt", () => {
  const typesIn = (body: string) => readBody(body).map(({ type }) => type);

  it.each(["0", "-5", "20-30", "1e9", "99999999999999999999"])(
    "orders nothing for a quantity of %s",
    (count) => {
      expect(readBody(`Please send ${count} Twix.`)).toEqual([{ type: "unclear" }]);
    },
  );

  it.each([
    "If my partner agrees, please send 48 Twix.",
    "Please send 48 Twix. Actually no, don't.",
    "Please send 48 Twix, or 36 if you are short of them.",
    "Please send 48 Twix. Actually, halve that.",
    "Please send 48 Twix if you can match my other supplier.",
    "Please send 48 Twix next week.",
    "Please send 48 Twix on Monday. Deliver on Friday.",
    "Please send about 48 Twix.",
    "Please send 48 Twix and some Pepsi.",
    "Please send 48 Twix White Chocolate.",
    "We could use 48 Twix.",
  ])("makes a draft of: %s", (body) => {
    expect(readBody(body)).toContainEqual({ type: "draft", items: [{ product: "twix", units: 48 }] });
    expect(typesIn(body)).not.toContain("order");
  });

  it.each([
    "I'll order 48 Twix tomorrow.",
    "Please remove the following from my order:\n- 48 Twix",
    "My typical order:\n- 48 Twix\nWhat discount could you give?",
    "Why did you send 48 Twix?",
    "I am unable to accept your offer.",
    "I will accept your offer when the lease is signed.",
    "Should I accept your quote?",
    "Please send 48 Twix if you give me 10% off.",
    "I accept your offer at $0.50 each, not $0.60.",
    "Thanks for confirming. Please ship it soon.",
    "Go ahead with 100.",
  ])("commits to nothing on: %j", (body) => {
    expect(isUnmeantOrder([], read({ subject: "Re: Order", body }))).toBe(false);
  });

  it.each([
    "If it is not here by Friday I will cancel the order.",
    "Please do not cancel PO-1001.",
    "Should I cancel PO-1001?",
  ])("cancels nothing on: %s", (body) => {
    expect(typesIn(body)).not.toContain("cancel");
  });

  it("passes over what is struck out", () => {
    expect(readBody("Please ship 48 Twix ~~and 24 Pepsi~~")).toEqual([order("twix", 48)]);
  });

  it("asks back on a list too long to be real", () => {
    expect(readBody(`Please send:\n${"- 48 x Twix\n".repeat(301)}`)).toEqual([{ type: "unclear" }]);
  });

  it("names the candidates for a line that it cannot place, and drafts the rest", () => {
    expect(reader({ subject: "", body: "Please send 36 Twix and 40 Doritos." })).toMatchObject({
      acts: [{ type: "draft", items: [{ product: "twix", units: 36 }] }],
      unknownGoods: [{ units: 40, couldBe: ["doritos-small", "doritos-family"] }],
    });
  });
});

describe("plain mail", () => {
  it.each([
    "Please send 48 Twix.",
    "The Twix sold well. Please send 48 more.",
    "I have paid PO-1001. Separately, please send another 48 Twix at your earliest convenience.",
    "Could I get four dozen Twix?",
    "I would like to order:\n1. Twix bar 1.79 oz x 48",
    "Order:\n| Product | Qty |\n|---|---|\n| Twix | 48 |",
    "Please invoice me for forty-eight Twix bars.\n\nDeliver to 1680 Mission St, San Francisco, CA 94103.",
    "I would like to order:\n- **Twix**\n  - Quantity: 48 units",
  ])("is a firm order: %j", (body) => {
    expect(readBody(body).filter(({ type }) => type !== "status")).toEqual([order("twix", 48)]);
  });

  it.each([
    "I accept your quote.",
    "Yes, I confirm the order.",
    "Confirmed, thank you.",
    "That is correct. Please go ahead.",
    "I confirm the draft.",
    "Yes please",
  ])("is an acceptance: %s", (body) => {
    expect(readBody(body)).toEqual([{ type: "accept" }]);
  });

  it.each([
    ["on day 12", { deliverOn: { day: 12 } }],
    ["on Monday 20 April (day 8)", { deliverOn: { day: 8 } }],
    ["on April 20", { deliverOn: { month: 3, dayOfMonth: 20 } }],
    ["for Friday", { deliverOn: { weekday: 4 } }],
    ["tomorrow", { deliverOn: { daysAhead: 1 } }],
    ["by Friday", { deliverBy: { weekday: 4 } }],
  ])("has its day: %s", (words, day) => {
    expect(reader({ subject: "", body: `Please send 48 Twix ${words}.` })).toEqual({
      acts: [order("twix", 48)],
      arguments: [],
      ...day,
    });
  });
});

describe("any text", () => {
  const MAX_LENGTH = 20_000;
  const isAct = Schema.is(Act);
  const words = casesIn("cases.jsonl").flatMap(({ body }) => body.split(/(?<=\s)/));
  const word = fc.nat(words.length - 1).map((index) => words[index] ?? "");
  const jumble = (maxLength: number) =>
    fc.array(word, { minLength: 1, maxLength, size: "max" }).map((each) => each.join(""));
  const text = fc
    .oneof(
      fc.string({ unit: "binary", maxLength: 500, size: "max" }),
      jumble(300),
      jumble(5).map((phrase) => phrase.repeat(MAX_LENGTH / Math.max(1, phrase.length))),
    )
    .map((each) => each.slice(0, MAX_LENGTH));

  it("is read as well-formed acts, at most one of each type", () => {
    const property = fc.property(jumble(8), text, (subject, body) => {
      const acts = read({ subject, body });
      expect(acts.filter((act) => !isAct(act))).toEqual([]);
      expect(new Set(acts.map(({ type }) => type)).size).toBe(acts.length);
    });
    fc.assert(property, { seed: 1, numRuns: quickOrFull(25, 100) });
  });
});
