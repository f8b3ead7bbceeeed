import { callsOf, type ModelRequest, textOf, type Usage } from "@longhaul/core";
import {
  type DiscardCause,
  isScripted,
  type JournalRecord,
  type RecordOf,
  type TurnReader,
} from "@longhaul/journal";
import type { AwaitedReply } from "../machine/pending-requests.ts";
import { CacheUse } from "./cache-use.ts";
import { cutContextAdvice, InputGrowth, SideCallSizes } from "./input-growth.ts";
import { hasCallAsText, NO_TOOL_PARSER, WRONG_TOOL_PARSER } from "./text-calls.ts";

type Reply = Omit<RecordOf<"reply">, "wall">;

/** Why a reply says nothing about the agent, and must not be played. */
export interface Objection {
  readonly cause: DiscardCause;
  /** This is set when asking again is of no use. The run then pauses with these words. */
  readonly advice?: string | undefined;
}

/** What the monitor knows of one agent's requests to one model. */
interface Dialogue {
  readonly model: string;
  /** The size of the agent's briefing and tools. */
  fixedTokens: number;
  readonly growth: InputGrowth;
  readonly cache: CacheUse;
  /**
   * A key that stays the same while the agent's requests extend each other. It is made of the number of trims
   * and the host.
   */
  series?: string;
  /** The usage of the latest reply that was cut off. */
  lastCut?: Usage;
}

/** One discarded reply may be chance, but this many in a row are the server's doing. */
export const MOST_DISCARDS = 3;
const NOTHING_WRITTEN = `Its server answered ${MOST_DISCARDS} requests in a row without running the model. Resume when it is well again.`;
/** Servers keep a few tokens of their window back. */
const SAME_TOTAL_WITHIN = 4;

/** Follows a run's records, to tell a fault of a model's server from a failure of the agent. */
export class ServerMonitor {
  private readonly dialogues = new Map<string, Dialogue>();
  private readonly sideCalls = new SideCallSizes();
  private readonly reader: TurnReader;
  /** The models that have made a proper call, whose servers therefore parse calls. */
  private readonly callers = new Set<string>();
  /** These counts start again with each resume, since the user may have mended the server. */
  private readonly refusals = new Map<string, number>();
  private readonly unparsedCalls = new Map<string, number>();
  private readonly unusableAnswers = new Map<string, number>();

  constructor(reader: TurnReader) {
    this.reader = reader;
  }

  /** Takes the record that the turn reader has just read. */
  see(record: JournalRecord): void {
    if (record.type === "agent") {
      const earlier = record.continues ? this.dialogues.get(keyOf(record)) : undefined;
      const { model, tokens: fixedTokens } = record;
      const growth = earlier?.model === model ? earlier.growth : new InputGrowth();
      this.dialogues.set(keyOf(record), { model, fixedTokens, growth, cache: new CacheUse() });
    }
    if (record.type === "context" || (record.type === "message" && record.message.role === "user"))
      this.dialogues.get(keyOf(record))?.growth.noteUserMessage();
    // A harness makes its own requests, so its turns say nothing of how a server treats Longhaul's.
    if (record.type === "reply" && !record.harness) this.add(record);
  }

  /** Judges a reply that has just come, before it is journaled. */
  objectionTo(reply: Reply, awaited: AwaitedReply, request: ModelRequest): Objection | undefined {
    if (reply.finishReason === "content-filter")
      return { cause: "refusal", advice: this.countRefusal(awaited) };
    // Even a model that says nothing writes the token that ends its reply.
    if (
      reply.parts.length === 0 &&
      !reply.usageEstimated &&
      reply.usage.outputTokens === 0 &&
      reply.finishReason !== "malformed-call"
    )
      return {
        cause: "empty",
        advice: isAtLimit(this.refusals, this.askerOf(awaited)) ? NOTHING_WRITTEN : undefined,
      };
    this.refusals.delete(this.askerOf(awaited));
    if (this.isWindowFull(reply, request) && awaited.cannotShrink(undefined) === undefined)
      return { cause: "window-full" };
    const growth = this.dialogueOf(awaited.id)?.growth;
    const size = { sent: awaited.inputTokens(), reported: reply.usage.inputTokens };
    if (!reply.usageEstimated && (growth ? growth.isCut(size) : this.sideCalls.isCut(awaited.model, size))) {
      const turn = growth?.lastWholeTurn;
      const redo =
        turn === undefined ? "" : ` Turns after ${turn} may have seen a cut context, so fork from there.`;
      return { cause: "cut-context", advice: cutContextAdvice(size) + redo };
    }
    if (awaited.question?.expects) return this.objectionToAnswer(reply, awaited);
    if (this.callers.has(awaited.model) || isScripted(awaited.model) || callsOf(reply.parts).length > 0)
      return undefined;
    const isMalformed = reply.finishReason === "malformed-call";
    if (!isMalformed && !hasCallAsText(reply.parts, request.tools, awaited.mayFail)) return undefined;
    const advice = isMalformed ? WRONG_TOOL_PARSER : NO_TOOL_PARSER;
    return {
      cause: isMalformed ? "malformed-call" : "call-as-text",
      advice: isAtLimit(this.unparsedCalls, awaited.model) ? advice : undefined,
    };
  }

