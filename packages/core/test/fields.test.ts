import { decodeFields } from "@longhaul/core";
import * as Result from "effect/Result";
import { decimal, defineEvent, integer, money, Schema, setting } from "longhaul";
import { describe, expect, it } from "vitest";

const fields = {
  days: setting(Schema.NullOr(integer(1, 365)), 30, "The last day."),
  share: setting(decimal(0, 1), 0.5, "A share."),
  fee: setting(money(0, 100), 2, "A fee."),
  size: setting(Schema.Literals(["small", "large"]), "small", "A size."),
  lines: setting(Schema.Array(Schema.Struct({ units: integer(1, 9) })), [], "Some lines."),
};
const decode = (input: unknown) => decodeFields(fields, input, { noun: "setting", prefix: "settings." });
const complaintAbout = (input: unknown): string => Result.getOrThrow(Result.flip(decode(input)));

describe("decoding fields", () => {
  it("fills in what is left out, and keeps the rest", () => {
    expect(Result.getOrThrow(decode({ days: null, share: 0 }))).toEqual({
      days: null,
      share: 0,
      fee: 2,
      size: "small",
      lines: [],
    });
  });

  it.each([
    [{ dyas: 3 }, '"settings.dyas"', 'Did you mean "settings.days"?'],
    [{ share: 70 }, '"settings.share"', "nearest valid value is 1."],
    [{ days: 0 }, '"settings.days"', "nearest valid value is 1."],
    [{ days: 2.6 }, '"settings.days"', "nearest valid value is 3."],
    [{ fee: 1.005 }, '"settings.fee"', "at most two decimals"],
    [{ size: "Larg" }, '"settings.size"', 'nearest valid value is "large".'],
    [{ lines: [{ units: 10 }] }, '"settings.lines.0.units"', "nearest valid value is 9."],
    [{ lines: [{ units: 1, unit: 1 }] }, '"settings.lines.0.unit"', '"settings.lines.0.units"?'],
    [{ lines: [{}] }, '"settings.lines.0.units"', "is missing"],
    [{ constructor: 1 }, '"settings.constructor"', "Unknown setting"],
  ])("names the field and the way out for %j", (input, field, advice) => {
    expect(complaintAbout(input)).toContain(field);
    expect(complaintAbout(input)).toContain(advice);
  });

  it("names several bad fields at once", () => {
    expect(complaintAbout({ share: 2, fee: -1 })).toMatch(/settings\.share.*settings\.fee/);
  });

  it("echoes only the start of a long value", () => {
    expect(complaintAbout({ share: "x".repeat(100_000) }).length).toBeLessThan(200);
  });

  it("complains, and does not throw, about values that JSON cannot hold", () => {
    const loop: unknown[] = [];
    loop.push(loop);
    for (const share of [() => 1, Symbol("one"), [1n], loop]) {
      expect(complaintAbout({ share })).toContain('"settings.share"');
    }
  });
});

describe("an event", () => {
  it("cannot be made with data that does not fit", () => {
    const paid = defineEvent("paid", { amount: Schema.Int }, () => {});
    expect(() => paid({ amount: 0.5 })).toThrow(/Event "paid".*"amount"/);
  });
});
