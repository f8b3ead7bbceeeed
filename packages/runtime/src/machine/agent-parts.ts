import type { AgentSetup } from "../setup/agent-setup.ts";
import type { RunParts } from "./run-parts.ts";
import type { Seat } from "./seat.ts";
import type { Surroundings } from "./surroundings.ts";

/** What an agent's conversation, memory, toolbox and scaffolds need to know of it. */
export interface AgentParts {
  readonly run: RunParts;
  readonly seat: Seat;
  readonly surroundings: Surroundings;
  /** A fork replaces the set-up, so read it when it is needed, and keep no copy. */
  readonly setup: AgentSetup;
}
