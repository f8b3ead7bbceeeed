import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BadInput,
  callsOf,
  type Message,
  type ModelRequest,
  type Part,
  type ToolSpec,
  visibleText,
} from "@longhaul/core";
import {
  checkNotQueued,
  findRun,
  type Input,
  isOutside,
  type JournalRecord,
  type OutsidePlayer,
  type RunFolder,
  type RunSummary,
  type SeatState,
  withLock,
} from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { catchUp, type JournalEnd, journalEndOf } from "./catch-up.ts";
import { AWAITS_PERSON, advance, isPaid, mark, submit } from "./driver.ts";
import { type Standing, standingsOf } from "./game/standing.ts";
import type { Host } from "./host.ts";
import { playable, replyRecord, wallNow } from "./inputs.ts";
import type { Verdict } from "./machine/guards.ts";
import type { AwaitedReply } from "./machine/pending-requests.ts";
import { finish, play } from "./play.ts";
import type { Replayed } from "./replay.ts";
import { type OpenRun, restore } from "./restore.ts";
import type { AgentSetup } from "./setup/agent-setup.ts";
import { checkModels } from "./setup/readiness.ts";
import { specsOf } from "./setup/tool-specs.ts";

/** What an outside player may see when it is to move: what a model would be sent, and no more. */
export interface Move {
  readonly seat: string;
  /** The request's id differs for each move, so that one cannot be made twice. */
  readonly request: number;
  readonly briefing: string;
  readonly tools: ReadonlyArray<ToolSpec>;
  /** The player's context. The messages after its last reply are new to it. */
  readonly messages: ReadonlyArray<Message>;
  /** The move is part of a sub-agent's task, or a question such as a summary. A reply without a call ends either. */
  readonly endsInWords: boolean;
}

/** What a seat's outside player may see, whether or not it is to move. */
export interface PlayerView extends Pick<OutsidePlayer, "heard" | "messageCount">, Pick<SeatState, "ending"> {
  /** The briefing is empty until the seat's first move. */
  readonly briefing: string;
  readonly tools: ReadonlyArray<ToolSpec>;
}

/** How a run stands when it has been played as far as it can go. */
export interface SessionState {
  readonly summary: RunSummary;
  /** There is one move for each seat whose outside player is awaited. */
  readonly moves: ReadonlyArray<Move>;
  /** Each seat's view, by its name. */
  readonly views: ReadonlyMap<string, PlayerView>;
  /** How each seat has done, which its player must not see. */
  readonly standings: ReadonlyMap<string, Standing>;
  /** What a guard has asked a person. */
  readonly question: { readonly request: number; readonly purpose: string; readonly text: string } | null;
}

export interface SessionOptions {
  /** How long to wait for another writer to release the run. The default is not to wait. */
  readonly patienceMs?: number;
}

const RETRY_MS = 200;

type Restored = OpenRun & Pick<Replayed, "unwritten">;

