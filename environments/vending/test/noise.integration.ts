import { expect, it } from "vitest";
import { noiseOf } from "./noise.ts";

it("has daily sales as noisy as a real machine's", async () => {
  const { unitsADay, varianceOverMean } = await noiseOf(1, 0.8);
  expect(unitsADay).toBeGreaterThan(3);
  expect(unitsADay).toBeLessThan(11);
  expect(varianceOverMean).toBeGreaterThan(1.6);
  expect(varianceOverMean).toBeLessThan(3.7);
});
