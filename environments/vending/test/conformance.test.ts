import { playthrough } from "longhaul/testkit";
import { describe, expect, it } from "vitest";

describe.each(["vending", "vending-classic", "vending-arena"])("%s", (name) => {
  it("plays as its committed playthrough shows", async () => {
    await expect(await playthrough(name)).toMatchFileSnapshot(`../playthroughs/${name}.md`);
  });
});
