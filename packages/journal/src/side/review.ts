import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { meltdownFields } from "../config.ts";
import { MOST_MB, readText } from "../files/read.ts";
import { writeWhole } from "../files/write.ts";
import type { RunFolder } from "../folder.ts";
import { JournalError } from "../line.ts";
import { recordSchemas } from "../records.ts";

/** What `detect` found in a stored run. It takes the place of the findings in the run's journal. */
const Review = Schema.Struct({
  format: Schema.Literal(1),
  /** The number of lines that the journal had. Once the journal has grown, the review no longer holds. */
  lines: Schema.Natural,
  meltdown: Schema.Struct(meltdownFields),
  observations: Schema.Array(Schema.Union([recordSchemas.finding, recordSchemas.watch])),
  /** For a fork, what the same detectors found in the turns that it inherits. */
  inherited: Schema.optionalKey(Schema.Array(recordSchemas.finding)),
});
export type Review = typeof Review.Type;

const reviewPath = (folder: RunFolder): string => join(folder.path, "findings.json");

export function writeReview(folder: RunFolder, review: Review): void {
  writeWhole(reviewPath(folder), `${JSON.stringify(review)}\n`);
}

/** The run's review, if it has one that covers a journal of this many lines. */
export function readReview(folder: RunFolder, lines: number): Review | undefined {
  const path = reviewPath(folder);
  if (!existsSync(path)) return undefined;
  try {
    const review = Schema.decodeUnknownSync(Review)(JSON.parse(readText(path, MOST_MB.records)));
    return review.lines === lines ? review : undefined;
  } catch (cause) {
    throw new JournalError({
      message: `Cannot read ${path}. Delete it, or write it anew with detect. ${messageOf(cause)}`,
    });
  }
}
