import { type InnerCall, invariant, type ToolCall } from "@longhaul/core";
import type { AgentSetup } from "../setup/agent-setup.ts";
import { Rebuilt } from "../snapshots/rebuilt.ts";
import type { AgentParts } from "./agent-parts.ts";
import type { UnsentMessage } from "./compose.ts";
import { Conversation } from "./conversation.ts";
import { DayMarker } from "./day-marker.ts";
import type { Role } from "./role.ts";
import type { RunParts } from "./run-parts.ts";
import { Scaffolds } from "./scaffolds.ts";
import type { Seat } from "./seat.ts";
import type { SubAgentTask } from "./sub-agent-task.ts";
import { type Surroundings, surroundingsOf } from "./surroundings.ts";
import type { Outcome } from "./tool-result.ts";
import { Toolbox } from "./toolbox.ts";

/** An agent or sub-agent, with all that it carries from turn to turn. What it does in a turn is in `loop.ts`. */
export class Agent implements AgentParts {
  readonly run: RunParts;
  readonly seat: Seat;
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
  /** A sub-agent's latest task. A main agent has none. */
  task: SubAgentTask | undefined;
  readonly parent: Agent | undefined;
  /** The guards' and the scaffolds' hooks have run since the agent's last turn. */
  isReadyForTurn = false;
  /** Guards and scaffolds hear of a day's end at different stages of a turn. */
  readonly daysOfGuards = new DayMarker();
  readonly daysOfScaffolds = new DayMarker();
  /** The name by which its parent's scaffolds know a sub-agent. */
  private readonly name: string;
  private readonly builtSurroundings = new Rebuilt<Surroundings>();
  private readonly mainRole = new Rebuilt<Role>();
  private begun: Conversation | undefined;

  constructor(run: RunParts, seat: Seat, parent?: Agent, name = "") {
    this.parent = parent;
    this.run = run;
    this.seat = seat;
    this.name = name;
    this.scaffolds = new Scaffolds(this);
    this.toolbox = new Toolbox(this, this.scaffolds);
  }

  get setup(): AgentSetup {
    const { parent, run, seat } = this;
    return (parent ? parent.setup.children.get(this.name) : run.setup.seats.get(seat.name)) as AgentSetup;
  }

  /** Whatever depends on whether the agent is in a business or in an imported transcript. */
  get surroundings(): Surroundings {
    return (this.builtSurroundings.value ??= surroundingsOf(this.run, this.seat));
  }

  get role(): Role {
    return (
      this.task ??
      (this.mainRole.value ??= this.surroundings.mainRole(
        () => this.begun?.history.entries.at(-1)?.message.role,
      ))
    );
  }

  /** The conversation begins, and the agent's briefing is journaled, when this is first read. */
  get conversation(): Conversation {
    return (this.begun ??= new Conversation(this, this.scaffolds));
  }

  get hasConversation(): boolean {
    return this.begun !== undefined;
  }

  /** Gives a sub-agent, which remembers its earlier tasks unless it is to be fresh. */
  subAgent(name: string, isFresh = false): Agent {
    invariant(
      this.setup.children.has(name),
      `a scaffold can delegate only to its own agents, and "${name}" is not one`,
    );
    const kept = isFresh ? undefined : this.subAgents.get(name);
    const agent = kept ?? new Agent(this.run, this.seat, this, name);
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
