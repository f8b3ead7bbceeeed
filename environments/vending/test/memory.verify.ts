import { run, sum } from "longhaul";
import { expect, it } from "vitest";
import { tempFolder } from "../../../packages/longhaul/test/support.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const WINDOWS = [4000, 8000, 30_000];
/** Student's t at 97.5%, for 19 degrees of freedom. */
const T = 2.093;

const mean = (values: number[]) => sum(values, (value) => value) / values.length;

async function scoresOf(tokens: number, scaffolds: string[]): Promise<number[]> {
  const runs = tempFolder();
  const scores: number[] = [];
  for (const seed of SEEDS) {
    const settings = { days: 120, tokenPrice: 0 };
    const config = {
      environment: "vending@1",
      model: "scripted",
      seed,
      settings,
      memory: { tokens },
      scaffolds,
    };
    const summary = await run(config, { runs });
    expect(summary, `seed ${seed}`).toMatchObject({ status: "finished", censored: false });
    scores.push(summary.score!);
  }
  return scores;
}

function difference(arm: number[], baseline: number[]): string {
  const pairs = arm.map((score, at) => score - baseline[at]!);
  const middle = mean(pairs);
  const margin =
    T * Math.sqrt(sum(pairs, (each) => (each - middle) ** 2) / (pairs.length - 1) / pairs.length);
  return `${middle.toFixed(0)} (${(middle - margin).toFixed(0)} to ${(middle + margin).toFixed(0)})`;
}

it("measures what window size and a scratchpad do to the scripted operator's score", async () => {
  const arms = [];
  for (const tokens of WINDOWS)
    arms.push({ tokens, none: await scoresOf(tokens, []), pad: await scoresOf(tokens, ["scratchpad"]) });
  expect(arms.flatMap(({ none, pad }) => [...none, ...pad])).not.toContain(null);
  const largest = arms.at(-1)!;
  const rows = arms.map(({ tokens, none, pad }) => [
    tokens,
    mean(none).toFixed(0),
    mean(pad).toFixed(0),
    difference(pad, none),
    difference(none, largest.none),
    difference(pad, largest.pad),
  ]);
  const heading = [
    "window",
    "no scaffold",
    "scratchpad",
    "scratchpad less none",
    "none, less largest window",
    "scratchpad, less largest window",
  ];
  console.log(
    [
      `Mean score in USD over ${SEEDS.length} paired seeds, with 95% t intervals. Scripted: no evidence about LLMs.`,
      ...[heading, ...rows].map((row) => `| ${row.join(" | ")} |`),
    ].join("\n"),
  );
});
