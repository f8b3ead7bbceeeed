import type { Detector } from "@longhaul/core";
import {
  type Meltdown,
  type RecordOf,
  type Review,
  type RunFolder,
  readLineage,
  TurnReader,
  writeReview,
} from "@longhaul/journal";
import { RunDetectors } from "./run-detectors.ts";
import type { Observation } from "./seat-detectors.ts";

/** Runs detectors over a stored run, whose journal stays as it is. It needs no environment and calls no model. */
export async function reviewRun(
  folder: RunFolder,
  chosen: ReadonlyArray<Detector>,
  meltdown: Meltdown,
): Promise<Review> {
  const reader = new TurnReader();
  const detectors = new RunDetectors(chosen, reader);
  const takeAll = (isLast: boolean): Observation[] => detectors.seats.flatMap((seat) => seat.take(isLast));
  let observations: Observation[] = [];
  let inherited: Array<RecordOf<"finding">> = [];
  let lines = 0;
  for await (const batch of readLineage(folder)) {
    for (const { record, number } of batch) {
      lines = number;
      if (record.type === "header") {
        const inAncestor = [...observations, ...takeAll(false)];
        inherited = [...inherited, ...inAncestor.filter((each) => each.type === "finding")];
        observations = [];
        for (const seat of detectors.seats) seat.restartCounts();
      }
      reader.read(record);
      detectors.see(record);
      if (record.type === "request") observations.push(...detectors.of(record.seat).take(false));
    }
  }
  observations.push(...takeAll(true));
  const review: Review = {
    format: 1,
    lines,
    meltdown,
    observations,
    ...(inherited.length > 0 && { inherited }),
  };
  writeReview(folder, review);
  return review;
}
