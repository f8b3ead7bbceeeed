import type { ToolCall } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";

/** How the turns of a business's main agent, a transcript's main agent and a sub-agent differ. */
export interface Role {
  /** Only a main agent gets the world's notices, and meets the guards before its turns. */
  readonly isMain: boolean;
  /** A sub-agent is done once it has a report for its parent. */
  readonly isDone: boolean;
  /** What the agent is told before its next turn. Each message is given once. */
  messagesBeforeTurn(): ReadonlyArray<string>;
  /** Ends the seat's play, and gives true, if there is nothing more for the agent to do. */
  endPlayIfOver(): boolean;
  /** Uses up one of the turns that the agent is allowed. If none is left, it fails the agent's task and gives false. */
  claimTurn(): boolean;
  /** What the agent is told after a reply without a call, if anything. */
  answerToProse(reply: RecordOf<"reply">): string | undefined;
  noteCall(call: ToolCall, ok: boolean): void;
  /**
   * Ends a sub-agent's task because its model rejected the request. It is never called for a main agent, where the
   * driver pauses the run instead of journaling such a rejection.
   */
  fail(reason: string): void;
}

export const MALFORMED_CALL = "Your tool call was malformed, so nothing was carried out. Make it again.";
