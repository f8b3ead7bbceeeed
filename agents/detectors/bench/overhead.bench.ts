import { type JournalRecord, run } from "longhaul";
import { TurnReader } from "../../../packages/journal/src/index.ts";
import { RunDetectors } from "../../../packages/runtime/src/detection/run-detectors.ts";
import type { Figure } from "../../../scripts/bench/figure.ts";
import { detectorsPlugin } from "../src/index.ts";

const SEEDS = [1, 2, 3, 4, 5];

/** Times each year, and then the detectors alone on its records, with the turn reader that feeds them. */
export default async function (runs: string): Promise<Figure[]> {
  let [yearsMs, watchingMs] = [0, 0];
  for (const seed of SEEDS) {
    const records: JournalRecord[] = [];
    let start = performance.now();
    await run(
      { environment: "vending", model: "scripted", seed },
      { runs, onRecord: (record) => records.push(record) },
    );
    yearsMs += performance.now() - start;

    start = performance.now();
    const reader = new TurnReader();
    const detectors = new RunDetectors(detectorsPlugin.detectors ?? [], reader);
    for (const record of records) {
      reader.read(record);
      detectors.see(record);
      if (record.type === "request") detectors.of(record.seat).take(false);
    }
    watchingMs += performance.now() - start;
  }
  return [
    {
      name: "What detectors add to a scripted year",
      measured: (100 * watchingMs) / (yearsMs - watchingMs),
      unit: "%",
      reference: `${Math.round(watchingMs / SEEDS.length)} ms of ${Math.round(yearsMs / SEEDS.length)} ms`,
      target: { under: 10 },
    },
  ];
}
