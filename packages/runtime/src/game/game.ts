import {
  BadInput,
  type Message,
  type Minor,
  type Part,
  type ToolMessage,
  type ToolSpec,
  toMajor,
  type UserMessage,
} from "@longhaul/core";
import { type RunSummary } from "@longhaul/journal";
import * as Schema from "effect/Schema";
import type { Move, PlayerView, SessionState } from "../session.ts";
import { decode } from "../setup/input.ts";
import type { Standing } from "./standing.ts";

export type Heard = UserMessage | ToolMessage;

/** Text is passed on as a model's raw arguments. */
type Arguments = string | Readonly<Record<string, unknown>>;

/** One turn, as a model would write it. */
export interface Reply {
  readonly reasoning?: string | undefined;
  readonly text?: string | undefined;
  readonly calls?:
    | ReadonlyArray<{ readonly tool: string; readonly args?: Arguments | undefined }>
    | undefined;
}

/** What the player has been told since its last reply. */
export interface Told {
  /** This is false if a call was refused. */
  readonly ok: boolean;
  /** The text of all the messages, joined. */
  readonly text: string;
  /** Each call's result in order, and anything else that a model would be sent. */
  readonly messages: ReadonlyArray<Heard>;
}

/** What has come of a reply. The members that `Told` lacks are for a trainer, and not for the agent's eyes. */
export interface Stepped extends Told {
  /** What the seat has earned since the reply, in major units. */
  readonly reward: number;
  /** The business has ended by its own rules, as on its last day or by bankruptcy. */
  readonly terminated: boolean;
  /** Play has been cut off while the business could have gone on: by a limit, a `horizon`, a guard or a fault. */
  readonly truncated: boolean;
}

/** With `net-worth`, each step earns its change in net worth. With `score`, the last step earns the score. */
export type RewardKind = "net-worth" | "score";

/** What a game needs of a run, whether or not that has a journal. */
export interface GameSession {
  continue(): Promise<SessionState>;
  reply(parts: ReadonlyArray<Part>, move: Move): Promise<SessionState>;
}

const words = Schema.optional(Schema.NullOr(Schema.String));
const replyFields = {
  reasoning: words,
  text: words,
  calls: Schema.optional(
    Schema.Array(Schema.Struct({ tool: Schema.String, args: Schema.optional(Schema.Unknown) })),
  ),
};

/** One seat of a run, played from the caller's own loop. It holds nothing open, so it needs no closing. */
export class Game implements Stepped {
  readonly id: string;
  readonly seat: string;
  readonly #session: GameSession;
  readonly #rewardKind: RewardKind;
  #earned: Minor = 0;
  #earnedBeforeReply: Minor;
  #state: SessionState;
  #queue: Promise<unknown> = Promise.resolve();

  /** @internal */
  static async of(session: GameSession, seat: string, rewardKind: RewardKind): Promise<Game> {
    return new Game(session, seat, rewardKind, await session.continue());
  }

  private constructor(session: GameSession, seat: string, rewardKind: RewardKind, state: SessionState) {
    this.id = state.summary.id;
    this.#rewardKind = rewardKind;
    this.seat = seat;
    this.#session = session;
    this.#state = state;
    this.#countEarnings();
    // Earlier steps have had their rewards from an earlier game, and must not earn them twice.
    this.#earnedBeforeReply = this.#earned;
  }

