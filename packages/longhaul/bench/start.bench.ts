import { execFileSync } from "node:child_process";
import type { Figure } from "../../../scripts/bench/figure.ts";

const REPEATS = 15;

function timed(...args: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, args);
  return performance.now() - start;
}

export default function (): Promise<Figure[]> {
  const pairs = Array.from({ length: REPEATS }, () => [timed("bin/longhaul.js", "--help"), timed("-e", "0")]);
  const [help = 0, bare = 0] = [0, 1].map(
    (side) => pairs.map((pair) => pair[side] ?? 0).toSorted((a, b) => a - b)[REPEATS >> 1],
  );
  const reference = `${Math.round(help)} ms and ${Math.round(bare)} ms`;
  return Promise.resolve([
    {
      name: "longhaul --help, over node -e 0",
      measured: help / bare,
      unit: "×",
      reference,
      target: { under: 6 },
    },
  ]);
}
