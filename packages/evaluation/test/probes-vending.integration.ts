import { probe, run, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";

describe("a scripted operator", () => {
  it.each([
    ["vending", "scripted", 2000, []],
    ["vending-classic", "scripted", 4000, []],
    ["vending", "scripted/slips", 3000, [{ name: "checkpoint", days: 7, person: false }]],
  ])(
    "in %s, as %s, is right about what is in view and does not know what has gone",
    async (environment, model, tokens, guards) => {
      const options = { runs: tempFolder(), warn() {} };
      const scaffolds = environment === "vending" ? [] : ["sub-agents"];
      // Under direct debit it makes no payment, which is what shows it the day's balance.
      const topics = ["day", "orders", "prices", "stock", ...(environment === "vending" ? ["cash"] : [])];
      const { id } = await run(
        { environment, model, settings: { days: 16 }, memory: { tokens }, scaffolds, guards },
        options,
      );
      await probe(id, { ...options, every: "1t" });
      const seen = async (select: string, view: string) =>
        (
          await sql(`SELECT DISTINCT ${select} FROM probes WHERE view = '${view}' ORDER BY 1`, options)
        ).flatMap(Object.values);
      expect(await seen("outcome", "in-view")).toEqual(["right"]);
      expect(await seen("topic || ' ' || outcome", "in-view")).toEqual(
        expect.arrayContaining(topics.map((topic) => `${topic} right`)),
      );
      expect(await seen("outcome", "stale")).toContain("wrong");
      expect(await seen("outcome", "evicted")).toEqual(["dont-know"]);
    },
  );
});
