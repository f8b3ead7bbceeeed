import { setTimeout as sleep } from "node:timers/promises";
import { formatMoney, type ToolSpec, toMinor } from "@longhaul/core";
import { type RunSummary } from "@longhaul/journal";
import { AWAITS_PERSON, REPLY_TOOL } from "@longhaul/runtime";
import { type Answer, type Arguments, CallQueue, UNSEEN } from "./call-queue.ts";
import type { Served } from "./server.ts";

/** The part of the library's `Game` that the MCP server needs. */
export interface Playable {
  readonly id: string;
  readonly status: "ready" | "waiting" | "paused" | "finished" | "failed";
  readonly summary: Pick<RunSummary, "endReason" | "currency">;
  readonly ending: { readonly reason: string; readonly score: number } | null;
  readonly briefing: string;
  readonly tools: ReadonlyArray<ToolSpec>;
  readonly endsInWords: boolean;
  readonly text: string;
  readonly ok: boolean;
  step(tool: string, args: Arguments): Promise<unknown>;
  reply(reply: { readonly text: string }): Promise<unknown>;
  refresh(): Promise<boolean>;
}

export interface SharedGameOptions {
  readonly version: string;
  /**
   * This is called when the run has paused, finished or failed. Only the researcher may see the whole cause,
   * which may concern another seat.
   */
  readonly onHalt?: () => void;
  readonly warn?: (message: string) => void;
}

export const BRIEFING: ToolSpec = {
  name: "longhaul_briefing",
  description:
    "Shows your briefing and your latest messages. Call it first, and again after any interruption. It takes no time.",
  parameters: { type: "object", properties: {} },
};
export const REPLY: ToolSpec = {
  name: REPLY_TOOL,
  description: "Replies in words, without a tool call. This ends your task, or answers the question.",
  parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
};

const LOOK_AGAIN = `Call ${BRIEFING.name} later to see what has happened, and do not repeat a call that was made.`;
/** This wait is well within the minute after which the official client gives a call up. */
const LONGEST_WAIT_MS = 20_000;
const POLL_MS = 200;

/** A game as MCP clients see it. All connections share one instance, which takes their calls in order. */
export class SharedGame implements Served {
  readonly options: SharedGameOptions;
  readonly #game: Playable;
  readonly #calls = new CallQueue(async (tool, args, isWanted) => {
    const { status } = this.#game;
    const given = await this.#answer(tool, args, isWanted);
    if (this.#game.status !== status && !["ready", "waiting"].includes(this.#game.status))
      this.options.onHalt?.();
    return given;
  });

  constructor(game: Playable, options: SharedGameOptions) {
    this.#game = game;
    this.options = options;
  }

  get id(): string {
    return this.#game.id;
  }

  get instructions(): string {
    return `${this.#game.briefing}\n\nCall ${BRIEFING.name} first, for your latest messages.`.trim();
  }

  get tools(): ToolSpec[] {
    return [...this.#game.tools, ...(this.#game.endsInWords ? [REPLY] : []), BRIEFING];
  }

  call(tool: string, args: Arguments, signal: AbortSignal): Promise<Answer> {
    return this.#calls.call(tool, args, signal);
  }

  async #answer(tool: string, args: Arguments, isWanted: () => boolean): Promise<Answer> {
    const game = this.#game;
    const { briefing } = game;
    const refreshed = await game.refresh();
    const hasNews = (await this.#awaitOthers(isWanted)) || refreshed;
    if (tool === BRIEFING.name) return this.#told([game.briefing, game.text], false);
    // The player has not seen the news, so the call is not made. Otherwise a payment that was held for
    // approval could be sent twice.
    if (hasNews) return this.#told([UNSEEN, ...this.#news(briefing)], true);
    if (game.status !== "ready") return this.#told(["This call was not made."], true);

    if (tool !== REPLY.name || !game.endsInWords) await game.step(tool, args);
    else if (typeof args.text === "string") await game.reply({ text: args.text });
    else return this.#told(['This call was not made: it needs "text".'], true);
    await this.#awaitOthers(isWanted);
    return this.#told(this.#news(briefing), !game.ok);
  }

  /** Gives other seats' outside players a while to move. Gives true if that brought news. */
  async #awaitOthers(isWanted: () => boolean): Promise<boolean> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    let hasNews = false;
    while (this.#game.status === "waiting" && Date.now() < deadline && isWanted()) {
      await sleep(POLL_MS);
      hasNews = (await this.#game.refresh()) || hasNews;
    }
    return hasNews;
  }

  #news(earlierBriefing: string): string[] {
    const { briefing, text, endsInWords } = this.#game;
    if (briefing === earlierBriefing) return [text];
    if (earlierBriefing === "") return [briefing, text];
    if (!endsInWords) return [text, "You have your own briefing and tools again."];
    return [text, `For now you have other tools, and this briefing. End with ${REPLY.name}.\n\n${briefing}`];
  }

  #told(texts: ReadonlyArray<string>, isError: boolean): Answer {
    return { texts: [...texts, noticeOf(this.#game)].filter((text) => text !== ""), isError };
  }
}

function noticeOf({ status, ending, summary }: Playable): string {
  if (ending) {
    const score = formatMoney(toMinor(ending.score), summary.currency);
    return `The run has ended (${ending.reason}), and takes no more calls. Your score is ${score}.`;
  }
  if (status === "ready") return "";
  if (status === "waiting") return `Another player has yet to move. ${LOOK_AGAIN}`;
  if (status === "failed") return "The run has failed, through no fault of yours. The server's log says why.";
  return summary.endReason === AWAITS_PERSON
    ? `The run is paused until a person has made a decision. ${LOOK_AGAIN}`
    : `The run is paused by an outage or a spending limit. The server's log says which. ${LOOK_AGAIN}`;
}
