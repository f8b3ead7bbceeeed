import { callsOf } from "@longhaul/core";
import type { HarnessContext } from "../harness-records.ts";
import type { RecordOf } from "../records.ts";
import { afterChoice, type ContextSelection, WHOLE_HISTORY, windowAfterOverflow } from "./context.ts";
import type { AnsweredCall, Call, Turn } from "./turn.ts";
import { ContextVisibility } from "./visibility.ts";

/** This stands in a harness's context for whatever its request held beside the agent's history. */
const OTHER_TEXT = {
  role: "user",
  text: "[Text of the harness's own, such as a summary or a file.]",
} as const;

/** What the turn reader knows of one agent or sub-agent. It keeps the shape of the history, but not its text. */
export class AgentState {
  /** The agent's model, briefing and tools. A fork may change them. */
  profile: RecordOf<"agent">;
  /** What the memory strategy has chosen. A harness may send its model something else. */
  chosen = WHOLE_HISTORY;
  private sentByHarness: ContextSelection | undefined;
  readonly visibility = new ContextVisibility(this);
  /** For each entry of the history, the number of the turn if it is a reply, and otherwise 0. */
  readonly turnOfEntry: number[] = [];
  latestTurn: Turn | undefined;
  /** The calls of the latest turn that have no result yet. Results come in order, and call ids may repeat. */
  unanswered: Call[] = [];
  /**
   * Where the memory strategy has no budget, this estimates the model's own window, from the size of the last
   * request that the model rejected as too long. It is null until one has been rejected.
   */
  private ownWindow: number | null | undefined;
  /**
   * Between a fork and its first request, this is the context as it would be if the fork restored the
   * history.
   */
  private ifRestored: ContextSelection | undefined;
  private hasEvicted = false;
  private pendingMemoryFault: string | undefined;
  private memoryFault: string | undefined;

  constructor(profile: RecordOf<"agent">) {
    this.profile = profile;
    this.ownWindow = profile.ownWindow;
  }

  /** What the agent's model is sent. */
  get context(): ContextSelection {
    return this.sentByHarness ?? this.chosen;
  }

  continueInFork(profile: RecordOf<"agent">): void {
    this.profile = profile;
    this.sentByHarness = undefined;
    this.ownWindow = profile.ownWindow;
    this.ifRestored = WHOLE_HISTORY;
  }

  /** Applies a memory strategy's choice of what the context holds. */
  addContextChoice(choice: RecordOf<"context">): void {
    const { length } = this.turnOfEntry;
    this.chosen = afterChoice(this.chosen, length, choice);
    this.ifRestored = choice.extends
      ? this.ifRestored && afterChoice(this.ifRestored, length, choice)
      : undefined;
    this.pendingMemoryFault = choice.fault;
  }

  /** `isToHarness` says that the request is no model's, so that it shows the model nothing yet. */
  addRequest(
    { evictedTokens, contextTokens, historyTokens }: RecordOf<"request">,
    isToHarness: boolean,
  ): void {
    // A fork that changes the memory gives the agent its whole history back. No record says so, but the counts of
    // the next request show it: what was evicted is back, or what the old strategy had added is gone.
    const isRestored = evictedTokens === 0 && (this.hasEvicted || contextTokens === historyTokens);
    if (this.ifRestored && isRestored) this.chosen = this.ifRestored;
    this.ifRestored = undefined;
    this.hasEvicted = evictedTokens > 0;
    this.memoryFault = this.pendingMemoryFault;
    this.pendingMemoryFault = undefined;
    if (!isToHarness) this.visibility.markSent();
  }

  /** Takes in what a harness sent its model for the turn to come. Where that is not known, it is taken to have had all. */
  addHarnessContext(context: HarnessContext | undefined): void {
    this.sentByHarness = context && {
      parts: context.hasOtherText ? [OTHER_TEXT, ...context.parts] : context.parts,
      tailFrom: this.turnOfEntry.length,
      pinned: undefined,
    };
    this.visibility.markSent(context?.sentTo);
  }

  addOverflow({ contextTokens }: RecordOf<"request">): void {
    if (this.ownWindow !== undefined) this.ownWindow = windowAfterOverflow(contextTokens);
  }

  addTurn(given: Pick<Turn, "record" | "request" | "reply" | "discarded" | "isContextKnown">): void {
    const { record, request, reply } = given;
    const { model, tools } = this.profile;
    const historyLength = this.turnOfEntry.length;
    const calls = callsOf(reply.parts).map(({ tool, arguments: args }, index) => ({
      tool,
      arguments: args,
      turn: record.turn,
      index,
      kind: tools.find(({ name }) => name === tool)?.kind,
    }));
    const measured = reply.harness?.context;
    if (reply.harness) this.addHarnessContext(measured);
    const before = this.latestTurn?.request;
    this.latestTurn = {
      ...given,
      request: measured ? withCountsOf(measured, request) : request,
      model,
      context: this.context,
      historyLength,
      trimmedByHarnessFrom:
        measured && before && measured.trims > before.trims ? before.contextTokens : undefined,
      window: measured ? measured.window : this.windowOf(request),
      memoryFault: this.memoryFault,
      calls,
    };
    this.unanswered = [...calls];
    this.visibility.addTurn(historyLength, record.turn);
    this.turnOfEntry.push(record.turn);
  }

  /** Gives the call that the message answers, if it is a result. That call takes the kinds that are in `caused`. */
  addMessage(record: RecordOf<"message">, caused: string[]): AnsweredCall | undefined {
    const { message } = record;
    const call = message.role === "tool" ? this.unanswered.shift() : undefined;
    const isFreeText =
      record.hasNotes === true || call?.kind === "memory-read" || call?.kind === "delegation";
    this.visibility.addMessage(this.turnOfEntry.length, record.shows, isFreeText);
    this.turnOfEntry.push(0);
    if (!call || message.role !== "tool") return undefined;
    return Object.assign(call, { result: { ok: message.ok, record, caused: caused.splice(0) } });
  }

  /** Gives a call that a tool made. It takes the kinds that are in `caused`. */
  innerCallOf(record: RecordOf<"call">, caused: string[]): AnsweredCall {
    const { turn, index, via, arguments: args, message } = record;
    const { tool, ok } = message;
    const kind = this.profile.tools.find(({ name }) => name === tool)?.kind;
    return {
      tool,
      arguments: args,
      turn,
      index,
      kind,
      via,
      result: { ok, record, caused: caused.splice(0) },
    };
  }

  private windowOf({ contextLimit }: RecordOf<"request">): number | null {
    if (this.ownWindow === undefined) return contextLimit;
    // An overflow never shrinks a window below a floor, which only the request's limit shows.
    return this.ownWindow === null ? null : Math.max(this.ownWindow, contextLimit);
  }
}

function withCountsOf(measured: HarnessContext, request: RecordOf<"request">): RecordOf<"request"> {
  const { contextTokens, historyTokens, evictedTokens, trims } = measured;
  return { ...request, contextTokens, historyTokens, evictedTokens, trims };
}
