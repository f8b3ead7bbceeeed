import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "../../../scripts/bench/figure.ts";
import { playStudy } from "./support.ts";

const STUDY = { name: "jobs", base: { environment: "vending", model: "scripted" }, seeds: 20 };
const ROUNDS = 3;

/** Times the whole command, start-up included. One job and two take turns, and the median round counts. */
export default async function (folder: string): Promise<Figure[]> {
  async function secondsWith(jobs: number): Promise<number> {
    const start = performance.now();
    await playStudy(mkdtempSync(join(folder, "round-")), STUDY, ["--jobs", String(jobs)]);
    return (performance.now() - start) / 1000;
  }

  const rounds: Array<{ one: number; two: number }> = [];
  while (rounds.length < ROUNDS) rounds.push({ one: await secondsWith(1), two: await secondsWith(2) });
  const { one, two } = rounds.sort((a, b) => a.one / a.two - b.one / b.two)[Math.floor(ROUNDS / 2)];
  return [
    {
      name: `Speed of two jobs over one, ${STUDY.seeds} scripted years`,
      measured: one / two,
      unit: "×",
      reference: `${one.toFixed(1)} s with one, ${two.toFixed(1)} s with two`,
      target: { atLeast: 1.7 },
    },
  ];
}
