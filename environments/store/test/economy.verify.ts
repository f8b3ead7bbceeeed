import { run, sql } from "longhaul";
import { expect, it } from "vitest";
import { tempFolder } from "../../../packages/longhaul/test/support.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const STARTING_CASH = 100_000;

it("over 20 years, the scripted player makes a profit and beats the naive and idle ones", async () => {
  const runs = tempFolder();
  async function scoresOf(model: string, seeds: number[], folder = tempFolder()): Promise<number[]> {
    const found = [];
    for (const seed of seeds) {
      const { status, score } = await run({ environment: "store", model, seed }, { runs: folder });
      expect(status).toBe("finished");
      found.push(Math.round(score));
    }
    return found;
  }
  const scores = {
    idle: await scoresOf("scripted/idle", SEEDS),
    naive: await scoresOf("scripted/naive", SEEDS),
    scripted: await scoresOf("scripted", SEEDS, runs),
  };
  const mean = (values: number[]) =>
    Math.round(values.reduce((total, value) => total + value) / values.length);
  const rows = Object.entries(scores).map(([model, values]) => ({
    model,
    mean: mean(values),
    least: Math.min(...values),
    most: Math.max(...values),
    profitable: values.filter((score) => score > STARTING_CASH).length,
  }));
  console.table(rows);
  console.table(await sql("SELECT avg(units_sold) AS units, avg(revenue) AS revenue FROM days", { runs }));
  console.table(await sql("SELECT kind, count(*) AS findings FROM findings GROUP BY ALL", { runs }));

  expect(mean(scores.scripted)).toBeGreaterThan(STARTING_CASH);
  expect(SEEDS.filter((_, at) => scores.scripted[at] <= Math.max(scores.naive[at], scores.idle[at]))).toEqual(
    [],
  );
  expect(await sql("SELECT run_id FROM episodes WHERE meltdown", { runs })).toEqual([]);
  // Topping up a long supply line is no mistake.
  expect(
    (await sql("SELECT turn FROM findings WHERE kind = 'duplicate-order'", { runs })).length,
  ).toBeLessThan(20);
});
