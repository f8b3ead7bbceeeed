import { headOf, Overflow, type ReplyContext, refuse } from "@longhaul/core";
import * as Effect from "effect/Effect";
import { endpointOf, redacted, secondsFrom } from "./endpoint.ts";
import { type Fault, faultOf } from "./faults.ts";
import { gateOf } from "./gate.ts";
import { poster } from "./post.ts";
import type { Connection, Protocol } from "./protocols.ts";
import { type Retries, withRetries } from "./retry.ts";

/** A reasoning model may think for minutes before its first byte. */
const IDLE_SECONDS = 300;
const RETRY_SECONDS = 120;
const LONGEST_MESSAGE = 600;

/** The way to one named model, whether it writes or embeds. */
export interface Service {
  readonly prefix: string;
  readonly id: string;
  readonly connection: Connection;
  /** Retries an attempt as its faults allow. What it fails with holds no key. */
  call<A extends object>(
    attempt: (signal: AbortSignal) => Promise<A>,
    context: ReplyContext,
  ): Effect.Effect<A & { readonly retries?: Retries }, Error>;
}

/** Throws `BadInput` when the variables of `PREFIX/ID` are not set as its protocol needs. */
export function serviceOf(name: string, protocol: Protocol): Service {
  const [, prefix = "", id = ""] = /^([^/]+)\/(.+)$/s.exec(name) ?? [];
  const endpoint = endpointOf(name, prefix, protocol.usualUrl);
  const fetch = poster(1000 * secondsFrom("LONGHAUL_IDLE_SECONDS", IDLE_SECONDS));
  const patienceMs = 1000 * secondsFrom("LONGHAUL_RETRY_SECONDS", RETRY_SECONDS);
  const describe = (fault: Fault): string => headOf(redacted(fault.message, endpoint), LONGEST_MESSAGE);

  function errorOf(fault: Fault): Error {
    if (fault.kind === "overflow") return new Overflow({ message: describe(fault), window: fault.window });
    return fault.kind === "refused" ? refuse(describe(fault)) : new Error(describe(fault));
  }

  return {
    prefix,
    id,
    // An empty key stops an SDK from looking for one under its own variable names.
    connection: { baseURL: endpoint.baseURL, apiKey: endpoint.apiKey ?? "", fetch },
    call(attempt, { warn }) {
      const onRetry = (fault: Fault): void => warn(`Retrying ${name}. ${describe(fault)}`);
      const once = Effect.tryPromise({ try: attempt, catch: faultOf });
      return Effect.mapError(
        withRetries(once, { gate: gateOf(endpoint.baseURL), patienceMs, onRetry }),
        errorOf,
      );
    },
  };
}
