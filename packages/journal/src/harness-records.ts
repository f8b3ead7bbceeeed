/* The parts of a journal's records that only a harness's run has. A harness is an outside program that plays a seat. */
import { Message, ToolSpec } from "@longhaul/core";
import * as Schema from "effect/Schema";

const { Natural } = Schema;

/** The numbers from `from` up to `to`, which is excluded. */
export const Range = Schema.Struct({ from: Natural, to: Natural });
export type Range = typeof Range.Type;

/** One piece of a request that a harness sent to its model. */
export const SentItem = Schema.Union([
  Message,
  Schema.Struct({ role: Schema.Literal("system"), text: Schema.String }),
  Schema.Struct({ role: Schema.Literal("tools"), tools: Schema.Array(ToolSpec) }),
]);
export type SentItem = typeof SentItem.Type;

/** What a harness's model was sent for a turn. It takes the place of the counts in that turn's `request`. */
export const HarnessContext = Schema.Struct({
  /** The entries of the agent's history that were in the request, whole. */
  parts: Schema.Array(Range),
  /** The entries from this one on came after the request was sent. */
  sentTo: Natural,
  /** The request also had text that may hold any fact, such as a summary or a file that the harness read. */
  hasOtherText: Schema.Boolean,
  contextTokens: Natural,
  historyTokens: Natural,
  evictedTokens: Natural,
  trims: Natural,
  window: Schema.NullOr(Natural),
});
export type HarnessContext = typeof HarnessContext.Type;

/** How a harness came by a turn. The turn's model call was paid for in its `proxied` record, and is not counted again. */
export const HarnessTurn = Schema.Struct({
  /** The place among the seat's `proxied` records in this journal, from 0, of the model call that led to the turn. */
  call: Schema.optionalKey(Natural),
  /** That model call led to an earlier turn too, which has its prose, usage and cost. */
  isFollowOn: Schema.optionalKey(Schema.Boolean),
  /** The usage of the harness's other model calls since its last turn. */
  otherUsage: Schema.optionalKey(Schema.Struct({ inputTokens: Natural, outputTokens: Natural })),
  /** This is left out where no request shows the context. */
  context: Schema.optionalKey(HarnessContext),
});
export type HarnessTurn = typeof HarnessTurn.Type;

/** Joins numbers that follow each other into ranges, and keeps their order. */
export function rangesOf(numbers: Iterable<number>): Range[] {
  const ranges: Array<{ from: number; to: number }> = [];
  for (const number of numbers) {
    const last = ranges.at(-1);
    if (last?.to === number) last.to++;
    else ranges.push({ from: number, to: number + 1 });
  }
  return ranges;
}

export function numbersIn(ranges: ReadonlyArray<Range>): number[] {
  const numbers: number[] = [];
  for (const { from, to } of ranges) for (let number = from; number < to; number++) numbers.push(number);
  return numbers;
}
