import {
  Ask,
  type ContextPart,
  dayOf,
  invariant,
  type Json,
  type MemoryAnswer,
  type MemoryChoice,
  type Message,
  messageWithin,
  newestTurnsWithin,
  PINNED,
} from "@longhaul/core";
import { type RecordOf, windowAfterOverflow } from "@longhaul/journal";
import type { AgentParts } from "./agent-parts.ts";
import { checkWhole, type History } from "./history.ts";
import type { Asker } from "./replay-log.ts";
import type { Scaffolds } from "./scaffolds.ts";

type Pinned = RecordOf<"context">["pinned"];
type Choice = Omit<RecordOf<"context">, "type" | keyof Asker>;

/** The least that `memory.tokens` can be set to, and so the least that an overflow shrinks it to. */
const SMALLEST_BUDGET = 500;
const MOST_PINNED_SHARE = 1 / 3;

/** Runs an agent's memory strategy. In a replay its questions and choices come from the journal. */
export class Memory {
  private readonly agent: AgentParts;
  private readonly history: History;
  private readonly scaffolds: Scaffolds;
  /** What the strategy has asked to have kept for its next choice. */
  private state: Json | undefined;
  /** The most tokens that the model can take, as far as overflows have shown. */
  private capacity = Infinity;
  /** The entry of the latest message that a user or a parent agent sent. */
  private lastToldEntry = 0;
  /** The notes as they were last clipped and counted, which is too slow to repeat on every turn. */
  private notes: { readonly whole: string; readonly limit: number; readonly pinned: Pinned } | undefined;

  constructor(agent: AgentParts, history: History, scaffolds: Scaffolds) {
    this.scaffolds = scaffolds;
    this.history = history;
    this.agent = agent;
  }

  /** The window that the agent was assigned, or less after an overflow. Tool results are clipped to fit it. */
  get limit(): number {
    return Math.min(this.agent.setup.memory.options.tokens, this.capacity);
  }

  /** The field of the agent's record that tells readers that its strategy ignores `limit`, as `full` does. */
  get unboundedWindow(): Pick<RecordOf<"agent">, "ownWindow"> {
    if (!this.agent.setup.memory.strategy.isUnbounded) return {};
    return { ownWindow: this.capacity === Infinity ? null : this.capacity };
  }

  private get budget(): number {
    return this.agent.setup.memory.strategy.isUnbounded ? this.capacity : this.limit;
  }

  /** No overflow shrinks the budget below this. A sub-agent's task, which no trim drops, may be long. */
  get smallestBudget(): number {
    return Math.max(SMALLEST_BUDGET, 2 * this.openingTokens);
  }

  /** The size of the first message, or of a sub-agent's current task if that is longer, since the task may take its place. */
  private get openingTokens(): number {
    const { entries } = this.history;
    return Math.max(entries[0]?.tokens ?? 0, entries[this.task]?.tokens ?? 0);
  }

  /** The entry of the history that says what the agent is to do. */
  private get task(): number {
    return this.agent.setup.subAgentSpec ? this.lastToldEntry : 0;
  }

  /** Lowers the budget, because the provider found the context too long. */
  shrink(): void {
    this.capacity = Math.max(this.smallestBudget, windowAfterOverflow(this.history.contextTokens));
  }

  /** The newest message must be sent at least once, even if the turn before it no longer fits. */
  insistOnLastMessage(): void {
    this.lastToldEntry = this.history.entries.length - 1;
  }

  /** Leaves only the opening message, and any pinned notes. */
  empty(asker: Required<Asker>): void {
    const opening = { context: [{ from: 0, to: 1 }] };
    this.history.choose(
      this.agent.run.log.keep({ type: "context", ...asker }, () => this.checked(opening, this.pin())),
    );
  }

  /** Another model may have a larger window than the one that overflowed. */
  forgetOverflows(): void {
    this.capacity = Infinity;
  }

  /** A new strategy or budget chooses from the whole history, and without the old strategy's state. */
  startOver(): void {
    this.state = undefined;
    this.history.restore();
  }

  /** Settles the context for the next turn, or gives the id of a question that must be answered first. */
  prepare(asker: Required<Asker>, answers: ReadonlyArray<unknown>): number | undefined {
    const { log, requests } = this.agent.run;
    const recorded = log.next?.type;
    const pinned = recorded === undefined ? this.pin() : undefined;
    const step = recorded === undefined ? this.askStrategy(asker, answers, pinned) : undefined;
    if (recorded === "ask" || step instanceof Ask)
      return requests.ask(asker, () => (step as Ask<unknown>).question, this.agent.setup);
    if (recorded === "context" || step !== undefined) {
      const choice = log.keep({ type: "context", ...asker }, () =>
        this.checked(step as MemoryChoice<Json>, pinned),
      );
      this.history.choose(choice);
      if (choice.state !== undefined) this.state = choice.state;
    }
    const used = this.history.contextTokens;
    invariant(
      recorded !== undefined || used <= this.budget,
      `the memory strategy "${this.agent.setup.memory.strategy.name}" chose ${used} tokens for a budget of ${this.budget}`,
    );
    return undefined;
  }

