import * as Schema from "effect/Schema";
import type { Ask } from "./ask.ts";
import type { Json } from "./data.ts";
import type { Fields, ValuesOf } from "./fields.ts";
import { Message } from "./message.ts";

export interface HistoryEntry {
  readonly message: Message;
  readonly tokens: number;
  readonly day: number;
}

/** A range of the history, `to` excluded, or a message of the strategy's own. */
export const ContextPart = Schema.Union([
  Schema.Struct({ from: Schema.Natural, to: Schema.Natural }),
  Message,
]);
export type ContextPart = typeof ContextPart.Type;

export interface MemoryView<Options, State> {
  readonly options: Options;
  /** As the last choice left it. */
  readonly state: State | undefined;
  /** Everything that the agent has said and seen. Entry 0 is the message that opened the run. */
  readonly history: ReadonlyArray<HistoryEntry>;
  /** What is sent if the strategy changes nothing: its last choice and every message since. */
  readonly context: ReadonlyArray<ContextPart>;
  readonly contextTokens: number;
  /** The most tokens that the context may hold. */
  readonly budget: number;
  readonly day: number;
  readonly countTokens: (message: Message) => number;
}

export interface MemoryChoice<State> {
  readonly context: ReadonlyArray<ContextPart>;
  readonly state?: State;
}

/** Nothing leaves the context as it is, which keeps the provider's cache warm. */
export type MemoryAnswer<State> = MemoryChoice<State> | undefined;

export interface MemoryStrategy<Options extends Fields = Fields, State extends Json = Json> {
  readonly name: string;
  readonly description: string;
  /** Beside `tokens`, which every strategy has. */
  readonly options?: Options;
  /**
   * Called before each turn, and again from the start after each answer to an `Ask`, so it must be a
   * pure function of the view. A choice must fit the budget and keep each call with its result.
   */
  choose(view: MemoryView<ValuesOf<Options>, State>): MemoryAnswer<State> | Ask<MemoryAnswer<State>>;
}

export function defineMemoryStrategy<Options extends Fields, State extends Json = Json>(
  strategy: MemoryStrategy<Options, State>,
): MemoryStrategy {
  return strategy;
}

/**
 * Where the newest whole turns that fit in `tokens` begin. A turn is a reply and the messages that
 * answer it. Gives `history.length` when not even the last one fits.
 */
export function newestTurnsWithin(history: ReadonlyArray<HistoryEntry>, tokens: number): number {
  let start = history.length;
  let used = 0;
  for (let index = history.length - 1; index > 0; index--) {
    const entry = history[index] as HistoryEntry;
    used += entry.tokens;
    if (used > tokens) break;
    if (entry.message.role === "assistant") start = index;
  }
  return start;
}
