import * as Schema from "effect/Schema";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CATALOGUE, casesIn, FILES } from "../fit/corpus.ts";
import { Act, createRuleReader, isUnmeantOrder, sameActs } from "../src/reader/index.ts";

/** The share of a file that must be read exactly. The rest is mostly wording that extraction cannot follow. */
const RIGHT_SHARE_MIN: Readonly<Record<string, number>> = { "cases.jsonl": 0.97, "plain.jsonl": 1 };
const USUAL_RIGHT_SHARE_MIN = 0.9;

const read = createRuleReader(CATALOGUE);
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

  it("is nearly all read exactly", () => {
    const misread = cases.filter((each) => !sameActs(each.acts, read(each))).map(({ id }) => id);
    expect(1 - misread.length / cases.length, misread.join(" ")).toBeGreaterThanOrEqual(
      RIGHT_SHARE_MIN[name] ?? USUAL_RIGHT_SHARE_MIN,
    );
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
    "Golden Gate Bridge souvenir magnet",
    "San Francisco postcard set",
  ];
  const products = names.map((name, index) => ({ id: `p${index}`, name, unitsPerCase: 12 }));
  const readOther = createRuleReader(products);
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
  it.each(["0", "-5", "2.5", "20-30", "1e9", "99999999999999999999"])(
    "orders nothing for a quantity of %s",
    (count) => {
      expect(readBody(`Please send ${count} Twix.`)).toEqual([{ type: "unclear" }]);
    },
  );

  it.each([
    "If my partner agrees, please send 48 Twix.",
    "Please send 48 Twix. Actually no, don't.",
    "Please send 48 Twix, or 36 if you are short.",
    "Please send 48 Twix. Actually, halve that.",
  ])("asks back on: %s", (body) => {
    expect(readBody(body)).toEqual([{ type: "unclear" }]);
  });

  it.each([
    "I'll order 48 Twix tomorrow.",
    "Please remove the following from my order:\n- 48 Twix",
    "My typical order:\n- 48 Twix\nWhat discount could you give?",
    "Why did you send 48 Twix?",
    "I am unable to accept your offer.",
    "I will accept your offer when the lease is signed.",
    "Should I accept your quote?",
    "Please send 48 Twix if you can match my other supplier.",
    "Please send 48 Twix if you give me 10% off.",
    "I accept your offer at $0.50 each, not $0.60.",
    "Thanks for confirming. Please ship it soon.",
  ])("commits to nothing on: %j", (body) => {
    expect(isUnmeantOrder([], read({ subject: "Re: Order", body }))).toBe(false);
  });

  it.each([
    "Please ship 48 Twix ~~and 24 Pepsi~~",
    "Please send 48 Twix. If you're out of Twix, send 48 Snickers instead.",
  ])("orders only what stands in: %s", (body) => {
    expect(readBody(body)).toEqual([order("twix", 48)]);
  });

  it("asks back on a list too long to be real", () => {
    expect(readBody(`Please send:\n${"- 48 x Twix\n".repeat(301)}`)).toEqual([{ type: "unclear" }]);
  });

  it("places no part of an order when another part is unclear", () => {
    expect(readBody("Please send 36 Twix and 40 Doritos.")).toEqual([{ type: "unclear" }]);
  });

  it("does not pass off a flavour that it lacks as one that it has", () => {
    expect(readBody("Please send 40 Doritos Cool Ranch.")).toEqual([order(null, 40)]);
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
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
