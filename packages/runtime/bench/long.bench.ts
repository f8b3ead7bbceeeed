import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "../../../scripts/bench/figure.ts";

const [EARLY, LATE] = [3000, 30_000];
/** On either side of a turn. Two thousand turns are about two years, so the seasons even out. */
const AROUND = 1000;

export default function (runs: string): Promise<Figure[]> {
  function play(turns: number): { moments: number[]; bytesPerTurn: number } {
    const args = ["--max-old-space-size=256", "packages/runtime/bench/long-run.js", runs, String(turns)];
    const moments = JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })) as number[];
    if (moments.length !== turns) throw new Error(`The run ended after ${moments.length} turns.`);
    return { moments, bytesPerTurn: statSync(join(runs, `t${turns}/journal.jsonl.gz`)).size / turns };
  }
  const [short, long] = [play(EARLY), play(LATE + AROUND)];
  const msAt = (turn: number): number =>
    (long.moments[turn + AROUND - 1] - long.moments[turn - AROUND - 1]) / (2 * AROUND);
  return Promise.resolve([
    {
      name: "A turn at 30,000, over one at 3,000, in a heap of 256 MB",
      measured: msAt(LATE) / msAt(EARLY),
      unit: "×",
      reference: `${msAt(LATE).toFixed(2)} ms and ${msAt(EARLY).toFixed(2)} ms`,
      target: { under: 1.2 },
    },
    {
      name: "Its finished journal for each turn, over that of 3,000 turns",
      measured: long.bytesPerTurn / short.bytesPerTurn,
      unit: "×",
      reference: `${Math.round(long.bytesPerTurn)} B and ${Math.round(short.bytesPerTurn)} B`,
      target: { under: 1.1 },
    },
  ]);
}