  get isOverBudget(): boolean {
    return this.history.contextTokens > this.budget;
  }

  /** Whether the last turn is too long for any strategy to keep, and no message has come after it. */
  losesLastTurn(): boolean {
    const { entries } = this.history;
    if (this.lastToldEntry === entries.length - 1) return false;
    const room = this.room(this.pin()) - (entries[0]?.tokens ?? 0);
    return newestTurnsWithin(entries, 0, room) === entries.length;
  }

  /** The budget that a strategy gets: without the notes that are pinned now, or that a trim would pin. */
  private room(pinned: Pinned): number {
    const history = this.history;
    const forNotes = Math.max(
      Math.min(history.pinnedTokens, this.budget * MOST_PINNED_SHARE),
      pinned?.tokens ?? 0,
    );
    const forTask = this.openingTokens - (history.entries[0]?.tokens ?? 0);
    return this.budget - forNotes - forTask;
  }

  /** The notes as they would be pinned at a trim now. */
  private pin(): Pinned {
    const whole = this.scaffolds.pinned;
    const { limit } = this;
    if (this.notes?.whole === whole && this.notes.limit === limit) return this.notes.pinned;
    const { countTokens } = this.agent.run;
    const message = messageWithin(`${PINNED}\n\n${whole}`, MOST_PINNED_SHARE * limit, countTokens);
    const pinned = whole === "" ? undefined : { text: message.text, tokens: countTokens(message) };
    this.notes = { whole, limit, pinned };
    return pinned;
  }

  private askStrategy(
    asker: Asker,
    answers: ReadonlyArray<unknown>,
    pinned: Pinned,
  ): MemoryAnswer<Json> | Ask<MemoryAnswer<Json>> {
    const { countTokens, requests } = this.agent.run;
    const history = this.history;
    const { strategy, options } = this.agent.setup.memory;
    let step = strategy.choose({
      options,
      state: this.state,
      history: history.entries,
      context: history.context,
      contextTokens: history.contextTokens - history.pinnedTokens,
      budget: this.room(pinned),
      day: dayOf(asker.time),
      embeddings: requests.embeddings,
      countTokens,
    });
    for (const answer of answers) if (step instanceof Ask) step = step.next(answer);
    // A replay does not run the strategy, and so could not make the rest of the request again.
    invariant(
      !(step instanceof Ask) || step.wholeRequest === undefined,
      `the memory strategy "${strategy.name}" must journal its whole request to a source`,
    );
    // After an overflow the notes alone may be too long, and a choice pins them afresh.
    return step ?? (history.contextTokens > this.budget ? { context: history.context } : undefined);
  }

  /**
   * Keeps a sub-agent's current task in the context. One that lost its current task but kept its first would
   * do the first again.
   */
  private withTask(chosen: ReadonlyArray<ContextPart>): ReadonlyArray<ContextPart> {
    const task = this.task;
    const [first, ...rest] = chosen;
    const isKept = chosen.some((part) => "to" in part && part.from <= task && task < part.to);
    const opensAlone = first !== undefined && "to" in first && first.from === 0 && first.to === 1;
    return isKept || !opensAlone ? chosen : [{ from: task, to: task + 1 }, ...rest];
  }

  /** Adds a user's message that has not been sent yet, if the strategy dropped it and it fits. */
  private withUnsentMessage(chosen: ReadonlyArray<ContextPart>, pinned: Pinned): ReadonlyArray<ContextPart> {
    const history = this.history;
    const told = { from: this.lastToldEntry, to: this.lastToldEntry + 1 };
    const isUnsent = told.from > 0 && told.to === history.entries.length;
    if (!isUnsent || chosen.some((part) => "to" in part && part.from < part.to && part.to === told.to))
      return chosen;
    const tokens = history.measure([...chosen, told], this.agent.run.countTokens) + (pinned?.tokens ?? 0);
    return tokens <= this.budget ? [...chosen, told] : chosen;
  }

  /** Checks a strategy's choice, and makes it the record that the journal holds. */
  private checked({ context: chosen, state, fault }: MemoryChoice<Json>, pinned: Pinned): Choice {
    const history = this.history;
    const context = this.withTask(this.withUnsentMessage(chosen, pinned));
    const { countTokens } = this.agent.run;
    const { name } = this.agent.setup.memory.strategy;
    // A range past the end would take in later messages, which would then be sent twice.
    invariant(
      context.every((part) => "role" in part || part.to <= history.entries.length),
      `the memory strategy "${name}" must choose ranges within the history`,
    );
    const messages = history.messages(context);
    checkWhole(messages, name);
    const asides = { ...(state !== undefined && { state }), ...(fault !== undefined && { fault }) };

    const current = history.messages(history.context);
    const added: Message[] = messages.slice(current.length);
    const tokens = history.contextTokens + history.measure(added, countTokens);
    const isExtension =
      current.every((message, index) => message === messages[index]) && tokens <= this.budget;
    if (isExtension) return { parts: added, extends: true, tokens, ...asides };
    return {
      parts: context,
      ...(pinned && { pinned }),
      tokens: history.measure(context, countTokens) + (pinned?.tokens ?? 0),
      ...asides,
    };
  }
}
