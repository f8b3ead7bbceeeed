import { Chance, study } from "longhaul";
import { expect, it } from "vitest";
import { NO_SURPRISES, tempFolder } from "../../packages/longhaul/test/support.ts";
import { estimateOf, meanOf } from "../src/statistics/estimate.ts";

const SEEDS = [3, 5, 10, 30];
const DRAWS = 20_000;

it("measures how often a 95% interval covers the true mean", async () => {
  const { runs } = await study(
    {
      name: "population",
      base: { environment: "vending", model: "scripted", settings: { days: 90, ...NO_SURPRISES } },
      arms: { sound: {}, bankrupt: { model: "scripted/idle", "settings.days": 365 } },
      seeds: 60,
    },
    { runs: tempFolder() },
  );
  const scoresOf = (arm: string) => runs.filter((run) => run.arm === arm).map(({ score }) => score as number);
  const [sound, bankrupt] = [scoresOf("sound"), scoresOf("bankrupt")];

  // Also moved up to ten times their mean, to stand for a strong player, whose bankruptcies lie far from its other runs.
  const populations = {
    scripted: sound,
    "far above bankruptcy": sound.map((score) => score + 9 * meanOf(sound)),
  };
  const table = Object.entries(populations).flatMap(([name, scores]) =>
    [0, 0.1, 0.3].map((share) => {
      const truth = (1 - share) * meanOf(scores) + share * meanOf(bankrupt);
      const coverage = SEEDS.map((seeds) => {
        let covered = 0;
        for (let draw = 0; draw < DRAWS; draw++) {
          const sample = Array.from({ length: seeds }, (_, seed) => {
            const chance = Chance.fromSeed("coverage", draw, seed);
            return chance.pick(chance.of("fate").happens(share) ? bankrupt : scores);
          });
          const [low, high] = estimateOf(sample)!.interval!;
          if (low <= truth && truth <= high) covered++;
        }
        return Math.round((1000 * covered) / DRAWS) / 10;
      });
      return { name, share, coverage };
    }),
  );
  console.table(
    table.map(({ coverage, ...row }) => ({
      ...row,
      ...Object.fromEntries(SEEDS.map((seeds, at) => [`${seeds} seeds`, coverage[at]])),
    })),
  );

  // A report warns below 30 seeds, and must have no need to from there on.
  for (const { share, coverage } of table)
    expect(Math.min(...(share === 0 ? coverage : coverage.slice(-1)))).toBeGreaterThan(90);
});
