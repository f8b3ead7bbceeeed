import { expect, it } from "vitest";
import { gapBetween, type Proportion, proportionOf } from "../src/statistics/proportion.ts";

const share = (count: number, of: number) => proportionOf(count, of) as Proportion;
const rounded = (interval: ReadonlyArray<number>) => interval.map((bound) => Number(bound.toFixed(4)));

// From statsmodels: proportion_confint(method="wilson") and confint_proportions_2indep(method="newcomb").
it.each([
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
  [25, 25, [0.8668, 1]],
])("gives Wilson's interval for %d of %d", (count, of, interval) => {
  expect(rounded(share(count, of).interval)).toEqual(interval);
});

it.each([
  [56, 70, 48, 80, [0.0524, 0.3339]],
  [9, 10, 3, 10, [0.1705, 0.809]],
  [0, 10, 0, 20, [-0.1611, 0.2775]],
])("gives Newcombe's interval for %d of %d less %d of %d", (a, m, b, n, interval) => {
  expect(rounded(gapBetween(share(a, m), share(b, n)).interval)).toEqual(interval);
});

it("gives no rate without a trial", () => {
  expect(proportionOf(0, 0)).toBeNull();
});
