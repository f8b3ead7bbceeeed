import type { RunSetup } from "../setup.ts";
import type { CountTokens, Desk } from "./desk.ts";
import type { Meter } from "./meter.ts";
import type { Tape } from "./tape.ts";
import type { World } from "./world.ts";

/** What all the agents of a run share. */
export interface Parts {
  readonly setup: RunSetup;
  readonly tape: Tape;
  readonly desk: Desk;
  readonly world: World;
  readonly meter: Meter;
  readonly countTokens: CountTokens;
}
