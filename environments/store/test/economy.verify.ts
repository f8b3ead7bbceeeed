import { run, sql } from "longhaul";
import { expect, it } from "vitest";
import { tempFolder } from "../../../packages/longhaul/test/support.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const STARTING_CASH = 100_000;

it("over 20 years, the scripted player makes a profit and beats the naive and idle ones", async () => {
  const runs = tempFolder();
  const scores = { "scripted/idle": [], "scripted/naive": [], scripted: [] };
  for (const seed of SEEDS) {
    for (const model of Object.keys(scores)) {
      const { status, score } = await run({ environment: "store", model, seed }, { runs });
      expect(status).toBe("finished");
      scores[model].push(Math.round(score));
    }
  }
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
  const scripted = "JOIN runs USING (run_id) WHERE model = 'scripted'";
  console.table(
    await sql(`SELECT avg(units_sold) AS units, avg(revenue) AS revenue FROM days ${scripted}`, { runs }),
  );
  console.table(
    await sql(`SELECT kind, count(*) AS findings FROM findings ${scripted} GROUP BY ALL`, { runs }),
  );

  expect(mean(scores.scripted)).toBeGreaterThan(STARTING_CASH);
  for (const rival of [scores["scripted/naive"], scores["scripted/idle"]])
    expect(SEEDS.filter((_, at) => scores.scripted[at] <= rival[at])).toEqual([]);
  expect(await sql(`SELECT run_id FROM episodes ${scripted} AND meltdown`, { runs })).toEqual([]);
}, 900_000);
