import { integer, plural, type Refusal, refuse, setting } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const MINUTES = 5;
export const LONGEST_TEXT = 100_000;

export const allowance = setting(
  Schema.NullOr(integer(1, 1e9)),
  null,
  "The most characters that it may hold. No limit when null.",
);
export const pin = setting(
  Schema.Boolean,
  false,
  "Put all that it holds into the context at each trim, up to a third of the budget.",
);

/** The refusal of a write that would bring a store to this size, if that is over its allowance. */
export function overAllowance(size: number, most: number | null): Refusal | undefined {
  if (most === null || size <= most) return undefined;
  return refuse(
    `That would make ${plural(size, "character")}, and there is room for ${most.toLocaleString("en-US")}. Nothing was written. Shorten it, or delete something.`,
  );
}
