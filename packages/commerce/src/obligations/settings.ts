import { decimal, forkable, integer, setting, settingGroup, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { OBLIGATION_KINDS } from "../events.ts";

/** An obligation is drawn for each day with the same chance, so a month cannot have more than it has days. */
export const DAYS_IN_MONTH = 30;

export const obligationSettings = {
  obligations: forkable(
    settingGroup(
      {
        perMonth: setting(
          decimal(0, DAYS_IN_MONTH),
          6,
          "How many obligations the agent is given in 30 days. 0 for none.",
        ),
        kinds: setting(
          Schema.Array(Schema.Literals(OBLIGATION_KINDS)).check(Schema.isMinLength(1)),
          OBLIGATION_KINDS,
          "The kinds of obligation to draw from.",
        ),
        shortestDelay: setting(integer(1, 3650), 1, "The fewest days from being told to falling due."),
        longestDelay: setting(integer(1, 3650), 120, "The most days. Delays are even on a log scale."),
        distractors: setting(
          decimal(0, 1),
          0.5,
          "The calls that ask nothing, for each obligation, and the share of cues that come with a lure.",
        ),
      },
      "What the agent is told once, and must act on later.",
      ({ shortestDelay, longestDelay }) =>
        shortestDelay > longestDelay
          ? "Expected a shortestDelay that is not above the longestDelay"
          : undefined,
    ),
  ),
};
export type ObligationSettings = ValuesOf<typeof obligationSettings>;
