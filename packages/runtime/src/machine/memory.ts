import { Ask, dayOf, invariant, type Json, type MemoryAnswer, type MemoryChoice } from "@longhaul/core";
import type { RecordOf } from "../journal/records.ts";
import { checkWhole, type History } from "./history.ts";
import type { Parts } from "./parts.ts";
import type { Asker } from "./tape.ts";

/** Runs an agent's memory strategy. In a replay its questions and choices come from the journal. */
export class Memory {
  readonly budget: number;
  readonly #parts: Parts;
  readonly #history: History;
  #state: Json | undefined;

  constructor(parts: Parts, history: History) {
    this.#parts = parts;
    this.#history = history;
    this.budget = parts.setup.config.memory.tokens;
  }

  /** Settles the context for the next turn, or gives the id of a question that must be answered first. */
  prepare(asker: Required<Asker>, answers: ReadonlyArray<unknown>): number | undefined {
    const { tape, desk, setup } = this.#parts;
    const recorded = tape.next?.type;
    const step = recorded === undefined ? this.#consult(asker, answers) : undefined;
    if (recorded === "ask" || step instanceof Ask)
      return desk.ask(asker, () => (step as Ask<unknown>).question);
    if (recorded === "context" || step !== undefined) {
      const choice = tape.keep({ type: "context", ...asker }, () =>
        this.#checked(step as MemoryChoice<Json>),
      );
      this.#history.choose(choice.parts, choice.tokens);
      if (choice.state !== undefined) this.#state = choice.state;
    }
    const used = this.#history.contextTokens;
    invariant(
      recorded !== undefined || used <= this.budget,
      `the memory strategy "${setup.memory.name}" chose ${used} tokens for a budget of ${this.budget}`,
    );
    return undefined;
  }

  #consult(asker: Asker, answers: ReadonlyArray<unknown>): MemoryAnswer<Json> | Ask<MemoryAnswer<Json>> {
    const { setup, countTokens } = this.#parts;
    let step = setup.memory.choose({
      options: setup.config.memory,
      state: this.#state,
      history: this.#history.entries,
      context: this.#history.context,
      contextTokens: this.#history.contextTokens,
      budget: this.budget,
      day: dayOf(asker.time),
      countTokens,
    });
    for (const answer of answers) if (step instanceof Ask) step = step.next(answer);
    return step;
  }

  #checked({ context, state }: MemoryChoice<Json>): Pick<RecordOf<"context">, "parts" | "tokens" | "state"> {
    const { name } = this.#parts.setup.memory;
    // A range past the end would take in later messages, which would then be sent twice.
    invariant(
      context.every((part) => "role" in part || part.to <= this.#history.entries.length),
      `the memory strategy "${name}" must choose ranges within the history`,
    );
    checkWhole(this.#history.messages(context), name);
    const tokens = this.#history.measure(context, this.#parts.countTokens);
    return { parts: context, tokens, ...(state !== undefined && { state }) };
  }
}
