import { randomInt } from "node:crypto";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { BadInput, type Message, type Part, type ToolSpec } from "@longhaul/core";
import type { Input, JournalRecord, RunSummary } from "@longhaul/journal";
import { checkNotQueued, findRun, isOutside, journalPath, type RunFolder, withLock } from "@longhaul/journal";
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { AWAITS_PERSON, advance, isPaid, mark, submit } from "./driver.ts";
import type { Host } from "./host.ts";
import { playable, replyRecord, wallNow } from "./inputs.ts";
import type { AwaitedReply } from "./machine/desk.ts";
import type { Verdict } from "./machine/oversight.ts";
import { specsOf } from "./machine/toolbox.ts";
import { finish, play } from "./play.ts";
import type { Replayed } from "./replay.ts";
import { type OpenRun, restore } from "./restore.ts";
import type { AgentSetup } from "./setup/agent-setup.ts";
import { checkModels } from "./setup/readiness.ts";

/** What an outside player may see when it is to move: what a model would be sent, and no more. */
export interface Move {
  readonly seat: string;
  /** Differs for each move, so that one cannot be made twice. */
  readonly request: number;
  readonly briefing: string;
  readonly tools: ReadonlyArray<ToolSpec>;
  /** Its context. Those after its last reply are new to it. */
  readonly messages: ReadonlyArray<Message>;
  /** It is part of a sub-agent's task, or a question such as a summary. A reply without a call ends either. */
  readonly endsInWords: boolean;
}

export interface Standing {
  readonly summary: RunSummary;
  /** One for each seat whose outside player is awaited. */
  readonly moves: ReadonlyArray<Move>;
  /** What a guard has asked a person. */
  readonly question: { readonly request: number; readonly purpose: string; readonly text: string } | null;
}

export interface Stepped extends Standing {
  /** All that the player has been told since its reply. Empty while the world waits for another seat. */
  readonly heard: ReadonlyArray<Exclude<Message, { role: "assistant" }>>;
}

export interface SessionOptions {
  /** How long to wait for another writer to let go. Not at all when left out. */
  readonly patienceMs?: number;
  /** Awaited after each replay, whose records `onRecord` is not told of. */
  readonly onReplay?: (folder: RunFolder) => Promise<void>;
}

const RETRY_MS = 200;

type Restored = OpenRun & Pick<Replayed, "unwritten">;

/** Goes on with a run, any number of times. It replays the journal only if somebody else has written to it. */
export class Session {
  readonly #folder: RunFolder;
  readonly #host: Host;
  readonly #options: SessionOptions;
  #kept: { readonly open: Restored; readonly stamp: string } | undefined;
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
  ): Promise<Standing> {
    const step = this.#queue.then(() => this.#asWriter(() => this.#continue(nextInput, see)));
    this.#queue = step.catch(() => {});
    return step;
  }

  /** Replies for an outside player: the first that is awaited, unless a seat or a move's request says which. */
  async reply(
    parts: ReadonlyArray<Part>,
    which: Partial<Pick<Move, "seat" | "request">> = {},
  ): Promise<Stepped> {
    const heard: Array<Stepped["heard"][number]> = [];
    let move: AwaitedReply | undefined;
    let played: string[] = [];
    let hasReplied = false;
    const standing = await this.continue(
      (open) => {
        move = outsiders(open).find(
          ({ id, seat }) => id === (which.request ?? id) && seat === (which.seat ?? seat),
        );
        if (!move) throw refusal(open);
        played = playedOutside(open.run.setup.seats.get(move.seat));
        const [{ setup }, { countTokens }] = [open.run, this.#host];
        return {
          ...playable(replyRecord(move, { parts }, setup.config, countTokens), setup, countTokens),
          wall: Effect.runSync(wallNow),
        };
      },
      (record) => {
        hasReplied ||= record.type === "reply" && record.request === move?.id;
        if (!hasReplied || record.type !== "message" || record.seat !== move?.seat) return;
        if (played.includes(record.agent)) heard.push(record.message);
      },
    );
    return { ...standing, heard };
  }

  /** Answers a guard's question. */
  answer(request: number, value: Verdict): Promise<Standing> {
    return this.continue(({ run }) => {
      if (run.awaiting.some(({ id, to }) => id === request && to === "person"))
        return { type: "answer", request, value, wall: Effect.runSync(wallNow) };
      throw new BadInput({ message: "That question has been answered already." });
    });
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
      // Uneven, since two writers that start together both give way.
      await sleep(randomInt(RETRY_MS));
    }
  }

  async #continue(
    nextInput: (open: OpenRun) => Input | undefined,
    see?: (record: JournalRecord) => void,
  ): Promise<Standing> {
    const host: Host = {
      ...this.#host,
      onRecord: (record, summary) => {
        see?.(record);
        this.#host.onRecord?.(record, summary);
      },
    };
    checkNotQueued(this.#folder);
    const open = this.#kept?.stamp === this.#stamp ? this.#kept.open : await this.#replay(host);
    // A rule that still throws has left the run halfway through a move, where it can take no input.
    const input = Result.isSuccess(open.unwritten) ? nextInput(open) : undefined;
    this.#kept = undefined;
    const summary = await playOn(open, input, host);
    // After any other pause, the run may be ahead of its journal.
    if (summary.status === "running" || summary.status === "finished" || summary.endReason === AWAITS_PERSON)
      this.#kept = { open: { ...open, unwritten: Result.succeed([]) }, stamp: this.#stamp };
    return standingOf(open);
  }

  async #replay(host: Host): Promise<Restored> {
    const open = await restore(this.#folder, host);
    await this.#options.onReplay?.(this.#folder);
    return open;
  }

  get #stamp(): string {
    const path = journalPath(this.#folder) ?? "";
    return `${path} ${statSync(path, { throwIfNoEntry: false })?.size}`;
  }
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
    Effect.fnUntraced(function* (driving) {
      if (status === "paused" || status === "failed") yield* mark(driving, "resumed");
      else if (cutOff > 0) yield* mark(driving, "resumed", "", { cutOff });
      const isSound = yield* advance(driving, unwritten);
      return input ? yield* submit(driving, input) : isSound;
    }),
  );
}

function outsiders({ run }: OpenRun): AwaitedReply[] {
  return run.awaiting.filter((each): each is AwaitedReply => each.to === "model" && isOutside(each.model));
}

/** A seat's main agent's. The journal has them only from its first move, which may await another seat's. */
export function toolsOfSeat({ run: { setup } }: OpenRun, seat: string): ReadonlyArray<ToolSpec> {
  return specsOf(setup.seats.get(seat) as AgentSetup, setup.config);
}

/** What a sub-agent with a model of its own hears is not for its parent. */
function playedOutside(agent: AgentSetup | undefined): string[] {
  if (!agent) return [];
  return [
    ...(isOutside(agent.model) ? [agent.name] : []),
    ...[...agent.children.values()].flatMap(playedOutside),
  ];
}

function standingOf(open: OpenRun): Standing {
  const { summary } = open.tally;
  const moves = (summary.status === "failed" ? [] : outsiders(open)).map(({ id, seat, request, mayFail }) => {
    const { briefing, tools, messages } = request();
    return { seat, request: id, briefing, tools, messages, endsInWords: mayFail || tools.length === 0 };
  });
  const [question = null] = open.run.awaiting.flatMap((each) =>
    each.to === "person" ? { request: each.id, purpose: each.purpose, text: each.text } : [],
  );
  return { summary, moves, question };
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
