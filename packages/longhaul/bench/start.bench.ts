import { execFileSync } from "node:child_process";
import { type Figure, medians } from "../../../scripts/bench/figure.ts";

const REPEATS = 15;

export default async function (): Promise<Figure[]> {
  const [help, bare] = await medians(
    REPEATS,
    () => execFileSync(process.execPath, ["bin/longhaul.js", "--help"]),
    () => execFileSync(process.execPath, ["-e", "0"]),
  );
  const reference = `${Math.round(help)} ms and ${Math.round(bare)} ms`;
  return [
    {
      name: "longhaul --help, over node -e 0",
      measured: help / bare,
      unit: "×",
      reference,
      target: { under: 6 },
    },
  ];
}
