import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Detector, messageOf } from "@longhaul/core";
import type { RunFolder } from "@longhaul/journal";
import {
  hasWorld,
  JournalError,
  type Meltdown,
  MOST_MB,
  meltdownFields,
  type RecordOf,
  readHeader,
  readLineage,
  readText,
  recordSchemas,
  writeWhole,
} from "@longhaul/journal";
import * as Schema from "effect/Schema";
import type { Observation } from "./panel.ts";
import { Watch } from "./watch.ts";

/** A later reading of a run, which takes the place of the findings in its journal. */
const Review = Schema.Struct({
  format: Schema.Literal(1),
  /** How long the journal was. Once it has grown, the review no longer holds. */
  lines: Schema.Natural,
  meltdown: Schema.Struct(meltdownFields),
  observations: Schema.Array(Schema.Union([recordSchemas.finding, recordSchemas.watch])),
  /** Of a fork: what the same detectors found in the turns that it inherits. */
  inherited: Schema.optionalKey(Schema.Array(recordSchemas.finding)),
});
export type Review = typeof Review.Type;

const reviewPath = (folder: RunFolder): string => join(folder.path, "findings.json");

/** Runs detectors over a stored run, whose journal stays as it is. Needs no environment and calls no model. */
export async function reviewRun(
  folder: RunFolder,
  detectors: ReadonlyArray<Detector>,
  meltdown: Meltdown,
): Promise<Review> {
  const watch = new Watch(detectors, hasWorld((await readHeader(folder)).config));
  let observations: Observation[] = [];
  let inherited: Array<RecordOf<"finding">> = [];
  let lines = 0;
  for await (const batch of readLineage(folder)) {
    for (const { record, number } of batch) {
      lines = number;
      if (record.type === "header") {
        const before = [...observations, ...watch.panels.flatMap((panel) => panel.take(false))];
        inherited = [...inherited, ...before.filter((each) => each.type === "finding")];
        observations = [];
        for (const panel of watch.panels) panel.restart();
      }
      watch.see(record);
      if (record.type === "request") observations.push(...watch.panelOf(record.seat).take(false));
    }
  }
  observations.push(...watch.panels.flatMap((panel) => panel.take(true)));
  const review = {
    format: 1,
    lines,
    meltdown,
    observations,
    ...(inherited.length > 0 && { inherited }),
  } as const;
  writeWhole(reviewPath(folder), `${JSON.stringify(review)}\n`);
  return review;
}

export function readReview(folder: RunFolder): Review | undefined {
  const path = reviewPath(folder);
  try {
    return existsSync(path)
      ? Schema.decodeUnknownSync(Review)(JSON.parse(readText(path, MOST_MB.records)))
      : undefined;
  } catch (cause) {
    throw new JournalError({
      message: `Cannot read ${path}. Delete it, or write it anew with detect. ${messageOf(cause)}`,
    });
  }
}
