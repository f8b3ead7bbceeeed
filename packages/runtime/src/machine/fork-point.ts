import type { LimitMeter } from "./limit-meter.ts";
import type { Seat } from "./seat.ts";

/** The place at which a replay stands still, so that a fork can go on from there: just before the request that follows a turn. */
export class ForkPoint {
  /** The last turn to play. Undefined lets the run go on to its end. */
  afterTurn: number | undefined;
  /** The seat that was about to ask its model when the run stood still. It moves first in the fork. */
  stoppedSeat: Seat | undefined;
  private readonly meter: LimitMeter;

  constructor(meter: LimitMeter) {
    this.meter = meter;
  }

  /** If the seat's next turn would be the fork's first, this makes the run stand still at that seat and gives true. */
  holdIfReached(seat: Seat): boolean {
    if (this.meter.turns < (this.afterTurn ?? Infinity)) return false;
    this.stoppedSeat = seat;
    return true;
  }
}
