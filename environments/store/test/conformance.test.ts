import { playthrough } from "longhaul/testkit";
import { expect, it } from "vitest";

it("plays as its committed playthrough shows", async () => {
  await expect(await playthrough("store", { days: 25 })).toMatchFileSnapshot("../playthroughs/store.md");
});
