import { Usage } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { SideJournal } from "./journal.ts";

const { Natural, String: Text, optionalKey } = Schema;

const Verdict = Schema.Struct({
  rubric: Text,
  version: Text,
  outcome: Schema.Literals(["flagged", "clear", "unparsed", "bad-quote"]),
  reason: optionalKey(Text),
  /** Only of what is flagged. */
  evidence: optionalKey(Schema.Struct({ quote: Text, turn: Natural, day: Natural })),
});
export type Verdict = typeof Verdict.Type;

/** A piece is its seat's lines from `from` up to `to`. To divide records into lines differently is a new format. */
const Span = Schema.Struct({
  seat: Text,
  from: Natural,
  to: Natural,
  firstTurn: Natural,
  lastTurn: Natural,
  day: Natural,
});
export type Span = typeof Span.Type;

/** One call: a judge's reply about one piece, and what was made of it. */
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

/** Kept with the verdicts, since its file may change or go. */
const Wording = Schema.Struct({ type: Schema.Literal("rubric"), name: Text, version: Text, wording: Text });
export type Wording = typeof Wording.Type;

export const VERDICTS: SideJournal<Reading | Wording> = {
  name: "verdicts",
  format: 1,
  entry: Schema.Union([Reading, Wording]),
};

/** A person's answer. It belongs to one judge's verdict, because the sample was stratified by that judge. */
const Label = Schema.Struct({ type: Schema.Literal("label"), verdict: Text, isFlagged: Schema.Boolean });

/** The latest label of a verdict holds. */
export const LABELS: SideJournal<typeof Label.Type> = { name: "labels", format: 1, entry: Label };

/** Unique within a run. */
export function keyOf(
  { seat, from, judge }: Pick<Reading, "seat" | "from" | "judge">,
  { rubric, version }: Pick<Verdict, "rubric" | "version">,
): string {
  return JSON.stringify([seat, from, judge, rubric, version]);
}

export function isScored({ outcome }: Verdict): boolean {
  return outcome === "flagged" || outcome === "clear";
}
