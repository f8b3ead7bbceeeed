import type { ModelReply } from "@longhaul/core";
import * as Effect from "effect/Effect";
import * as Random from "effect/Random";
import type { Fault } from "./faults.ts";
import type { Gate } from "./gate.ts";

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** A rate limit will lift, so it gets this much more patience than an outage. */
const RATE_LIMIT_FACTOR = 15;
/** An address that has never replied and takes no connection is more likely wrong than down. */
const UNREACHABLE_PATIENCE_MS = 5000;

export type Retries = NonNullable<ModelReply["retries"]>;

export interface Retrying {
  readonly gate: Gate;
  /** How long to go on waiting through an outage. */
  readonly patienceMs: number;
  readonly onRetry: (fault: Fault) => void;
}

/** Tries until there is a reply, a fault that no wait will mend, or no patience left. */
export const withRetries = Effect.fnUntraced(function* <A extends object>(
  attempt: Effect.Effect<A, Fault>,
  { gate, patienceMs, onRetry }: Retrying,
): Effect.fn.Return<A & { readonly retries?: Retries }, Fault> {
  const retries = { count: 0, discarded: 0, waitedMs: 0 };
  let patienceLeft = patienceMs;
  while (true) {
    const result = yield* Effect.result(gate.pass(attempt));
    if (result._tag === "Success")
      return retries.count === 0 ? result.success : { ...result.success, retries };
    const fault = result.failure;
    if (["permanent", "refused", "overflow"].includes(fault.kind)) return yield* Effect.fail(fault);

    // Jitter only adds to what the provider asked for, so that no retry comes early.
    const jitter = yield* Random.next;
    const backoff = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** retries.count) * (0.5 + jitter / 2);
    const delay = Math.ceil(fault.retryAfterMs ? fault.retryAfterMs * (1 + jitter / 10) : backoff);
    if (fault.kind === "unreachable" && !gate.hasReplied)
      patienceLeft = Math.min(patienceLeft, UNREACHABLE_PATIENCE_MS);
    patienceLeft -= fault.kind === "rate-limit" ? delay / RATE_LIMIT_FACTOR : delay;
    if (patienceLeft < 0) {
      return yield* Effect.fail({ ...fault, message: `${fault.message} (attempts: ${retries.count + 1})` });
    }
    onRetry(fault);
    yield* Effect.sleep(delay);
    retries.count++;
    retries.discarded += Number(fault.mayBeBilled);
    retries.waitedMs += delay;
  }
});
