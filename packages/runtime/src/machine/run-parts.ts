import type { RunDetectors } from "../detection/run-detectors.ts";
import type { RunSetup } from "../setup/run-setup.ts";
import { ForkPoint } from "./fork-point.ts";
import { LimitMeter } from "./limit-meter.ts";
import { type CountTokens, PendingRequests } from "./pending-requests.ts";
import type { ReplayLog } from "./replay-log.ts";
import { World } from "./world.ts";

/** What all the agents of a run share. */
export class RunParts {
  /** A fork replaces the set-up, so read it when it is needed, and keep no copy. */
  setup: RunSetup;
  /** The number of a fork's trial or a study's repeat, which varies the model's seed. */
  trialOrRepeat: number | undefined;
  readonly log: ReplayLog;
  readonly requests: PendingRequests;
  readonly world: World;
  readonly meter: LimitMeter;
  readonly forkPoint: ForkPoint;
  readonly countTokens: CountTokens;

  constructor(setup: RunSetup, log: ReplayLog, detectors: RunDetectors, countTokens: CountTokens) {
    this.setup = setup;
    this.log = log;
    this.countTokens = countTokens;
    this.requests = new PendingRequests(this, log, countTokens);
    this.world = new World(this, log, this.requests, detectors);
    this.meter = new LimitMeter(setup.config.limits);
    this.forkPoint = new ForkPoint(this.meter);
  }
}