/** Goes on with a run, any number of times. It keeps the run in memory, and replays only what others have written. */
export class Session {
  readonly #folder: RunFolder;
  readonly #host: Host;
  readonly #options: SessionOptions;
  #kept: { readonly open: OpenRun; readonly end: JournalEnd } | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(id: string, host: Host, options: SessionOptions = {}) {
    this.#options = options;
    this.#folder = findRun(host.runsDir, id);
    this.#host = host;
  }

  /** Plays on, after the input if there is one, until the run ends, pauses or awaits only people and outside players. */
  continue(
    nextInput: (open: OpenRun) => Input | undefined = () => undefined,
    see?: (record: JournalRecord) => void,
  ): Promise<SessionState> {
    return this.#inTurn(() => this.#continue(nextInput, see));
  }

  /** Tells how the run stands, without playing it. */
  summary(): Promise<RunSummary> {
    return this.#inTurn(async () => (await this.#restore()).tally.summary);
  }

  /** Replies for an outside player: the first that is awaited, unless a seat or a move's request says which. */
  async reply(
    parts: ReadonlyArray<Part>,
    which: Partial<Pick<Move, "seat" | "request">> = {},
  ): Promise<SessionState & Pick<PlayerView, "heard">> {
    let seat = "";
    const state = await this.continue((open) => {
      const made = outsideReply(open, parts, which, this.#host);
      ({ seat } = made);
      return made.input;
    });
    return { ...state, heard: state.views.get(seat)?.heard ?? [] };
  }

  /** Answers a guard's question. */
  answer(request: number, value: Verdict): Promise<SessionState> {
    return this.continue(({ run }) => {
      if (run.awaiting.some(({ id, to }) => id === request && to === "person"))
        return { type: "answer", request, value, wall: wallNow() };
      throw new BadInput({ message: "That question has been answered already." });
    });
  }

  #inTurn<A>(use: () => Promise<A>): Promise<A> {
    const step = this.#queue.then(() => this.#asWriter(use));
    this.#queue = step.catch(() => {});
    return step;
  }

  async #asWriter<A>(use: () => Promise<A>): Promise<A> {
    const deadline = Date.now() + (this.#options.patienceMs ?? 0);
    while (true) {
      let isWriter = false;
      try {
        return await withLock(this.#folder, () => {
          isWriter = true;
          return use();
        });
      } catch (cause) {
        if (isWriter || !(cause instanceof BadInput) || Date.now() >= deadline) throw cause;
      }
      // The delay is random, since two writers that start together both give way.
      await sleep(randomInt(RETRY_MS));
    }
  }

  async #continue(
    nextInput: (open: OpenRun) => Input | undefined,
    see?: (record: JournalRecord) => void,
  ): Promise<SessionState> {
    const host: Host = {
      ...this.#host,
      onRecord: (record, summary) => {
        see?.(record);
        this.#host.onRecord?.(record, summary);
      },
    };
    const open = await this.#restore();
    // A rule that still throws has left the run halfway through a move, where it can take no input.
    const input = Result.isSuccess(open.unwritten) ? nextInput(open) : undefined;
    this.#kept = undefined;
    const summary = await playOn(open, input, host);
    // After any other pause, the run may be ahead of its journal.
    if (summary.status === "running" || summary.status === "finished" || summary.endReason === AWAITS_PERSON)
      this.#keep(open);
    return stateOf(open);
  }

  async #restore(): Promise<Restored> {
    checkNotQueued(this.#folder);
    const kept = this.#kept;
    this.#kept = undefined;
    const unwritten = kept && (await catchUp(kept.open, kept.end));
    const open = unwritten
      ? { ...kept.open, unwritten }
      : await restore(this.#folder, this.#host, undefined, { usesSnapshots: true });
    if (Result.isSuccess(open.unwritten) && open.unwritten.success.length === 0) this.#keep(open);
    return open;
  }

  /** The run must be in step with its journal. */
  #keep(open: OpenRun): void {
    const end = journalEndOf(this.#folder);
    this.#kept = end && { open, end };
  }
}

/** Makes the input for an outside player's reply, or throws `BadInput` if the run awaits no such reply. */
export function outsideReply(
  open: OpenRun,
  parts: ReadonlyArray<Part>,
  which: Partial<Pick<Move, "seat" | "request">>,
  { countTokens }: Host,
): { readonly seat: string; readonly input: Input } {
  const move = outsiders(open).find(
    (each) => each.id === (which.request ?? each.id) && each.seat === (which.seat ?? each.seat),
  );
  if (!move) throw refusal(open);
  // A call would be stored as an empty answer, and the player would think that it had been made.
  if (move.question && callsOf(parts).length > 0)
    throw new BadInput({ message: `That call was not made. ${questionIn(move.request())}` });
  const { setup } = open.run;
  const reply = replyRecord(move, { parts }, setup.config, countTokens);
  return { seat: move.seat, input: { ...playable(reply, setup, countTokens), wall: wallNow() } };
}

