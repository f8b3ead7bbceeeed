/** One client of the server: its messages, which are answered in order, and its episode. */
import { BadInput, quote, type ToolSpec } from "@longhaul/core";
import { isDeeperThan, MOST_DEPTH, TOO_DEEP } from "@longhaul/journal";
import { decode } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { type Episode, listed, type StepResult } from "./episode.ts";
import type { Episodes } from "./episodes.ts";
import { ClientError } from "./errors.ts";

/** A client should await each answer. One that does not must not fill the memory with its messages. */
const MOST_WAITING = 16;

const callFields = {
  type: Schema.optionalKey(Schema.Literal("call_tool")),
  tool_name: Schema.String,
  arguments: Schema.optionalKey(Schema.Unknown),
  metadata: Schema.optionalKey(Schema.Unknown),
};

export class Client {
  readonly #episodes: Episodes;
  #episode: Episode | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #hasLeft = false;

  constructor(episodes: Episodes) {
    this.#episodes = episodes;
  }

  get tools(): ReadonlyArray<ToolSpec> {
    return this.#episode?.tools ?? this.#episodes.tools;
  }

  get hasLeft(): boolean {
    return this.#hasLeft;
  }

  get isOverrun(): boolean {
    return this.#waiting >= MOST_WAITING;
  }

  /** Does the work after all that the client has asked before, unless it has left by then. */
  inOrder<A>(work: () => Promise<A>): Promise<A> {
    this.#waiting++;
    const done = this.#queue.then(() => {
      if (this.#hasLeft) throw new ClientError("SESSION_ERROR", "The session has been closed.");
      return work();
    });
    const settle = (): number => this.#waiting--;
    this.#queue = done.then(settle, settle);
    return done;
  }

  /** Gives the answer to a message of OpenEnv's WebSocket protocol, or undefined for one that closes the session. */
  async answer(written: string): Promise<object | undefined> {
    const { type, data = {} } = messageIn(written);
    switch (type) {
      case "reset":
        this.#episode = await this.#episodes.reset(this, data);
        return { type: "observation", data: this.#episode.opening };
      case "step":
        return { type: "observation", data: await this.#step(data) };
      case "state":
        return { type: "state", data: this.#episode?.state ?? { episode_id: null, step_count: 0 } };
      case "close":
        return undefined;
      default:
        throw new ClientError(
          "UNKNOWN_TYPE",
          `A message's type is reset, step, state or close, and not ${quote(type ?? null)}.`,
        );
    }
  }

  call(tool: string, args: unknown): ReturnType<Episode["call"]> {
    if (!this.#episode) throw new ClientError("SESSION_ERROR", "There is no episode yet. Reset first.");
    this.#episodes.checkRoom();
    return this.#episode.call(tool, args ?? {});
  }

  /** Frees the client's place at once, and resolves when any move that is under way has stopped. */
  async leave(): Promise<void> {
    this.#hasLeft = true;
    this.#episodes.release(this);
    await this.#queue;
    this.#episode = undefined;
    // A reset that was under way has taken a place again.
    this.#episodes.release(this);
  }

  async #step(action: unknown): Promise<StepResult> {
    if (Predicate.isObject(action) && action.type === "list_tools")
      return {
        observation: { tools: this.tools.map(listed) },
        reward: null,
        done: this.#episode?.isDone ?? false,
      };
    const { tool_name: tool, arguments: args } = decode(callFields, action, { noun: "action key" });
    return this.call(tool, args);
  }
}

function messageIn(written: string): Readonly<Record<string, unknown>> {
  let message: unknown;
  try {
    message = JSON.parse(written);
  } catch {
    throw new ClientError("INVALID_JSON", "The message is not JSON.");
  }
  if (isDeeperThan(message, MOST_DEPTH)) throw new BadInput({ message: TOO_DEEP });
  if (Predicate.isObject(message)) return message;
  throw new BadInput({ message: 'A message is an object, such as {"type": "reset"}.' });
}
