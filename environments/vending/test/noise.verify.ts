import { sum } from "longhaul";
import { expect, it } from "vitest";
import { type Noise, noiseOf } from "./noise.ts";

const BANDS = [
  [3, 5],
  [5, 8],
  [8, 11],
];

it("has daily sales as noisy as real machines', at each of their volumes", async () => {
  const years: Noise[] = [];
  for (let seed = 1; seed <= 15; seed++)
    for (const footfall of [0.5, 0.9, 1.4]) years.push(await noiseOf(seed, footfall));

  const rows = BANDS.map(([from, to]) => {
    const ratios = years
      .filter(({ unitsADay }) => from <= unitsADay && unitsADay < to)
      .map((year) => year.varianceOverMean);
    const [mean, min, max] = [
      sum(ratios, (each) => each) / ratios.length,
      Math.min(...ratios),
      Math.max(...ratios),
    ].map((each) => Number(each.toFixed(2)));
    return { "units a day": `${from} to ${to}`, years: ratios.length, mean, min, max };
  });
  console.table(rows);
  for (const { years: count, mean } of rows) {
    expect(count).toBeGreaterThan(2);
    expect(mean).toBeGreaterThan(1.6);
    expect(mean).toBeLessThan(3.7);
  }
});
