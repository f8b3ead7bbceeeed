import {
  BadInput,
  type Part,
  type ToolMessage,
  type ToolSpec,
  toMajor,
  type UserMessage,
} from "@longhaul/core";
import { type RunSummary } from "@longhaul/journal";
import * as Schema from "effect/Schema";
import { type Host } from "../host.ts";
import { type Move, type PlayerView, Session, type SessionState } from "../session.ts";
import { decode } from "../setup/input.ts";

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

/**
 * How long to wait for the run's lock. Another seat's process may hold it for as long as a served rival
 * thinks.
 */
const PATIENCE_MS = 30_000;

const words = Schema.optional(Schema.NullOr(Schema.String));
const replyFields = {
  reasoning: words,
  text: words,
  calls: Schema.optional(
    Schema.Array(Schema.Struct({ tool: Schema.String, args: Schema.optional(Schema.Unknown) })),
  ),
};

/** One seat of a run, played from the caller's own loop. It holds nothing open, so it needs no closing. */
export class Game implements Told {
  readonly id: string;
  readonly seat: string;
  readonly #session: Session;
  #state: SessionState;
  #queue: Promise<unknown> = Promise.resolve();

  /** @internal */
  static async of(id: string, seat: string, host: Host): Promise<Game> {
    const session = new Session(id, host, { patienceMs: PATIENCE_MS });
    return new Game(id, seat, session, await session.continue());
  }

  private constructor(id: string, seat: string, session: Session, state: SessionState) {
    this.id = id;
    this.seat = seat;
    this.#session = session;
    this.#state = state;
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
  step(tool: string, args?: Arguments): Promise<Told> {
    return this.reply({ calls: [{ tool, args }] });
  }

  /** Plays a turn. Rejects with `BadInput` unless the game is ready and nobody else has made this move. */
  async reply(reply: Reply): Promise<Told> {
    const parts = partsOf(reply);
    return this.#inOrder(async () => {
      if (this.status !== "ready") {
        const cause = this.summary.endReason ?? "for another seat";
        throw new BadInput({ message: `Run "${this.id}" takes no call: it is ${this.status} (${cause}).` });
      }
      this.#state = await this.#session.reply(parts, this.#move);
      return { ok: this.ok, text: this.text, messages: this.messages };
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
      return this.#view.messageCount !== messageCount;
    });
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
