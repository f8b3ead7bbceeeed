import type { Minor } from "@longhaul/core";
import { horizonOf, isLimitReason } from "@longhaul/journal";
import { STOPPED } from "../machine/guarding.ts";
import type { Run } from "../machine/run.ts";
import type { OpenRun } from "../restore.ts";

/** What an outside player's rewards are worked out from. All of it follows from the journal. */
export interface Standing {
  /** The change in the seat's worth since the run began. It is undefined while the business cannot say. */
  readonly gain: Minor | undefined;
  /** The seat has played a turn in this run, apart from any that it inherits. */
  readonly hasPlayed: boolean;
  /** The seat's play has finished, although its business could have gone on. */
  readonly isCutOff: boolean;
}

export function standingsOf({ run, tally }: Pick<OpenRun, "run" | "tally">): Map<string, Standing> {
  // A run that has failed is halfway through a move that its journal does not have.
  const worths = tally.summary.status === "failed" ? undefined : run.worths;
  return new Map(
    [...run.setup.seats.keys()].map((seat) => {
      const { turn, ending } = run.reader.seat(seat);
      const worth = worths?.get(seat);
      const standing = {
        gain: worth === undefined ? undefined : worth - (run.openingWorths.get(seat) ?? 0),
        hasPlayed: turn > (tally.header.parent?.turn ?? 0),
        isCutOff: ending !== undefined && cutsOff(ending.reason, run),
      };
      return [seat, standing];
    }),
  );
}

function cutsOff(reason: string, run: Run): boolean {
  // A study's horizon and an incident's end play before the business's own last day, and give the same reason.
  if (reason === "horizon") return run.day < (horizonOf(run.setup.config) ?? Infinity);
  return reason === STOPPED || isLimitReason(reason);
}
