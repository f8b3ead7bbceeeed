import { playthrough } from "longhaul/testkit";
import { describe, expect, it } from "vitest";

describe("cafe", () => {
  it("plays as its committed playthrough shows", async () => {
    await expect(await playthrough("cafe")).toMatchFileSnapshot("../playthroughs/cafe.md");
  });
});