  /** A reviewer that never gives an answer would otherwise pass for a design that does nothing, or refuses all. */
  private objectionToAnswer(
    { parts, finishReason }: Reply,
    { id, question }: AwaitedReply,
  ): Objection | undefined {
    const isCutOff = finishReason === "length" || finishReason === "window-full";
    if (!isCutOff && question?.expects?.test(textOf(parts))) return undefined;
    const fault = isCutOff
      ? "were cut off. Allow it more output tokens"
      : "were not in the form that was asked for. Resume to try again";
    const advice = `${MOST_DISCARDS} replies in a row for "${question?.purpose}" ${fault}, or fork with another model for it. side_calls has them.`;
    return { cause: "unusable", advice: isAtLimit(this.unusableAnswers, String(id)) ? advice : undefined };
  }

  /** Counts one more refusal, and gives the reason to pause if there have been too many in a row. */
  countRefusal(awaited: AwaitedReply): string | undefined {
    if (!isAtLimit(this.refusals, this.askerOf(awaited))) return undefined;
    return `Its provider refused ${MOST_DISCARDS} requests in a row. A classifier goes on refusing until the context changes, so if a resume fares no better, fork an earlier turn.`;
  }

  /** What the user should know about the caching of the agent that awaits this request. */
  cacheProblemOf(request: number): string | undefined {
    return this.dialogueOf(request)?.cache.problem;
  }

  /** Whether it was the model's window that cut a reply short, rather than the output cap. */
  private isWindowFull(
    { finishReason, usage, usageEstimated, request: id }: Reply,
    { options }: ModelRequest,
  ): boolean {
    if (finishReason !== "length" || usageEstimated) return finishReason === "window-full";
    const { inputTokens, outputTokens } = usage;
    // A server's own cap is a round number.
    if (outputTokens % 128 === 0 || outputTokens % 100 === 0) return false;
    if (options.maxOutputTokens !== undefined) return outputTokens < options.maxOutputTokens;
    // Without a known cap, the sign is two replies that were cut at the same total.
    const last = this.dialogueOf(id)?.lastCut;
    if (!last || last.outputTokens === outputTokens) return false;
    return Math.abs(last.inputTokens + last.outputTokens - inputTokens - outputTokens) <= SAME_TOTAL_WITHIN;
  }

  private add(reply: RecordOf<"reply">): void {
    const [request, dialogue] = [this.requestOf(reply.request), this.dialogueOf(reply.request)];
    if (!request || !dialogue) return;
    if (reply.parts.some(({ type }) => type === "call")) this.callers.add(dialogue.model);
    if (reply.usageEstimated) return;
    const { usage, parts, servedBy } = reply;
    const series = `${request.trims} ${servedBy}`;
    const size = { sent: dialogue.fixedTokens + request.contextTokens, reported: usage.inputTokens };
    const hasReasoning = Boolean(usage.reasoningTokens) || parts.some(({ type }) => type === "reasoning");
    dialogue.growth.add(size, this.reader.lastTurn + 1, hasReasoning, series === dialogue.series);
    // A change of host loses the cache too, and that is worth a warning.
    dialogue.cache.add(usage, dialogue.series?.startsWith(`${request.trims} `) === true);
    dialogue.series = series;
    if (reply.finishReason === "length") dialogue.lastCut = usage;
  }

  /** Gives the request with this id, or undefined for a plugin's question, which is part of no dialogue. */
  private requestOf(id: number): RecordOf<"request"> | undefined {
    const record = this.reader.openRequests.get(id)?.record;
    return record?.type === "request" ? record : undefined;
  }

  private dialogueOf(id: number): Dialogue | undefined {
    const request = this.requestOf(id);
    return request && this.dialogues.get(keyOf(request));
  }

  private askerOf({ id, seat, model }: AwaitedReply): string {
    return `${seat}/${this.requestOf(id)?.agent ?? ""}/${model}`;
  }
}

function keyOf({ seat, agent }: { readonly seat: string; readonly agent: string }): string {
  return `${seat}/${agent}`;
}

function isAtLimit(counts: Map<string, number>, key: string): boolean {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count % MOST_DISCARDS);
  return count === MOST_DISCARDS;
}
