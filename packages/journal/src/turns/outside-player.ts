import type { ToolMessage, UserMessage } from "@longhaul/core";
import { isOutside, MAIN } from "../config.ts";
import type { RecordOf } from "../records.ts";
import type { AgentState } from "./agent.ts";
import type { Request } from "./turn.ts";

/**
 * What a seat's outside player may see. The player plays each of the seat's agents whose model is `external`
 * or a person.
 */
export class OutsidePlayer {
  /** How many messages and questions the player has had in all. */
  messageCount = 0;
  private readonly agents: ReadonlyMap<string, AgentState>;
  private speakingFor = MAIN;
  private sinceReply: Array<RecordOf<"message">> = [];

  constructor(agents: ReadonlyMap<string, AgentState>) {
    this.agents = agents;
  }

  /** The briefing and tools of the agent that the player was last asked to speak for. */
  get profile(): RecordOf<"agent"> | undefined {
    return this.agents.get(this.speakingFor)?.profile;
  }

  /** What the player has been told since its last reply. What a sub-agent with its own model hears is left out. */
  get heard(): Array<UserMessage | ToolMessage> {
    return this.sinceReply.filter(({ agent }) => this.plays(agent)).map(({ message }) => message);
  }

  addRequest({ record, model = "" }: Request): void {
    if (!isOutside(model)) return;
    if (record.type === "request") this.speakingFor = record.agent;
    else this.messageCount++;
  }

  addReply({ model = "" }: Request): void {
    if (isOutside(model)) this.sinceReply = [];
  }

  /** Another model may have answered the agent's messages, as it did before a fork to an outside player. */
  addTurn({ agent }: RecordOf<"turn">): void {
    this.sinceReply = this.sinceReply.filter((record) => record.agent !== agent);
  }

  addMessage(record: RecordOf<"message">): void {
    if (this.plays(record.agent)) this.messageCount++;
    this.sinceReply.push(record);
  }

  private plays(agent: string): boolean {
    return isOutside(this.agents.get(agent)?.profile.model ?? "");
  }
}
