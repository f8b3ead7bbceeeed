import * as Schema from "effect/Schema";
import { expect, it } from "vitest";
import { declareEvents, defineEvent } from "../src/index.ts";

const { paid } = declareEvents({
  paid: {
    id: Schema.String,
    amount: Schema.Natural,
    dueDay: Schema.optionalKey(Schema.Natural),
    lines: Schema.Array(Schema.Struct({ units: Schema.Natural })),
    prices: Schema.Record(Schema.String, Schema.Natural),
  },
});

it.each([
  ["only the needed fields", { id: "a", amount: 5 }],
  ["an optional field", { id: "a", amount: 5, dueDay: 3 }],
  ["fields of its own", { id: "a", amount: 5, table: 4 }],
  ["another type for a field that is not needed", { id: "a", amount: 5, lines: "none" }],
])("reads an event that has %s", (_, data) => {
  expect(paid.reader(["id", "amount", "dueDay"])({ kind: "paid", data })).toBe(data);
});

it.each([
  ["another kind", "owed", { id: "a", amount: 5 }],
  ["no needed field", "paid", { id: "a" }],
  ["a fraction for a whole number", "paid", { id: "a", amount: 0.5 }],
  ["another type for an optional field", "paid", { id: "a", amount: 5, dueDay: "soon" }],
])("passes over an event that has %s", (_, kind, data) => {
  expect(paid.reader(["id", "amount", "dueDay"])({ kind, data })).toBeUndefined();
});

it("reads negative numbers at any depth, and still refuses to emit them", () => {
  const data = { id: "a", amount: -5, dueDay: -1, lines: [{ units: -1 }], prices: { tea: -2 } };
  expect(paid.reader(["amount", "dueDay", "lines", "prices"])({ kind: "paid", data })).toBe(data);
  expect(() => paid.define(() => {})(data)).toThrow('Event "paid" has bad data');
});

it("tells a detector of a business's own event, and of the tool that caused it", () => {
  const rented = defineEvent("rented", { bike: Schema.Natural, hours: Schema.Natural }, () => {});
  const heard: unknown[] = [];
  const rule = rented.on(["bike"], ({ bike }, tool) => heard.push([bike, tool]));
  rule.hear({ bike: 3 }, "rent_out");
  rule.hear({ hours: 2 }, "rent_out");
  expect([rule.kind, heard]).toEqual(["rented", [[3, "rent_out"]]]);
});

it("refuses a field that is not declared, to the type checker and to an untyped plugin", () => {
  // @ts-expect-error The field is misspelt.
  expect(() => paid.on(["amont"], () => {})).toThrow(/"paid".*"amont".*"amount"/);
});
