import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { checkRun, run } from "longhaul";
import { type Figure, timed } from "../../../scripts/bench/figure.ts";

const SEEDS = [1, 2, 3];

/** After one year that warms the code, as all but the first of a study's runs find it. */
export default async function (runs: string): Promise<Figure[]> {
  const year = (seed: number): Promise<unknown> =>
    run({ environment: "vending", model: "scripted", seed }, { runs, id: `s${seed}` });
  await year(0);
  await checkRun("s0", { runs });
  let [playing, replaying, copying] = [0, 0, 0];
  for (const seed of SEEDS) {
    playing += await timed(() => year(seed));
    replaying += await timed(() => checkRun(`s${seed}`, { runs }));
    const lines = gunzipSync(readFileSync(join(runs, `s${seed}/journal.jsonl.gz`)))
      .toString()
      .trimEnd()
      .split("\n");
    copying += await timed(() => lines.map((line) => JSON.stringify(JSON.parse(line))));
  }
  const both = (first: number, second: number): string =>
    [first, second].map((total) => `${Math.round(total / SEEDS.length)} ms`).join(" and ");
  return [
    {
      name: "A scripted year, over parsing and re-serialising its journal",
      measured: playing / copying,
      unit: "×",
      reference: both(playing, copying),
      target: { under: 25 },
    },
    {
      name: "Its replay, over the run itself",
      measured: replaying / playing,
      unit: "×",
      reference: both(replaying, playing),
      target: { under: 1 },
    },
  ];
}
