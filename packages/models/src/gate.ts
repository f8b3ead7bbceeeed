import * as Effect from "effect/Effect";
import * as Semaphore from "effect/Semaphore";
import type { Fault } from "./faults.ts";

const MOST_IN_FLIGHT = 256;

/**
 * How many requests one endpoint has in flight, over all the runs of a process. A rate limit halves
 * it and each success adds one. A place is held for a request only, never through a wait.
 */
export class Gate {
  limit = MOST_IN_FLIGHT;
  /** Whether the endpoint has ever replied, which tells an outage from a wrong address. */
  hasReplied = false;
  readonly #places = Semaphore.makeUnsafe(MOST_IN_FLIGHT);
  #inFlight = 0;
  /** Requests sent under an earlier limit say nothing about this one. */
  #cuts = 0;

  pass<A>(request: Effect.Effect<A, Fault>): Effect.Effect<A, Fault> {
    const counted = Effect.suspend(() => {
      const cuts = this.#cuts;
      this.#inFlight++;
      return request.pipe(
        Effect.tap(() => {
          this.hasReplied = true;
          return cuts === this.#cuts ? this.#resize(this.limit + 1) : Effect.void;
        }),
        Effect.tapError(({ kind }) => {
          if (kind !== "rate-limit" || cuts !== this.#cuts) return Effect.void;
          this.#cuts++;
          return this.#resize(Math.ceil(Math.min(this.limit, this.#inFlight) / 2));
        }),
        Effect.ensuring(Effect.sync(() => this.#inFlight--)),
      );
    });
    return Semaphore.withPermit(this.#places, counted);
  }

  #resize(limit: number): Effect.Effect<void> {
    this.limit = Math.min(limit, MOST_IN_FLIGHT);
    return Semaphore.resize(this.#places, this.limit);
  }
}

const gates = new Map<string, Gate>();

export function gateOf(baseURL: string): Gate {
  const gate = gates.get(baseURL) ?? new Gate();
  gates.set(baseURL, gate);
  return gate;
}
