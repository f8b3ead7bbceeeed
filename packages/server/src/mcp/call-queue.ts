import { isDeepStrictEqual } from "node:util";

export type Arguments = Readonly<Record<string, unknown>>;

export interface Answer {
  readonly texts: ReadonlyArray<string>;
  readonly isError: boolean;
}

interface QueuedCall {
  readonly tool: string;
  readonly args: Arguments;
  readonly arrivedAt: number;
  /** The signal of the latest request for this call. It aborts when that request's client gives up. */
  signal: AbortSignal;
  readonly answer: Promise<Answer>;
}

/**
 * Equal calls that come closer together than this are taken as meant, as when a model waits twice in one reply. Some
 * clients give a call up without saying so, and then only the delay tells their retry from a second call.
 */
const TOGETHER_MS = 1000;

export const UNSEEN = "This call was not made, because you had not yet seen the following.";

/** Takes a player's calls in order. A call that its client gave up on is not made twice, and its result is not lost. */
export class CallQueue {
  readonly #make: (tool: string, args: Arguments, isWanted: () => boolean) => Promise<Answer>;
  /** The calls that have no answer yet, in order. */
  readonly #open = new Set<QueuedCall>();
  /** The call that was made last, if nobody was left to take its answer. */
  #undelivered: QueuedCall | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(make: (tool: string, args: Arguments, isWanted: () => boolean) => Promise<Answer>) {
    this.#make = make;
  }

  /** A call that is cancelled before its turn comes is not made. */
  call(tool: string, args: Arguments, signal: AbortSignal): Promise<Answer> {
    const arrivedAt = performance.now();
    const isSame = (other: QueuedCall): boolean => other.tool === tool && isDeepStrictEqual(other.args, args);
    const retried = [...this.#open].find(
      (other) => isSame(other) && (other.signal.aborted || arrivedAt - other.arrivedAt >= TOGETHER_MS),
    );
    if (retried) {
      retried.signal = signal;
      return retried.answer;
    }

    const answer = this.#queue.then(async () => {
      try {
        call.signal.throwIfAborted();
        const missed = this.#undelivered;
        const given = await (missed
          ? this.#recall(missed, isSame(missed))
          : this.#make(tool, args, isWanted));
        this.#undelivered = isWanted() ? undefined : (missed ?? call);
        return given;
      } finally {
        this.#open.delete(call);
      }
    });
    const call: QueuedCall = { tool, args, arrivedAt, signal, answer };
    const isWanted = (): boolean => !call.signal.aborted;
    this.#open.add(call);
    this.#queue = answer.catch(() => {});
    return answer;
  }

  async #recall({ tool, answer }: QueuedCall, isRetry: boolean): Promise<Answer> {
    const given = await answer;
    if (isRetry) return given;
    return { texts: [UNSEEN, `Your earlier call of ${tool} was answered:`, ...given.texts], isError: true };
  }
}