/** The tool by which an outside player replies in words, where it can only make calls. */
export const REPLY_TOOL = "longhaul_reply";

export function questionIn({ briefing, messages }: Pick<ModelRequest, "briefing" | "messages">): string {
  const preface = `You are asked a question, which takes a reply in words: ${REPLY_TOOL} with {"text": "…"}.`;
  return [preface, briefing, ...messages.map(visibleText)].join("\n\n");
}

function playOn(open: Restored, input: Input | undefined, host: Host): Promise<RunSummary> {
  const { run, tally, unwritten } = open;
  const { status, endReason } = tally.summary;
  if (status === "finished" && !input) return finish(open, host);
  if (!input && tally.isAtRest && endReason === AWAITS_PERSON) return Promise.resolve(tally.summary);
  if (input || run.awaiting.length > 0)
    checkModels(run.setup, input?.type === "limits" ? input.limits : run.setup.config.limits, host.registry);
  // A journal that ends with requests, and no pause, was left by a process that died waiting for them.
  const hadAsked =
    Result.isSuccess(unwritten) && unwritten.success.length === 0 && tally.lastType !== "limits";
  const cutOff = hadAsked ? run.awaiting.filter((awaited) => isPaid(run, awaited)).length : 0;
  return play(
    open,
    host,
    Effect.fnUntraced(function* (driver) {
      if (status === "paused" || status === "failed") yield* mark(driver, "resumed");
      else if (cutOff > 0) yield* mark(driver, "resumed", "", { cutOff });
      const isSound = yield* advance(driver, unwritten);
      return input ? yield* submit(driver, input) : isSound;
    }),
  );
}

function outsiders({ run }: OpenRun): AwaitedReply[] {
  return run.awaiting.filter((each): each is AwaitedReply => each.to === "model" && isOutside(each.model));
}

function viewOf({ run, tally }: OpenRun, seat: string): PlayerView {
  const { outsidePlayer: player, ending } = run.reader.seat(seat);
  const { status } = tally.summary;
  const { config, seats } = run.setup;
  return {
    briefing: player.profile?.briefing ?? "",
    // The journal has a seat's tools only from its first move, which may await another seat's.
    tools: player.profile?.tools ?? specsOf(seats.get(seat) as AgentSetup, config),
    // What followed from the move that failed a run was never journaled.
    heard: status === "failed" ? [] : player.heard,
    messageCount: player.messageCount,
    ending: status === "finished" ? ending : undefined,
  };
}

export function stateOf(open: OpenRun): SessionState {
  const { summary } = open.tally;
  const moves = (summary.status === "failed" ? [] : outsiders(open)).map(({ id, seat, request, mayFail }) => {
    const { briefing, tools, messages } = request();
    return { seat, request: id, briefing, tools, messages, endsInWords: mayFail || tools.length === 0 };
  });
  const [question = null] = open.run.awaiting.flatMap((each) =>
    each.to === "person" ? { request: each.id, purpose: each.purpose, text: each.text } : [],
  );
  const views = new Map([...open.run.setup.seats.keys()].map((seat) => [seat, viewOf(open, seat)]));
  return { summary, moves, views, standings: standingsOf(open), question };
}

function refusal(open: OpenRun): BadInput {
  const { id, model, seats = [], status, endReason } = open.tally.summary;
  const hasOutsider = [model, ...seats.map((seat) => seat.model)].some(isOutside);
  const idle = hasOutsider
    ? `it is ${status} (${endReason ?? "resume it first"})`
    : `it is played by ${model}. Start one with --model external`;
  const cause = outsiders(open).length > 0 ? "that move has been made, or is another seat's" : idle;
  return new BadInput({ message: `Run "${id}" takes no call: ${cause}.` });
}
