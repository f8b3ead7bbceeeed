import type { RunSetup } from "../setup/run-setup.ts";
import type { CountTokens, Desk } from "./desk.ts";
import type { Meter } from "./meter.ts";
import type { Tape } from "./tape.ts";
import type { World } from "./world.ts";

/** What all the agents of a run share. */
export interface Parts {
  /** A fork replaces these two. */
  setup: RunSetup;
  trial: number | undefined;
  readonly tape: Tape;
  readonly desk: Desk;
  readonly world: World;
  readonly meter: Meter;
  readonly countTokens: CountTokens;
  /** Where a fork will begin: once this turn is over, the agent that is next to ask its model waits. */
  readonly hold: { afterTurn?: number | undefined; resume?: (() => void) | undefined };
}
