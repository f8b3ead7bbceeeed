import type { Message } from "@longhaul/core";
import { type RecordOf, sentParts, type Turn } from "@longhaul/journal";
import { type Call, type Fields, messageOf, toolOf } from "./dialect.ts";

/** A range of a list of messages. Each list lies unbroken in a sample's pool, so one reference spans any range of it. */
export interface MessageRange {
  readonly list: ReadonlyArray<Fields>;
  readonly from: number;
  readonly to: number;
}

/** One agent's messages in Inspect's form, each kept once. */
export class Thread {
  readonly history: Fields[] = [];
  /** The messages that are no part of the history: briefings, pinned notes, and what the memory strategy wrote. */
  readonly extras: Fields[] = [];
  /** One message, or none where the briefing is empty. */
  briefing: MessageRange[] = [];
  /** The size of the context as it stands, for the event that records a trim. */
  tokens = 0;
  readonly #name: string;
  readonly #rangeOfExtra = new WeakMap<Message, MessageRange>();
  #newTools: Fields[] = [];
  #latestCalls: Call[] = [];

  /** `name` must be unique in the sample. */
  constructor(name: string) {
    this.#name = name;
  }

  setProfile({ briefing, tools }: RecordOf<"agent">): void {
    this.briefing = briefing === "" ? [] : [this.#addExtra({ role: "system", content: briefing })];
    this.#newTools = tools.map(toolOf);
  }

  /** Gives the tools once after each change, since they would take more room than the rest of a turn. */
  takeNewTools(): Fields[] {
    return this.#newTools.splice(0);
  }

  /** All that the model was sent on a turn. */
  inputOf({ context, historyLength }: Turn): MessageRange[] {
    const parts = sentParts(context, historyLength);
    return [
      ...this.briefing,
      ...parts.map((part) => ("role" in part ? this.#rangeOf(part) : { list: this.history, ...part })),
    ];
  }

  append(message: Message, tokens: number): Fields {
    const entry = { id: `${this.#name}-m${this.history.length}`, ...this.#translate(message) };
    this.history.push(entry);
    this.tokens += tokens;
    if (entry.tool_calls) this.#latestCalls = entry.tool_calls;
    return entry;
  }

  /** Gives a call of the latest reply the id that its result has. A reply's own ids may be empty or repeated. */
  identifyCall(index: number, callId: string): Call {
    return Object.assign(this.#latestCalls[index] as Call, { id: this.#callId(callId) });
  }

  #rangeOf(message: Message): MessageRange {
    const range = this.#rangeOfExtra.get(message) ?? this.#addExtra(this.#translate(message));
    this.#rangeOfExtra.set(message, range);
    return range;
  }

  #addExtra(message: Fields): MessageRange {
    const to = this.extras.push({ id: `${this.#name}-x${this.extras.length}`, ...message });
    return { list: this.extras, from: to - 1, to };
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
  refsOf(ranges: ReadonlyArray<MessageRange>): Array<[start: number, end: number]>;
} {
  const starts = new Map<ReadonlyArray<Fields>, number>();
  let size = 0;
  for (const list of threads.flatMap(({ history, extras }) => [history, extras])) {
    starts.set(list, size);
    size += list.length;
  }
  return {
    messages: [...starts.keys()].flat(),
    refsOf(ranges) {
      const refs: Array<[number, number]> = [];
      for (const { list, from, to } of ranges) {
        const [start, last] = [starts.get(list) as number, refs.at(-1)];
        if (last?.[1] === start + from) last[1] = start + to;
        else if (from < to) refs.push([start + from, start + to]);
      }
      return refs;
    },
  };
}
