import { type InnerCall, invariant, type ToolCall } from "@longhaul/core";
import type { AgentSetup } from "../setup/agent-setup.ts";
import type { AgentParts } from "./agent-parts.ts";
import type { UnsentMessage } from "./compose.ts";
import { Conversation } from "./conversation.ts";
import { DayMarker } from "./day-marker.ts";
import type { Role } from "./role.ts";
import type { RunParts } from "./run-parts.ts";
import { Scaffolds } from "./scaffolds.ts";
import type { Seat } from "./seat.ts";
import { type Surroundings, surroundingsOf } from "./surroundings.ts";
import type { Outcome } from "./tool-result.ts";
import { Toolbox } from "./toolbox.ts";

/** An agent or sub-agent, with all that it carries from turn to turn. What it does in a turn is in `loop.ts`. */
export class Agent implements AgentParts {
  readonly run: RunParts;
  readonly seat: Seat;
  /** Whatever depends on whether the agent is in a business or in an imported transcript. */
  readonly surroundings: Surroundings;
  readonly scaffolds: Scaffolds;
  readonly toolbox: Toolbox;
  /** The sub-agents that have had a task, by the names that its scaffolds know them by. */
  readonly subAgents = new Map<string, Agent>();
  /** The sub-agent whose report a tool of this agent awaits, if any. */
  workingSubAgent: Agent | undefined;
  /** The latest call that the agent's running tool has made, if it has made any. */
  innerCall: InnerCall | undefined;
  /** The day on which the calls of the model's latest reply began, and whether the wait tool has been among them. */
  latestReply = { day: 0, hasCalledWaitTool: false };
  /** A sub-agent gets a new role with each task. */
  role: Role;
  readonly parent: Agent | undefined;
  /** The guards' and the scaffolds' hooks have run since the agent's last turn. */
  isReadyForTurn = false;
  /** Guards and scaffolds hear of a day's end at different stages of a turn. */
  readonly daysOfGuards = new DayMarker();
  readonly daysOfScaffolds = new DayMarker();
  readonly #currentSetup: () => AgentSetup;
  #conversation: Conversation | undefined;

  constructor(run: RunParts, seat: Seat, currentSetup: () => AgentSetup, parent?: Agent) {
    this.parent = parent;
    this.run = run;
    this.seat = seat;
    this.#currentSetup = currentSetup;
    this.surroundings = surroundingsOf(run, seat);
    this.role = this.surroundings.mainRole(() => this.#conversation?.history.entries.at(-1)?.message.role);
    this.scaffolds = new Scaffolds(this);
    this.toolbox = new Toolbox(this, this.scaffolds);
  }

  get setup(): AgentSetup {
    return this.#currentSetup();
  }

  /** The conversation begins, and the agent's briefing is journaled, when this is first read. */
  get conversation(): Conversation {
    return (this.#conversation ??= new Conversation(this, this.scaffolds));
  }

  get hasConversation(): boolean {
    return this.#conversation !== undefined;
  }

  /** Gives a sub-agent, which remembers its earlier tasks unless it is to be fresh. */
  subAgent(name: string, isFresh = false): Agent {
    invariant(
      this.setup.children.has(name),
      `a scaffold can delegate only to its own agents, and "${name}" is not one`,
    );
    const kept = isFresh ? undefined : this.subAgents.get(name);
    const agent =
      kept ?? new Agent(this.run, this.seat, () => this.setup.children.get(name) as AgentSetup, this);
    this.subAgents.set(name, agent);
    return agent;
  }

  resultOf({ id, tool }: ToolCall, outcome: Outcome): UnsentMessage {
    return {
      envelope: { role: "tool", callId: id, tool, ok: outcome.ok },
      time: this.run.world.now,
      body: outcome,
    };
  }

  /** Adds a message to the history, with the notices that have gathered since the last one. */
  receive(message: UnsentMessage): void {
    // The world's notices wait for the main agent, which is the one that they address.
    const fromWorld = this.role.isMain ? this.seat.takeNotices() : [];
    const fromScaffolds = this.scaffolds.takeNotices();
    this.conversation.add(message, [...fromWorld, ...fromScaffolds], fromScaffolds.length > 0);
  }
}
