import type { RunSetup } from "../setup/run-setup.ts";
import type { ForkPoint } from "./fork-point.ts";
import type { LimitMeter } from "./limit-meter.ts";
import type { CountTokens, PendingRequests } from "./pending-requests.ts";
import type { ReplayLog } from "./replay-log.ts";
import type { World } from "./world.ts";

/** What all the agents of a run share. */
export interface RunParts {
  /** A fork replaces the set-up, so read it when it is needed, and keep no copy. */
  readonly setup: RunSetup;
  /** The number of a fork's trial or a study's repeat, which varies the model's seed. */
  readonly trialOrRepeat: number | undefined;
  readonly log: ReplayLog;
  readonly requests: PendingRequests;
  readonly world: World;
  readonly meter: LimitMeter;
  readonly forkPoint: ForkPoint;
  readonly countTokens: CountTokens;
}
