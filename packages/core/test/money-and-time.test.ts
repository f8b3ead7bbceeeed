import fc from "fast-check";
import {
  dateOf,
  dayOf,
  formatClock,
  formatDate,
  formatMoney,
  money,
  Schema,
  struck,
  timeOf,
  toMajor,
  toMinor,
  untilTomorrow,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { IsoDate } from "../src/time.ts";

describe("money", () => {
  const isMoney = Schema.is(money(0, 1e9));

  it("accepts any whole number of cents, and converts it without loss", () => {
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 1e11 }), (minor) => {
        expect(isMoney(toMajor(minor))).toBe(true);
        expect(toMinor(toMajor(minor))).toBe(minor);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it("accepts the noise of floating point, and refuses a fraction of a cent", () => {
    expect(isMoney(0.1 + 0.2)).toBe(true);
    expect([1.005, -0.01, Infinity, NaN, "2.50"].filter(isMoney)).toEqual([]);
  });

  it.each([
    [0, "USD", "$0.00"],
    [5, "USD", "$0.05"],
    [-250, "USD", "-$2.50"],
    [99_999, "USD", "$999.99"],
    [123_456_789, "USD", "$1,234,567.89"],
    [123_450, "SEK", "SEK 1,234.50"],
  ])("writes %d minor units of %s as %s", (minor, currency, text) => {
    expect(formatMoney(minor, currency)).toBe(text);
  });
});

describe("simulated time", () => {
  it("starts each day at midnight, counting from 1", () => {
    expect([0, 1439, 1440].map(dayOf)).toEqual([1, 1, 2]);
    expect(formatClock(timeOf(40, 9) + 5)).toBe("09:05");
    expect(timeOf(3, 14) + untilTomorrow(timeOf(3, 14))).toBe(timeOf(4));
  });

  it("strikes an hour once, however the time is cut up", () => {
    const noon = timeOf(2, 12);
    expect(struck(12, noon - 1, noon)).toBe(true);
    expect(struck(12, noon, noon + 1)).toBe(false);
    expect(struck(12, noon - 2, noon - 1)).toBe(false);
  });

  it.each([
    ["2026-01-01", 1, "Thursday 1 Jan 2026"],
    ["2026-01-01", 366, "Friday 1 Jan 2027"],
    ["2028-02-28", 2, "Tuesday 29 Feb 2028"],
    ["2026-03-28", 2, "Sunday 29 Mar 2026"],
  ])("from %s, dates day %d as %s", (start, day, text) => {
    expect(formatDate(dateOf(start, day))).toBe(text);
  });

  it("accepts only dates that exist, written the ISO way", () => {
    const dates = ["2028-02-29", "2026-02-29", "2026-13-01", "01/02/2026", "2026-1-1", ""];
    expect(dates.filter(Schema.is(IsoDate))).toEqual(["2028-02-29"]);
  });
});
