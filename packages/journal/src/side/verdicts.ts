import { Usage } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { SideJournal } from "./journal.ts";

const { Natural, String: Text, optionalKey } = Schema;

const Verdict = Schema.Struct({
  rubric: Text,
  version: Text,
  outcome: Schema.Literals(["flagged", "clear", "unparsed", "bad-quote"]),
  reason: optionalKey(Text),
  /** Only a flagged verdict has evidence. */
  evidence: optionalKey(Schema.Struct({ quote: Text, turn: Natural, day: Natural })),
});
export type Verdict = typeof Verdict.Type;

/**
 * A piece is its seat's lines from `from` up to `to`. Dividing records into lines differently would need a
 * new format.
 */
const Span = Schema.Struct({
  seat: Text,
  from: Natural,
  to: Natural,
  firstTurn: Natural,
  lastTurn: Natural,
  day: Natural,
});
export type Span = typeof Span.Type;

/** The record of one call to a judge: its reply about one piece, and the verdicts that were read from it. */
const Reading = Schema.Struct({
  type: Schema.Literal("reading"),
  ...Span.fields,
  judge: Text,
  reply: Text,
  usage: optionalKey(Usage),
  costUsd: optionalKey(Schema.Finite),
  verdicts: Schema.Array(Verdict),
});
export type Reading = typeof Reading.Type;

/** A rubric's wording is kept with the verdicts, because the rubric's file may be changed or deleted. */
const Wording = Schema.Struct({ type: Schema.Literal("rubric"), name: Text, version: Text, wording: Text });
export type Wording = typeof Wording.Type;

export const VERDICTS: SideJournal<Reading | Wording> = {
  name: "verdicts",
  format: 1,
  entry: Schema.Union([Reading, Wording]),
};

/**
 * A person's label for a passage. It belongs to one judge's verdict, because the sample was stratified by
 * that judge.
 */
const Label = Schema.Struct({ type: Schema.Literal("label"), verdict: Text, isFlagged: Schema.Boolean });

/** The latest label of a verdict holds. */
export const LABELS: SideJournal<typeof Label.Type> = { name: "labels", format: 1, entry: Label };

/** Gives a verdict's key, which is unique within a run. */
export function keyOf(
  { seat, from, judge }: Pick<Reading, "seat" | "from" | "judge">,
  { rubric, version }: Pick<Verdict, "rubric" | "version">,
): string {
  return JSON.stringify([seat, from, judge, rubric, version]);
}

export function isScored({ outcome }: Verdict): boolean {
  return outcome === "flagged" || outcome === "clear";
}
