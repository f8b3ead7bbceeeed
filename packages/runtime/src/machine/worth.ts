import type { Minor } from "@longhaul/core";
import { isOutside, modelOf } from "@longhaul/journal";
import * as Result from "effect/Result";
import type { RunSetup } from "../setup/run-setup.ts";
import type { Seat } from "./seat.ts";

/**
 * Gives the worth, at this moment, of each seat that has an outside player, whose rewards are its changes. That is the
 * net worth. It is the score in a business that has no net worth, and in a run that is scored by its change in net worth.
 */
export function worthsOf(seats: ReadonlyArray<Seat>, { config, environment }: RunSetup): Map<string, Minor> {
  const worths = new Map<string, Minor>();
  for (const seat of seats.filter(({ name }) => isOutside(modelOf(config, name)))) {
    const isScoredByChange = config.handover?.lastDay !== undefined;
    const figures = isScoredByChange ? undefined : unlessItThrows(() => environment.figures?.(seat.context));
    const worth = figures?.netWorth ?? unlessItThrows(() => seat.score);
    if (worth !== undefined) worths.set(seat.name, worth);
  }
  return worths;
}

/** A plugin need only give its figures at the end of a day, so a fault at any other moment must not fail the run. */
function unlessItThrows<A>(read: () => A): A | undefined {
  return Result.getOrUndefined(Result.try(read));
}