  /** The player can move only when it is `ready`. It is `waiting` while another seat's outside player must. */
  get status(): "ready" | "waiting" | "paused" | "finished" | "failed" {
    const { status } = this.summary;
    return status === "running" ? (this.#move ? "ready" : "waiting") : status;
  }

  /** The run has finished or failed. */
  get done(): boolean {
    return this.status === "finished" || this.status === "failed";
  }

  get terminated(): boolean {
    return this.status === "finished" && !this.#standing.isCutOff;
  }

  get truncated(): boolean {
    return this.done && !this.terminated;
  }

  /** While the game is waiting or paused, a `refresh` may add to the reward. It is 0 when a game is opened. */
  get reward(): number {
    return toMajor(this.#earned - this.#earnedBeforeReply);
  }

  /** The sum of all the seat's rewards in this run, including those from before it was last opened. */
  get totalReward(): number {
    return toMajor(this.#earned);
  }

  /** The summary has every seat's score so far, so it is for the researcher and not for the agent. */
  get summary(): RunSummary {
    return this.#state.summary;
  }

  /** Why the run finished for this seat, and the seat's score. Null until then. */
  get ending(): { readonly reason: string; readonly score: number } | null {
    const { ending } = this.#view;
    return ending ? { ...ending, score: toMajor(ending.score) } : null;
  }

  /** The briefing is empty until the seat's first move. */
  get briefing(): string {
    return (this.#move ?? this.#view).briefing;
  }

  get tools(): ReadonlyArray<ToolSpec> {
    const { tools } = this.#move ?? this.#view;
    return tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  }

  /** The player is a sub-agent for now, or has been asked for a summary. A reply without a call ends that. */
  get endsInWords(): boolean {
    return this.#move?.endsInWords ?? false;
  }

  /**
   * What a model in this seat would be sent before `messages`, as the run's memory strategy has chosen it. After a
   * start with `history`, these are the predecessor's messages. It is empty unless the player is to move.
   */
  get history(): ReadonlyArray<Message> {
    const context = this.#move?.messages ?? [];
    return context.slice(0, context.findLastIndex(({ role }) => role === "assistant") + 1);
  }

  get messages(): ReadonlyArray<Heard> {
    // A question, which has no tools, is no part of any history.
    const asked = this.#move?.tools.length === 0 ? this.#move.messages : [];
    return [...this.#view.heard, ...asked.filter((message) => message.role === "user")];
  }

  get text(): string {
    return this.messages.map(({ text }) => text).join("\n\n");
  }

  get ok(): boolean {
    return this.messages.every((message) => message.role !== "tool" || message.ok);
  }

  /** Plays a turn of one call. */
  step(tool: string, args?: Arguments): Promise<Stepped> {
    return this.reply({ calls: [{ tool, args }] });
  }

  /** Plays a turn. Rejects with `BadInput` unless the game is ready and nobody else has made this move. */
  async reply(reply: Reply): Promise<Stepped> {
    const parts = partsOf(reply);
    return this.#inOrder(async () => {
      if (this.status !== "ready") {
        const cause = this.summary.endReason ?? "for another seat";
        throw new BadInput({ message: `Run "${this.id}" takes no call: it is ${this.status} (${cause}).` });
      }
      this.#state = await this.#session.reply(parts, this.#move as Move);
      this.#earnedBeforeReply = this.#earned;
      this.#countEarnings();
      const { ok, text, messages, reward, terminated, truncated } = this;
      return { ok, text, messages, reward, terminated, truncated };
    });
  }

  /**
   * Reads what other processes have written, and tries to go on from a pause. Gives true if the player has
   * news.
   */
  refresh(): Promise<boolean> {
    return this.#inOrder(async () => {
      const { messageCount } = this.#view;
      this.#state = await this.#session.continue();
      this.#countEarnings();
      return this.#view.messageCount !== messageCount;
    });
  }

  #countEarnings(): void {
    const { ending } = this.#view;
    const { gain, hasPlayed } = this.#standing;
    if (this.#rewardKind === "score") this.#earned = ending?.score ?? 0;
    // Whatever changes before the seat's first turn counts towards that turn, so that the steps' rewards add up.
    else if (hasPlayed || ending) this.#earned = gain ?? this.#earned;
  }

  get #standing(): Standing {
    return this.#state.standings.get(this.seat) as Standing;
  }

  get #view(): PlayerView {
    return this.#state.views.get(this.seat) as PlayerView;
  }

  get #move(): Move | undefined {
    return this.#state.moves.find(({ seat }) => seat === this.seat);
  }

  #inOrder<A>(act: () => Promise<A>): Promise<A> {
    const result = this.#queue.then(act);
    this.#queue = result.catch(() => {});
    return result;
  }
}

function partsOf(reply: Reply): Part[] {
  const { reasoning, text, calls = [] } = decode(replyFields, reply, { noun: "field" });
  return [
    ...(reasoning ? [{ type: "reasoning", text: reasoning } as const] : []),
    ...(text ? [{ type: "text", text } as const] : []),
    ...calls.map(({ tool, args = {} }) => ({
      type: "call" as const,
      id: "",
      tool,
      arguments: typeof args === "string" ? args : (JSON.stringify(args) ?? ""),
    })),
  ];
}
