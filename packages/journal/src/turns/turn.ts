/* What the turn reader makes of a journal's records. */
import type { Tool, ToolCall } from "@longhaul/core";
import type { RecordOf } from "../records.ts";
import type { ContextSelection } from "./context.ts";

/** Something that a run has asked of the outside: an agent's request for a turn, or a plugin's question. */
export interface Request {
  readonly record: RecordOf<"request" | "ask">;
  /** The model or embedding model that is asked. Undefined for a question to a person or a source. */
  readonly model: string | undefined;
  /** How many attempts were paid for and gave no usable reply. */
  discarded: number;
  reply?: RecordOf<"reply">;
}

/** One model call of an agent, with its tool calls. */
export interface Turn {
  readonly record: RecordOf<"turn">;
  readonly model: string;
  /** In a harness's turn, the counts are those of what the harness sent. */
  readonly request: RecordOf<"request">;
  /** What the model was sent, as a selection from the first `historyLength` entries of the agent's history. */
  readonly context: ContextSelection;
  readonly historyLength: number;
  /** This is false where nothing shows what an outside player or harness let its model see, so that `context` is only a guess. */
  readonly isContextKnown: boolean;
  /** The tokens that the context had to fit. Null where that is not known. */
  readonly window: number | null;
  /** If a harness has trimmed its context since the turn before, this is how many tokens the context had then. */
  readonly trimmedByHarnessFrom: number | undefined;
  /** Why the memory strategy fell back in making this context, if it did. */
  readonly memoryFault: string | undefined;
  /** How many attempts at the request were discarded before this reply. */
  readonly discarded: number;
  readonly reply: RecordOf<"reply">;
  readonly calls: ReadonlyArray<Call>;
}

/** A tool call of a turn. It gains its result when the reader gets that far. */
export interface Call extends Pick<ToolCall, "tool" | "arguments"> {
  readonly turn: number;
  /** The call's index in the turn's `calls`. */
  readonly index: number;
  readonly kind: Tool<never>["kind"];
  /** Where a tool made this call, and the agent did not, this is the tool that the agent called. `index` is that call's. */
  readonly via?: string;
  result?: CallResult;
}

export interface CallResult {
  readonly ok: boolean;
  readonly record: RecordOf<"call"> | RecordOf<"message">;
  /** The kinds of the events that the call itself caused. */
  readonly caused: ReadonlyArray<string>;
}

export type AnsweredCall = Call & { readonly result: CallResult };
