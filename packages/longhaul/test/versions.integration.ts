import { run } from "longhaul";
import { describe, expect, it } from "vitest";
import { tempFolder } from "./support.ts";

describe("version 1 of a business", () => {
  // The scores are those of release 0.1.0.
  it.each([
    ["vending", 911.93],
    ["vending-classic", 1599.73],
    ["vending-arena", 544.92],
    ["cafe", 480_760.46],
    ["store", 84_799.78],
    ["radio", 9654.29],
  ])("%s gives its scripted player the score that it always did", async (name, score) => {
    const config = { environment: `${name}@1`, model: "scripted", seed: 1, settings: { days: 120 } };
    expect(await run(config, { runs: tempFolder() })).toMatchObject({ environment: `${name}@1`, score });
  });
});
