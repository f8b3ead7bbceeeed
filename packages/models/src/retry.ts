import type { ModelReply } from "@longhaul/core";
import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Random from "effect/Random";
import type { Fault } from "./faults.ts";
import type { Gate } from "./gate.ts";

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** Each attempt that may be billed makes the next wait this much longer, so six hours hold nine at most. */
const BILLED_BACKOFF = 4;
/** An address that has never replied and takes no connection is more likely wrong than down. */
const UNREACHABLE_PATIENCE_MS = 5000;
const PASSING: ReadonlyArray<Fault["kind"]> = ["rate-limit", "unreachable", "transient"];

export type Retries = NonNullable<ModelReply["retries"]>;

export interface Retrying {
  readonly gate: Gate;
  /** How long to go on trying through an outage. */
  readonly patienceMs: number;
  /** Told before each wait, with how long the attempts and waits before it have taken. */
  readonly onRetry: (fault: Fault, elapsedMs: number) => void;
  /** Asked after each wait. */
  readonly mayRetry?: (() => Promise<boolean>) | undefined;
}

/** Tries until there is a reply, a fault that no wait will mend, or no patience left. */
export const withRetries = Effect.fnUntraced(function* <A extends object>(
  attempt: Effect.Effect<A, Fault>,
  { gate, patienceMs, onRetry, mayRetry }: Retrying,
): Effect.fn.Return<A & { readonly retries?: Retries }, Fault> {
  const retries = { count: 0, discarded: 0, waitedMs: 0 };
  let failedAt: number | undefined;
  while (true) {
    const result = yield* Effect.result(gate.pass(attempt));
    if (result._tag === "Success")
      return retries.count === 0 ? result.success : { ...result.success, retries };
    const fault = result.failure;
    if (!PASSING.includes(fault.kind)) return yield* Effect.fail(fault);

    const now = yield* Clock.currentTimeMillis;
    const elapsedMs = now - (failedAt ??= now);
    const backoff = fault.lost
      ? FIRST_DELAY_MS * BILLED_BACKOFF ** retries.discarded
      : Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** retries.count);
    // Jitter only adds to what the provider asked for, so that no retry comes early.
    const jitter = yield* Random.next;
    const delay = Math.ceil(
      fault.retryAfterMs ? fault.retryAfterMs * (1 + jitter / 10) : backoff * (0.5 + jitter / 2),
    );
    const isLikelyWrong = fault.kind === "unreachable" && !gate.hasReplied;
    const lastFault = { ...fault, message: `${fault.message} (attempts: ${retries.count + 1})` };
    if (elapsedMs + delay > Math.min(patienceMs, isLikelyWrong ? UNREACHABLE_PATIENCE_MS : Infinity))
      return yield* Effect.fail(lastFault);
    onRetry(fault, elapsedMs);
    yield* Effect.sleep(delay);
    if (mayRetry && !(yield* Effect.promise(mayRetry))) return yield* Effect.fail(lastFault);
    retries.count++;
    retries.discarded += Number(fault.lost !== undefined);
    retries.waitedMs += delay;
  }
});
