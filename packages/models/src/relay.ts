import { APICallError } from "@ai-sdk/provider";
import type { Relay, RelayedRequest, RelayedResponse } from "@longhaul/core";
import * as Effect from "effect/Effect";
import { faultOf, isOfRequest } from "./faults.ts";
import type { Pricing } from "./prices.ts";
import type { Protocol } from "./protocol.ts";
import type { Service } from "./service.ts";
import { billedIn, fieldAt, reportedUsage } from "./usage.ts";

/** The way for a harness's own requests to a model. They meet the same patience and prices as Longhaul's. */
export function relayTo(service: Service, pricing: Pricing, { keyHeader, sendsBill }: Protocol): Relay {
  const { baseURL, apiKey, fetch } = service.connection;
  const key = keyHeader === "authorization" ? `Bearer ${apiKey}` : apiKey;
  const signIn = keyHeader === undefined || apiKey === "" ? {} : { [keyHeader]: key };

  async function sendOnce(request: RelayedRequest, signal: AbortSignal): Promise<RelayedResponse> {
    const url = baseURL + request.path;
    const init = { method: "POST", headers: { ...request.headers, ...signIn }, body: request.body, signal };
    const response = await fetch(url, init);
    const { status } = response;
    const headers = Object.fromEntries(response.headers);
    if (response.ok) return { status, headers, body: response.body ?? [] };

    const responseBody = await response.text();
    const details = {
      url,
      requestBodyValues: {},
      statusCode: status,
      responseHeaders: headers,
      responseBody,
    };
    const error = new APICallError({ message: responseBody, ...details });
    // Only the harness can mend its own request, as by compacting a context that is too long.
    if (isOfRequest(faultOf(error)))
      return { status, headers, body: [new TextEncoder().encode(service.redacted(responseBody))] };
    throw error;
  }

  return {
    send(request, context) {
      const attempt = (): Promise<RelayedResponse> =>
        sendOnce(request, context.signal).catch(async (thrown: unknown) => {
          if (faultOf(thrown).lost === "timed-out") await context.onSilence();
          throw thrown;
        });
      return Effect.runPromise(service.call(attempt, context), { signal: context.signal });
    },
    bill(reported, estimate) {
      const usage = reportedUsage(reported);
      if (!usage) {
        const estimated = estimate();
        return { usage: estimated, usageEstimated: true, costUsd: pricing.estimate(estimated) };
      }
      const cacheTtl = fieldAt(reported, "cache_creation", "ephemeral_1h_input_tokens") ? "1h" : "5m";
      return { usage, costUsd: pricing.costOf(usage, cacheTtl, sendsBill ? billedIn(reported) : undefined) };
    },
  };
}
