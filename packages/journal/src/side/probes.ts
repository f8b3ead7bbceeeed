import { Facts, ModelReply, VIEWS } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { SideJournal } from "./journal.ts";

export const OUTCOMES = ["right", "wrong", "dont-know", "unparsable"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/**
 * Compares one fact with what the agent said of it. Money is in major units, and null means that there is no
 * such thing.
 */
const Score = Schema.Struct({
  topic: Schema.String,
  fact: Schema.String,
  truth: Facts.value,
  answer: Schema.optionalKey(Facts.value),
  outcome: Schema.Literals(OUTCOMES),
  view: Schema.Literals(VIEWS),
});
export type Score = typeof Score.Type;

/** A probe is known by the id of the run's request that it extends, and the model that was asked. */
const probe = { request: Schema.Natural, model: Schema.String };

const ProbeEntry = Schema.Union([
  Schema.Struct({ type: Schema.Literal("reply"), ...probe, asked: Schema.String, ...ModelReply.fields }),
  Schema.Struct({ type: Schema.Literal("scores"), ...probe, scores: Schema.Array(Score) }),
]);
export type ProbeEntry = typeof ProbeEntry.Type;

export const PROBES: SideJournal<ProbeEntry> = { name: "probes", format: 1, entry: ProbeEntry };
