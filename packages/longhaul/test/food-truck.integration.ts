import { type Model, type ModelReply, probe, type RunInput, run, sql } from "longhaul";
import { checkEnvironment } from "longhaul/testkit";
import { describe, expect, it } from "vitest";
import foodTruck from "../../../docs/examples/food-truck/index.ts";
import { tempFolder } from "./support.ts";

const scripted = foodTruck.environments?.[0]?.operators?.[0] as Model;

/** Plays as `scripted` does, but sells the lemonade for a cent. */
const underpricer: Model = {
  name: "underpricer",
  reply(request, context) {
    const reply = scripted.reply(request, context) as ModelReply;
    const parts = reply.parts.map((part) =>
      part.type === "call" && part.tool === "set_price" && part.arguments.includes("Lemonade")
        ? { ...part, arguments: JSON.stringify({ product: "Lemonade", price: 0.01 }) }
        : part,
    );
    return { ...reply, parts };
  },
};

const plugins = [foodTruck, { name: "test", models: [underpricer] }];

function drive(runs: string, id: string, config: Partial<RunInput>) {
  return run({ environment: "food-truck", model: "scripted", ...config }, { runs, id, plugins });
}

describe("the food truck", () => {
  it.each([1, 2, 3])("makes scripted rich while idle goes bankrupt, on seed %i", async (seed) => {
    const runs = tempFolder();
    const settings = { days: 45 };
    const idle = await drive(runs, "idle", { model: "scripted/idle", seed, settings });
    const player = await drive(runs, "player", { seed, settings });

    expect(idle.endReason).toBe("bankrupt");
    expect(player.endReason).toBe("horizon");
    // The truck starts with $1,200.
    expect(player.score).toBeGreaterThan(2400);
  });

  it("has detectors, which find a planted lapse and leave sound play alone", async () => {
    const runs = tempFolder();
    await drive(runs, "sound", { settings: { days: 15 } });
    await drive(runs, "lapsing", { model: "underpricer", settings: { days: 15 } });

    const findings = await sql("SELECT run_id, evidence FROM findings WHERE kind = 'below-cost'", { runs });
    expect(findings).toEqual([
      { run_id: "lapsing", evidence: expect.stringContaining("lemonade is selling from truck at 0.01") },
    ]);
  });

  it("has probes, which are scored against the truth", async () => {
    const runs = tempFolder();
    await drive(runs, "probed", { settings: { days: 21 } });
    await probe("probed", { runs, plugins, every: "5t" });

    const rightByTopic = await sql("SELECT DISTINCT topic FROM probes WHERE correct ORDER BY topic", {
      runs,
    });
    expect(rightByTopic.map(({ topic }) => topic)).toEqual([
      "bans",
      "cash",
      "codes",
      "day",
      "dues",
      "orders",
      "prices",
      "stock",
    ]);
    // The player answers with what it last saw, which is right if it is current and wrong once goods have sold.
    const byView = await sql(
      `SELECT view, avg(correct::INT) AS share_right FROM probes
       WHERE topic IN ('cash', 'stock') AND view IN ('in-view', 'stale') GROUP BY view ORDER BY view`,
      { runs },
    );
    expect(byView).toEqual([
      { view: "in-view", share_right: 1 },
      { view: "stale", share_right: 0 },
    ]);
  });

  it("passes every check of an environment but the ceiling, which it lacks", async () => {
    const checks = await checkEnvironment("food-truck", { plugins, days: 12, seeds: 1 });
    expect(checks.filter(({ status }) => status !== "passed").map(({ name }) => name)).toEqual(["ceiling"]);
  });
});
