import { headOf, plural, type Report, type ToolCall, textOf } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";

const MOST_CALLS_REPORTED = 30;
const LONGEST_ARGUMENTS = 200;

/** A sub-agent's current task: how far it has come, and in the end its report. */
export class Assignment {
  report: Report | undefined;
  readonly #mostTurns: number;
  #turns = 0;
  readonly #done: string[] = [];

  constructor(mostTurns: number) {
    this.#mostTurns = mostTurns;
  }

  /** False, and the task has failed, when it has had all its turns. */
  takeTurn(): boolean {
    if (this.#turns++ >= this.#mostTurns)
      this.fail(`It did not finish in ${plural(this.#mostTurns, "turn")}.`);
    return this.report === undefined;
  }

  note({ tool, arguments: args }: ToolCall, ok: boolean): void {
    this.#done.push(`${tool}(${headOf(args, LONGEST_ARGUMENTS)})${ok ? "" : ", refused"}`);
  }

  /** A reply without a call is its report. */
  finish({ parts, finishReason }: RecordOf<"reply">): void {
    const text = textOf(parts).trim();
    if (finishReason === "content-filter") this.fail("Its model refused.");
    else if (text === "") this.fail("It stopped without a report.");
    else this.report = { text };
  }

  /** Work that was done stays done, so the parent is told of it. */
  fail(failure: string): void {
    const calls = this.#done.slice(-MOST_CALLS_REPORTED).join("\n");
    this.report = { failure, text: calls === "" ? "It made no call." : `Its last calls were:\n${calls}` };
  }
}
