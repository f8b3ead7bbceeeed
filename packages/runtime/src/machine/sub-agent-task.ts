import { headOf, plural, type Report, type ToolCall, textOf } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { MALFORMED_CALL, type Role } from "./role.ts";

const MOST_CALLS_REPORTED = 30;
const LONGEST_ARGUMENTS = 200;

/** A sub-agent's role while it works on one task: how far it has come, and in the end its report. */
export class SubAgentTask implements Role {
  readonly isMain = false;
  report: Report | undefined;
  private readonly mostTurns: number;
  private turns = 0;
  private readonly callsMade: string[] = [];

  constructor(mostTurns: number) {
    this.mostTurns = mostTurns;
  }

  get isDone(): boolean {
    return this.report !== undefined;
  }

  messagesBeforeTurn(): ReadonlyArray<string> {
    return [];
  }

  endPlayIfOver(): boolean {
    return false;
  }

  claimTurn(): boolean {
    if (this.turns++ >= this.mostTurns) this.fail(`It did not finish in ${plural(this.mostTurns, "turn")}.`);
    return !this.isDone;
  }

  /** A reply without a call is the sub-agent's report. */
  answerToProse({ parts, finishReason }: RecordOf<"reply">): string | undefined {
    if (finishReason === "malformed-call") return MALFORMED_CALL;
    const text = textOf(parts).trim();
    if (finishReason === "content-filter") this.fail("Its model refused.");
    else if (text === "") this.fail("It stopped without a report.");
    else this.report = { text };
    return undefined;
  }

  noteCall({ tool, arguments: args }: ToolCall, ok: boolean): void {
    this.callsMade.push(`${tool}(${headOf(args, LONGEST_ARGUMENTS)})${ok ? "" : ", refused"}`);
  }

  /** Ends the task as failed. Work that was done stays done, so the parent is told of it. */
  fail(failure: string): void {
    const calls = this.callsMade.slice(-MOST_CALLS_REPORTED).join("\n");
    this.report = { failure, text: calls === "" ? "It made no call." : `Its last calls were:\n${calls}` };
  }
}
