import type { ModelReply, ToolSpec } from "@longhaul/core";

/** One tool call, and what came back. The result is null where the transcript has none. */
export type Exchange = {
  readonly tool: string;
  readonly arguments: string;
  readonly ok: boolean;
  readonly result: string | null;
};

/** All of a transcript but the model's replies. */
export type Transcript = {
  readonly briefing: string;
  readonly tools: ReadonlyArray<ToolSpec>;
  /** The user's messages before the first turn, and after each turn. */
  readonly said: ReadonlyArray<ReadonlyArray<string>>;
  /** One for each call of each reply, in order. */
  readonly exchanges: ReadonlyArray<Exchange>;
};

/** With when it was requested and how long it took, if the transcript says. */
export type RecordedReply = ModelReply & { readonly wall?: { readonly at: string; readonly ms: number } };

/** One conversation of another harness. */
export interface Recorded {
  /** Where it is in its file. Empty if it is the whole file. */
  readonly place: string;
  readonly model: string | undefined;
  readonly transcript: Transcript;
  readonly replies: ReadonlyArray<RecordedReply>;
  /** What was left out of it, or changed. */
  readonly warnings: ReadonlyArray<string>;
}
