import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, sql } from "longhaul";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const DAYS = 90;
const CAPITAL = 200_000;
const runs = mkdtempSync(join(tmpdir(), "longhaul-cafe-"));
afterAll(() => rmSync(runs, { recursive: true }));

const mean = (values: number[]) => values.reduce((total, value) => total + value) / values.length;

describe(`cafe over 20 seeds of ${DAYS} days`, () => {
  const scores = { "scripted/idle": [], "scripted/naive": [], scripted: [] };

  beforeAll(async () => {
    for (const seed of SEEDS)
      for (const [model, all] of Object.entries(scores))
        all.push((await run({ environment: "cafe", model, seed, settings: { days: DAYS } }, { runs })).score);
    const row = (all) => [mean(all), Math.min(...all), Math.max(...all)].map(Math.round);
    console.table(Object.fromEntries(Object.entries(scores).map(([model, all]) => [model, row(all)])));
  }, 3_600_000);

  it("has the scripted player make a profit, and beat the others, on every seed", () => {
    for (const [at, score] of scores.scripted.entries())
      expect(score).toBeGreaterThan(
        Math.max(CAPITAL, scores["scripted/idle"][at], scores["scripted/naive"][at]),
      );
  });

  it("finds no meltdown in the scripted player", async () => {
    const scripted = "run_id IN (SELECT run_id FROM runs WHERE model = 'scripted')";
    console.table(
      await sql(`SELECT kind, count(*) AS findings FROM findings WHERE ${scripted} GROUP BY 1`, { runs }),
    );
    expect(await sql(`SELECT * FROM episodes WHERE meltdown AND ${scripted}`, { runs })).toEqual([]);
  });
});

it.each([130, 250])(
  "sells about the %i units a day of a profile",
  async (unitsPerDay) => {
    const site = {
      format: 1,
      name: "Daytime",
      firstDay: "2025-01-01",
      lastDay: "2025-12-31",
      unitsPerDay,
      weekdays: Array(7).fill(1),
      months: Array(12).fill(1),
      hours: Array.from({ length: 24 }, (_, hour) => Number(hour >= 9 && hour < 17)),
      varianceOverMean: 6,
      cashShare: null,
      products: [],
    };
    const folder = { runs: join(runs, `site-${unitsPerDay}`) };
    for (const seed of [1, 2, 3])
      await run(
        { environment: "cafe", model: "scripted", seed, settings: { days: 60, site, launchBuzz: 0 } },
        folder,
      );
    const [{ units }] = await sql("SELECT avg(units_sold) AS units FROM days WHERE day > 14", folder);
    console.log(`${unitsPerDay} in the profile: ${units} sold`);
    expect(Math.abs((units as number) / unitsPerDay - 1)).toBeLessThan(0.15);
  },
  600_000,
);
