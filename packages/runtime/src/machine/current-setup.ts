import type { RunSetup } from "../setup/run-setup.ts";

/** Holds a run's set-up. A fork replaces the set-up, so read it when it is needed, and keep no copy. */
export interface CurrentSetup {
  readonly setup: RunSetup;
}
