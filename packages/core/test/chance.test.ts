import { Chance } from "longhaul";
import { describe, expect, it } from "vitest";

const DRAWS = 20_000;
const draws = (draw: (chance: Chance) => number): number[] =>
  Array.from({ length: DRAWS }, (_, day) => draw(Chance.fromSeed(1).of("draw", day)));
const meanOf = (values: number[]): number => values.reduce((total, value) => total + value) / values.length;
const covariance = (a: number[], b: number[]): number =>
  meanOf(a.map((value, at) => value * b[at]!)) - meanOf(a) * meanOf(b);

describe("keyed chance", () => {
  // A change here changes every run that was ever made.
  it("gives the draws that it has always given", () => {
    const chance = Chance.fromSeed(1).of("buyers", "café", 17);
    expect({
      unit: chance.unit(),
      integer: chance.integer(1, 1000),
      normal: chance.normal().toFixed(12),
      counts: [chance.count(20), chance.count(20, 3), chance.count(2000, 3)],
      shuffled: chance.shuffle([..."abcdef"]).join(""),
    }).toMatchInlineSnapshot(`
      {
        "counts": [
          16,
          12,
          2012,
        ],
        "integer": 163,
        "normal": "1.900892280914",
        "shuffled": "acfbde",
        "unit": 0.1621097079109507,
      }
    `);
  });

  it("gives a path the same draw whatever was drawn before, and however the path was built", () => {
    const chance = Chance.fromSeed(7);
    const first = chance.of("rain", 3).unit();
    chance.of("rain", 2).unit();
    expect(chance.of("rain").of(3).unit()).toBe(first);
    expect(Chance.fromSeed(7, "rain", 3).unit()).toBe(first);
  });

  it("tells apart paths that share their letters", () => {
    const paths = [["ab", "c"], ["a", "bc"], ["abc"], ["c", "ab"], ["abc", ""], ["", "abc"]];
    expect(new Set(paths.map((path) => Chance.fromSeed(...path).unit())).size).toBe(paths.length);
  });

  it.each<[string, (day: number) => Array<string | number>]>([
    ["days", (day) => [1, "rain", day + 1]],
    ["seeds", (day) => [2, "rain", day]],
    ["purposes", (day) => [1, "raim", day]],
    ["a path and its extension", (day) => [1, "rain", day, 0]],
  ])("draws independently across %s", (_, otherPath) => {
    const cells = Array<number>(100).fill(0);
    for (let day = 0; day < DRAWS; day++) {
      const row = Chance.fromSeed(1, "rain", day).integer(0, 9);
      cells[10 * row + Chance.fromSeed(...otherPath(day)).integer(0, 9)]!++;
    }
    const expected = DRAWS / cells.length;
    // The 99.9th percentile of chi-squared with 99 degrees of freedom.
    expect(100 * meanOf(cells.map((seen) => (seen - expected) ** 2 / expected))).toBeLessThan(148);
  });

  it("draws integers from both ends of the range and none beyond", () => {
    expect(new Set(draws((chance) => chance.integer(-1, 2)))).toEqual(new Set([-1, 0, 1, 2]));
  });

  it("draws indices by weight, and never one that has none", () => {
    const indices = draws((chance) => chance.weighted([0, 3, 1, 0]));
    expect(new Set(indices)).toEqual(new Set([1, 2]));
    expect(meanOf(indices)).toBeCloseTo(1.25, 1);
  });

  it("draws normals with the standard moments", () => {
    const values = draws((chance) => chance.normal());
    expect(meanOf(values)).toBeCloseTo(0, 1);
    expect(covariance(values, values)).toBeCloseTo(1, 1);
    expect(meanOf(values.map((value) => value ** 4)) / 3).toBeCloseTo(1, 1);
  });

  it.each([
    [0.3, 1],
    [20, 1],
    [20, 3],
    [500, 1],
    [1200, 4],
  ])("draws counts with mean %d and variance %d times that", (mean, ratio) => {
    const values = draws((chance) => chance.count(mean, ratio));
    expect(Math.abs(meanOf(values) - mean)).toBeLessThan(4 * Math.sqrt((mean * ratio) / DRAWS));
    expect(covariance(values, values) / (mean * ratio)).toBeCloseTo(1, 1);
  });

  it("counts nobody when nobody is expected", () => {
    expect(Chance.fromSeed(1).count(0, 3)).toBe(0);
  });
});
