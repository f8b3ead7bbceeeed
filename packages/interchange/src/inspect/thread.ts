import type { ContextPart, Message } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { type Call, type Fields, messageOf, toolOf } from "./dialect.ts";

/** Messages that lie side by side in a sample's pool, so that one reference spans any run of them. */
export type Shelf = Fields[];

export interface Stretch {
  readonly shelf: Shelf;
  readonly from: number;
  readonly to: number;
}

/** One agent's messages, each kept once, and which of them its model is sent. */
export class Thread {
  readonly history: Shelf = [];
  /** Briefings, pinned notes, and what the memory strategy wrote. */
  readonly asides: Shelf = [];
  model = "";
  /** Of the context as it stands. */
  tokens = 0;
  readonly #name: string;
  #briefing: Stretch[] = [];
  #pinned: Stretch[] = [];
  #chosen: Stretch[] = [];
  /** Entries from here on came after the last choice, and extend it. */
  #tailFrom = 0;
  #newTools: Fields[] = [];
  #unanswered: Call[] = [];
  #hasEvicted = false;
  /** The size of the context and of the history at a fork, until the next trim or request. */
  #atFork: { readonly stretches: number; readonly entries: number } | undefined;

  /** `name` is unique in the sample. */
  constructor(name: string) {
    this.#name = name;
  }

  get briefing(): ReadonlyArray<Stretch> {
    return this.#briefing;
  }

  /** As the next request has it. */
  get input(): Stretch[] {
    const [first, ...rest] = this.#context;
    if (!first) return this.#briefing;
    const opening = [{ ...first, to: first.from + 1 }, ...this.#pinned, { ...first, from: first.from + 1 }];
    return [...this.#briefing, ...opening, ...rest];
  }

  get #context(): Stretch[] {
    const tail = { shelf: this.history, from: this.#tailFrom, to: this.history.length };
    return [...this.#chosen, tail].filter(({ from, to }) => from < to);
  }

  brief({ model, briefing, tools, continues }: RecordOf<"agent">): void {
    this.model = model;
    this.#briefing = briefing === "" ? [] : [this.#setAside({ role: "system", content: briefing })];
    this.#newTools = tools.map(toolOf);
    if (!continues) return;
    this.#settle(this.#context);
    this.#atFork = { stretches: this.#chosen.length, entries: this.history.length };
  }

  /** Given once, since they would take more room than the rest of a turn. */
  takeNewTools(): Fields[] {
    return this.#newTools.splice(0);
  }

  /** Gives the message as the log has it and, for a result, its call. */
  append(message: Message, tokens: number): { entry: Fields; call: Call | undefined } {
    const entry = { id: `${this.#name}-m${this.history.length}`, ...this.#translate(message) };
    this.history.push(entry);
    this.tokens += tokens;
    if (entry.tool_calls) this.#unanswered = [...entry.tool_calls];
    const call = message.role === "tool" ? this.#unanswered.shift() : undefined;
    // A reply's own ids may be empty or repeated. Its results have those that the run gave them.
    if (call && message.role === "tool") call.id = this.#callId(message.callId);
    return { entry, call };
  }

  choose({ parts, extends: isExtension, pinned, tokens }: RecordOf<"context">): void {
    const stretches = parts.map((part) => this.#stretchOf(part));
    this.#settle(isExtension ? [...this.#context, ...stretches] : stretches);
    this.tokens = tokens;
    if (isExtension) return;
    this.#pinned = pinned ? [this.#setAside({ role: "user", content: pinned.text })] : [];
    this.#atFork = undefined;
  }

  /** A fork with another memory gets its whole history back, which only its first request's counts show. */
  request({ evictedTokens, contextTokens, historyTokens }: RecordOf<"request">): void {
    if (this.#atFork && evictedTokens === 0 && (this.#hasEvicted || contextTokens === historyTokens)) {
      this.#chosen.splice(0, this.#atFork.stretches, {
        shelf: this.history,
        from: 0,
        to: this.#atFork.entries,
      });
      this.#pinned = [];
    }
    this.#atFork = undefined;
    this.#hasEvicted = evictedTokens > 0;
    this.tokens = contextTokens;
  }

  #settle(chosen: Stretch[]): void {
    this.#chosen = chosen;
    this.#tailFrom = this.history.length;
  }

  #stretchOf(part: ContextPart): Stretch {
    return "role" in part ? this.#setAside(this.#translate(part)) : { shelf: this.history, ...part };
  }

  #setAside(message: Fields): Stretch {
    const to = this.asides.push({ id: `${this.#name}-x${this.asides.length}`, ...message });
    return { shelf: this.asides, from: to - 1, to };
  }

  #translate(message: Message): ReturnType<typeof messageOf> {
    return messageOf(message, (id) => this.#callId(id));
  }

  #callId(id: string): string {
    return `${this.#name}-${id}`;
  }
}

/** All the threads' messages, and the way to refer to some as Inspect's `input_refs` do. */
export function poolOf(threads: ReadonlyArray<Thread>): {
  messages: Fields[];
  refsOf(stretches: ReadonlyArray<Stretch>): Array<[start: number, end: number]>;
} {
  const starts = new Map<Shelf, number>();
  let size = 0;
  for (const shelf of threads.flatMap(({ history, asides }) => [history, asides])) {
    starts.set(shelf, size);
    size += shelf.length;
  }
  return {
    messages: [...starts.keys()].flat(),
    refsOf(stretches) {
      const refs: Array<[number, number]> = [];
      for (const { shelf, from, to } of stretches) {
        const [start, last] = [starts.get(shelf) as number, refs.at(-1)];
        if (last?.[1] === start + from) last[1] = start + to;
        else if (from < to) refs.push([start + from, start + to]);
      }
      return refs;
    },
  };
}
