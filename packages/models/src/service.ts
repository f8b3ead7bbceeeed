import { headOf, Overflow, plural, type ReplyContext, refuse } from "@longhaul/core";
import * as Effect from "effect/Effect";
import { endpointOf, type Hosting, redacted, secondsFrom } from "./endpoint.ts";
import { type Fault, faultOf } from "./faults.ts";
import { gateOf } from "./gate.ts";
import { poster } from "./post.ts";
import type { Connection } from "./protocol.ts";
import { type Retries, withRetries } from "./retry.ts";

/** A reasoning model may think for minutes before its first byte. */
const IDLE_SECONDS = 300;
/** Long enough for a night's outage, so that nobody has to get up and resume. */
const RETRY_SECONDS = 6 * 3600;
/** `setTimeout` takes no more. */
const LONGEST_IDLE_MS = 2 ** 31 - 1;
const REMINDER_MS = 5 * 60_000;
const LONGEST_MESSAGE = 600;

/** The way to one named model, whether it writes or embeds. */
export interface Service {
  readonly connection: Connection;
  /** Gives a text without the key or the address. */
  redacted(text: string): string;
  /** Retries an attempt as its faults allow. What it fails with holds no key. */
  call<A extends object>(
    attempt: (signal: AbortSignal) => Promise<A>,
    context: ReplyContext,
  ): Effect.Effect<A & { readonly retries?: Retries }, Error>;
}

/** The two parts of `PREFIX/ID`. */
export function splitName(name: string): { readonly prefix: string; readonly id: string } {
  const [, prefix = "", id = ""] = /^([^/]+)\/(.+)$/s.exec(name) ?? [];
  return { prefix, id };
}

/** Throws `BadInput` when the variables of `PREFIX/ID` are not set as its provider needs. */
export function serviceOf(name: string, hosting: Hosting | undefined): Service {
  const endpoint = endpointOf(name, splitName(name).prefix, hosting);
  let idleMs = 1000 * secondsFrom("LONGHAUL_IDLE_SECONDS", IDLE_SECONDS);
  const patienceMs = 1000 * secondsFrom("LONGHAUL_RETRY_SECONDS", RETRY_SECONDS);
  const describe = (fault: Fault): string => headOf(redacted(fault.message, endpoint), LONGEST_MESSAGE);

  function errorOf(fault: Fault): Error {
    if (fault.kind === "overflow") return new Overflow({ message: describe(fault), window: fault.window });
    return fault.kind === "refused" ? refuse(describe(fault)) : new Error(describe(fault));
  }

  /** Each different notice is shown once, so these words change only every few minutes. */
  function noticeOf(fault: Fault, elapsedMs: number): string {
    if (elapsedMs < REMINDER_MS)
      return `Retrying ${name}, and waiting for it for up to ${durationOf(patienceMs)}. ${describe(fault)}`;
    const time = new Date(Date.now() - (Date.now() % REMINDER_MS)).toISOString().slice(0, 16);
    return `Still waiting for ${name} (${time.replace("T", " ")} UTC). Work goes on by itself when it answers. ${describe(fault)}`;
  }

  return {
    // An empty key stops an SDK from looking for one under its own variable names.
    connection: { baseURL: endpoint.baseURL, apiKey: endpoint.apiKey ?? "", fetch: poster(() => idleMs) },
    redacted: (text) => redacted(text, endpoint),
    call(attempt, { warn, mayRetry }) {
      function onRetry(fault: Fault, elapsedMs: number): void {
        // Under the same allowance, a model that thinks for longer would be paid again and again in vain.
        if (fault.lost === "timed-out") idleMs = Math.min(2 * idleMs, LONGEST_IDLE_MS);
        warn(noticeOf(fault, elapsedMs));
      }
      const once = Effect.tryPromise({ try: attempt, catch: faultOf });
      return Effect.mapError(
        withRetries(once, { gate: gateOf(endpoint.baseURL), patienceMs, onRetry, mayRetry }),
        errorOf,
      );
    },
  };
}

function durationOf(ms: number): string {
  const seconds = ms / 1000;
  if (seconds >= 2 * 3600) return plural(Math.round(seconds / 3600), "hour");
  return seconds >= 120 ? plural(Math.round(seconds / 60), "minute") : plural(seconds, "second");
}
