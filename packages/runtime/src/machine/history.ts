import { type ContextPart, callsOf, type HistoryEntry, invariant, type Message, sum } from "@longhaul/core";
import type { CountTokens } from "./desk.ts";

/** All that an agent has said and seen, and the part of it that its model is sent. */
export class History {
  readonly entries: HistoryEntry[] = [];
  tokens = 0;
  contextTokens = 0;
  evictedTokens = 0;
  /** How often the context has been replaced by a smaller one. */
  trims = 0;
  #chosen: ReadonlyArray<ContextPart> = [];
  /** Entries from here on came after the last choice, and extend it. */
  #tailFrom = 0;

  append(entry: HistoryEntry): void {
    this.entries.push(entry);
    this.tokens += entry.tokens;
    this.contextTokens += entry.tokens;
  }

  get context(): ContextPart[] {
    const tail = { from: this.#tailFrom, to: this.entries.length };
    if (tail.from === tail.to) return [...this.#chosen];
    const last = this.#chosen.at(-1);
    return last && "to" in last && last.to === tail.from
      ? [...this.#chosen.slice(0, -1), { from: last.from, to: tail.to }]
      : [...this.#chosen, tail];
  }

  choose(parts: ReadonlyArray<ContextPart>, tokens: number): void {
    if (tokens < this.contextTokens) this.trims++;
    this.#chosen = parts;
    this.#tailFrom = this.entries.length;
    this.contextTokens = tokens;
    this.evictedTokens = this.tokens - this.measure(parts, () => 0);
  }

  messages(parts: ReadonlyArray<ContextPart> = this.context): Message[] {
    return parts.flatMap((part) =>
      "role" in part ? [part] : this.entries.slice(part.from, part.to).map((entry) => entry.message),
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

/** Providers reject a call without its result, and a result without its call. */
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
