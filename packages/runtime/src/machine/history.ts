import {
  type ContextPart,
  callsOf,
  type HistoryEntry,
  invariant,
  type Message,
  type ModelRequest,
  sum,
} from "@longhaul/core";
import {
  afterChoice,
  isSelected,
  type RecordOf,
  selectedParts,
  sentParts,
  WHOLE_HISTORY,
} from "@longhaul/journal";
import type { CountTokens } from "./pending-requests.ts";

/** All that an agent has said and seen, and the part of it that its model is sent. */
export class History {
  readonly entries: HistoryEntry[] = [];
  tokens = 0;
  /** The size of the context, with the pinned notes. */
  contextTokens = 0;
  pinnedTokens = 0;
  evictedTokens = 0;
  /** How often the context has been replaced, rather than extended. */
  trims = 0;
  private selection = WHOLE_HISTORY;
  /** The context as it was when `takeLeft` was last called. */
  private selectionBefore = WHOLE_HISTORY;
  /** How many messages were being sent when the start of the request last changed. */
  private intactFrom = 0;
  /** Entries before this one were another model's. */
  private firstOwnEntry = 0;

  append(entry: HistoryEntry): void {
    this.entries.push(entry);
    this.tokens += entry.tokens;
    this.contextTokens += entry.tokens;
  }

  /** The context as the memory strategy knows it, which is without the pinned notes. */
  get context(): ContextPart[] {
    return selectedParts(this.selection, this.entries.length);
  }

  get sent(): Pick<ModelRequest, "messages" | "ownFrom" | "intactFrom"> {
    const parts = sentParts(this.selection, this.entries.length);
    const messages = this.messages(parts);
    const firstOwn = this.firstOwnEntry;
    const own = parts.filter((part) => "to" in part).find(({ to }) => to > firstOwn);
    const ownFrom = own
      ? messages.indexOf(this.entries[Math.max(own.from, firstOwn)]?.message as Message)
      : messages.length;
    // A fork inside a sub-agent's task falls between its parent's calls and their results, which belong together.
    const pastResults = (index: number): number =>
      messages[index]?.role === "tool" ? pastResults(index + 1) : index;
    return {
      messages,
      ownFrom: firstOwn === 0 ? 0 : pastResults(ownFrom),
      intactFrom: pastResults(this.intactFrom),
    };
  }

  choose(choice: Pick<RecordOf<"context">, "parts" | "extends" | "pinned" | "tokens">): void {
    this.selection = afterChoice(this.selection, this.entries.length, choice);
    this.contextTokens = choice.tokens;
    if (choice.extends) return;
    this.trims++;
    this.pinnedTokens = choice.pinned?.tokens ?? 0;
    this.evictedTokens = this.tokens - this.measure(choice.parts, () => 0);
    this.breakPrefix();
  }

  /** Gives the entries that have left the context since the last call. */
  takeLeft(): HistoryEntry[] {
    const [before, now] = [this.selectionBefore, this.selection];
    if (before === now) return [];
    this.selectionBefore = now;
    return selectedParts(before, this.entries.length).flatMap((part) =>
      "role" in part
        ? []
        : this.entries.slice(part.from, part.to).filter((_, at) => !isSelected(now, part.from + at)),
    );
  }

  /** Brings the whole history back, for a new memory strategy or budget to choose from. It does not count as a trim. */
  restore(): void {
    if (this.selection === WHOLE_HISTORY) return;
    this.choose({ parts: [{ from: 0, to: this.entries.length }], tokens: this.tokens });
    this.trims--;
  }

  /** Notes that the next request does not extend the last one, so that a provider cannot check earlier reasoning against it. */
  breakPrefix(): void {
    this.intactFrom = this.messages(sentParts(this.selection, this.entries.length)).length;
  }

  handToAnotherModel(): void {
    this.firstOwnEntry = this.entries.length;
  }

  messages(parts: ReadonlyArray<ContextPart>): Message[] {
    // `flatMap` would copy the whole window one message at a time, on every turn.
    return ([] as Message[]).concat(
      ...parts.map((part) =>
        "role" in part ? part : this.entries.slice(part.from, part.to).map((entry) => entry.message),
      ),
    );
  }

  measure(parts: ReadonlyArray<ContextPart>, countTokens: CountTokens): number {
    return sum(parts, (part) =>
      "role" in part
        ? countTokens(part)
        : sum(this.entries.slice(part.from, part.to), (entry) => entry.tokens),
    );
  }
}

/** Checks that a context keeps calls with their results. Providers reject either one without the other. */
export function checkWhole(messages: ReadonlyArray<Message>, strategy: string): void {
  const rule = `the memory strategy "${strategy}" must keep each call with its result`;
  invariant(messages[0]?.role === "user", `the memory strategy "${strategy}" must start with a user message`);
  let unanswered: string[] = [];
  for (const message of messages) {
    if (message.role === "tool") {
      invariant(unanswered.shift() === message.callId, rule);
    } else {
      invariant(unanswered.length === 0, rule);
      if (message.role === "assistant") unanswered = callsOf(message.parts).map((call) => call.id);
    }
  }
  invariant(unanswered.length === 0, rule);
}
