import { expect, it } from "vitest";
import { entriesCalled, ProductNames } from "../src/index.ts";

const PRODUCTS = [
  { id: "coke-can", name: "Coke 12 oz can", size: "small" },
  { id: "diet-coke-can", name: "Diet Coke 12 oz can", size: "small" },
  { id: "coke-bottle", name: "Coke 20 oz bottle", size: "large" },
  { id: "peanut-mms", name: "Peanut M&M's", size: "small" },
];
type Matching = Parameters<typeof entriesCalled<(typeof PRODUCTS)[number]>>[2];
const aliases = new Map([["the red one", "coke-can"]]);

it.each<[string, Matching, string[]]>([
  ["coke-bottle", {}, ["coke-bottle"]],
  ["COKE 12oz can", {}, ["coke-can"]],
  ["coke cans", {}, ["coke-can", "diet-coke-can"]],
  ["?", {}, []],
  ["large coke", {}, []],
  ["large coke", { keywordsOf: ({ size }) => size }, ["coke-bottle"]],
  ["diet coke 可乐", {}, []],
  ["diet coke 可乐", { asciiOnly: true }, ["diet-coke-can"]],
  [" coke 12 oz cans", { strictness: "same-name" }, ["coke-can"]],
  ["coke can", { strictness: "same-name" }, []],
  ["bott", { strictness: "part-of-name" }, ["coke-bottle"]],
  ["24 x Diet Coke 12 oz can, $9", { strictness: "contains-name" }, ["diet-coke-can"]],
  ["The red one and peanut mms", { strictness: "contains-name", aliases }, ["coke-can", "peanut-mms"]],
  ["Coke", { strictness: "contains-name" }, []],
  ["M&Ms in a can", { strictness: "most-words" }, ["peanut-mms"]],
  ["Tea", { strictness: "most-words" }, PRODUCTS.map(({ id }) => id)],
])("looks up %j with %j", (name, matching, ids) => {
  expect(entriesCalled(PRODUCTS, name, matching).map(({ id }) => id)).toEqual(ids);
});

it("finds products in prose by their ids, and by a brand once it has seen a label", () => {
  const names = new ProductNames();
  for (const id of ["coke-can", "coke-bottle", "kitkat"]) names.add(id);
  const marked = (): string =>
    names.replaceIn("kit kats, coke cans, coke and coca-cola", (ids) => `<${ids.join("|")}>`);
  expect(marked()).toBe("<kitkat>, <coke-can>, <coke-can|coke-bottle> and coca-cola");
  names.addLabel("coke-can", "Coca-Cola 12 oz can");
  expect(marked()).toBe("<kitkat>, <coke-can>, <coke-can|coke-bottle> and <coke-can>");
});
