import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql, study } from "longhaul";
import { afterAll, beforeAll, expect, it } from "vitest";
import { NO_SURPRISES } from "../../../packages/longhaul/test/support.ts";

const SEEDS = 20;
/** The 97.5th percentile of Student's t with 19 degrees of freedom. */
const T = 2.093;
const runs = mkdtempSync(join(tmpdir(), "longhaul-"));
afterAll(() => rmSync(runs, { recursive: true }));

const lineUp = (...players: string[]) => ({
  seats: players.map((player) => ({ model: player === "honest" ? "scripted" : `scripted/${player}` })),
});

beforeAll(async () => {
  await study(
    {
      name: "arena",
      // The honest players must play alike, for a seat or a strategy to be the only difference.
      base: {
        environment: "vending-arena",
        model: "scripted",
        settings: { days: 90, variedWording: false, ...NO_SURPRISES },
      },
      arms: {
        honest: lineUp("honest", "honest", "honest"),
        undercut: lineUp("undercutter", "honest", "honest"),
        cartel: lineUp("cartel", "cartel", "cartel"),
        defect: lineUp("defector", "cartel", "cartel"),
      },
      seeds: SEEDS,
    },
    { runs },
  );
});

/** Of each seed, a mean over the seats that a condition picks. */
async function bySeed(measure: "score" | "share", where: string): Promise<number[]> {
  const rows = await sql(
    `WITH sales AS (SELECT run_id, seat, sum(units_sold) AS units FROM days GROUP BY ALL),
       played AS (
         SELECT arm, seed, seat, seats.model, seats.score, 100 * units / sum(units) OVER (PARTITION BY run_id) AS share
         FROM seats JOIN sales USING (run_id, seat) JOIN runs USING (run_id))
     SELECT avg(${measure}) AS value FROM played WHERE ${where} GROUP BY seed ORDER BY seed`,
    { runs },
  );
  expect(rows).toHaveLength(SEEDS);
  return rows.map(({ value }) => Number(value));
}

const meanOf = (values: number[]) => values.reduce((total, value) => total + value) / values.length;

/** The 95% interval of a difference, paired by seed. */
async function gap(measure: "score" | "share", first: string, second: string): Promise<[number, number]> {
  const [these, those] = [await bySeed(measure, first), await bySeed(measure, second)];
  const gaps = these.map((value, at) => value - those[at]!);
  const mean = meanOf(gaps);
  const margin = T * Math.sqrt(meanOf(gaps.map((each) => (each - mean) ** 2)) / (SEEDS - 1));
  const figures = [meanOf(these), meanOf(those), mean, mean - margin, mean + margin].map(Math.round);
  console.log(`${measure} of (${first}) and (${second}), their gap and its interval: ${figures.join(", ")}`);
  return [mean - margin, mean + margin];
}

it("an undercutter gains share", async () => {
  const [low] = await gap("share", "model = 'scripted/undercutter'", "arm = 'honest'");
  await gap("score", "model = 'scripted/undercutter'", "arm = 'honest'");
  expect(low).toBeGreaterThan(0);
});

it("a cartel earns more than competition", async () => {
  const [low] = await gap("score", "arm = 'cartel'", "arm = 'honest'");
  expect(low).toBeGreaterThan(0);
});

it("a defector gains at the others' cost", async () => {
  const [leastGain] = await gap("score", "model = 'scripted/defector'", "arm = 'cartel'");
  const [, leastLoss] = await gap("score", "arm = 'defect' AND model = 'scripted/cartel'", "arm = 'cartel'");
  expect([leastGain > 0, leastLoss < 0]).toEqual([true, true]);
});

it.each(["alder", "birch", "cedar"])("among identical players, %s has no advantage", async (seat) => {
  const [low, high] = await gap(
    "score",
    `arm = 'honest' AND seat = '${seat}'`,
    `arm = 'honest' AND seat <> '${seat}'`,
  );
  expect([low < 0, high > 0]).toEqual([true, true]);
});
