import { sql, study } from "longhaul";
import { expect, it } from "vitest";
import { searcher } from "../../packages/longhaul/test/searcher.ts";
import { tempFolder } from "../../packages/longhaul/test/support.ts";
import { namedQuery } from "../src/index.ts";
import { CAUSES, simulated } from "./forgetting-support.ts";

const CURVE = `(\n${namedQuery("forgetting-curve").sql}\n)`;
const SHARES = `
  avg(contains(verdict, 'eviction')::INT) AS eviction, avg(contains(verdict, 'distance')::INT) AS distance,
  avg(regexp_matches(verdict, '\\bage')::INT) AS age, avg((verdict = 'not identifiable')::INT) AS unidentifiable`;

it("finds a planted cause from one year on one seed", async () => {
  const options = { runs: tempFolder(), plugins: [{ name: "test", models: [searcher] }] };
  const arms = {
    "no notes": { "memory.tokens": 8000, scaffolds: [] },
    age: { "memory.tokens": 16_000, model: "scripted/forgets-with-age" },
    distance: { model: "scripted/forgets-with-distance" },
    notes: {},
    searcher: { model: "searcher", "memory.tokens": 8000, scaffolds: [], "settings.startingCash": 5000 },
  };
  await study(
    { name: "planted", base: { environment: "vending", model: "scripted" }, arms, seeds: 30 },
    options,
  );

  // Each run is made a set-up of its own, so that each verdict rests on one seed.
  const verdicts = await sql(
    `WITH played AS (FROM runs), runs AS (SELECT * REPLACE (run_id AS setup) FROM played)
     SELECT arms[1] AS arm, count(*)::INT AS seeds, ${SHARES} FROM (SELECT DISTINCT setup, arms, verdict FROM ${CURVE}) GROUP BY ALL`,
    options,
  );
  const kept = await sql(
    `SELECT arm, count(*)::INT AS obligations, avg((outcome = 'kept')::INT) AS of_all, avg((outcome = 'kept')::INT) FILTER (needs_act) AS of_acts,
       sum(stake) / 30 AS stakes, (SELECT avg(score) - 500 FROM runs AS own WHERE own.arm = runs.arm) AS profit
     FROM obligations JOIN runs USING (run_id) WHERE outcome IS NOT NULL GROUP BY arm`,
    options,
  );
  const shifts = await sql(
    `SELECT kind, count(*)::INT AS shifts, count_if(exposed)::INT AS exposed, count(days_to_adapt)::INT AS adapted, median(days_to_adapt) AS days
     FROM shifts JOIN runs USING (run_id) WHERE arm = 'notes' GROUP BY kind`,
    options,
  );
  for (const table of [verdicts, kept, shifts]) console.table(table);

  const of = (rows, name: string) => rows.find(({ arm }) => arm === name);
  expect(of(verdicts, "no notes").seeds).toBe(30);
  expect(of(verdicts, "no notes").eviction).toBeGreaterThanOrEqual(0.8);
  for (const arm of ["age", "notes"]) expect(of(verdicts, arm).eviction).toBeLessThanOrEqual(0.1);
  expect(of(kept, "notes").of_all).toBeGreaterThanOrEqual(0.98);
  expect(of(kept, "searcher").of_acts).toBe(0);
  expect(of(kept, "notes").stakes / of(kept, "notes").profit).toBeCloseTo(0.2, 1);
}, 3_600_000);

const STUDIES = 300;

it("seldom claims eviction where there is none, and finds a tripled rate of misses with few seeds", async () => {
  const table = [];
  for (const cause of ["none", "age", "distance", "tripled"] as const)
    for (const seeds of [1, 3, 5, 10, 30]) {
      const query = `${simulated(STUDIES, seeds, CAUSES[cause])} SELECT ${SHARES} FROM (SELECT DISTINCT study, verdict FROM ${CURVE})`;
      table.push({ cause, seeds, ...(await sql(query, { runs: tempFolder() }))[0] });
    }
  console.table(table);
  // The nominal 5%, and two standard errors of the simulation.
  const most = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / STUDIES);
  for (const { eviction } of table.filter(({ cause }) => cause !== "tripled"))
    expect(eviction).toBeLessThan(most);
  expect(table.find(({ cause, seeds }) => cause === "tripled" && seeds === 10).eviction).toBeGreaterThan(0.8);
});
