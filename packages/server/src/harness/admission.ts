/* Which of a harness's requests the proxy passes on. */
import type { IncomingMessage } from "node:http";
import { type Json, type Model, quote } from "@longhaul/core";
import { type WireRequest, wireRequestOf } from "@longhaul/interchange/wire";
import * as Predicate from "effect/Predicate";
import { Refused } from "../loopback.ts";

/** Anthropic's limit on a request, which is the lowest of the providers'. */
export const MOST_REQUEST_MB = 32;

/** Counting tokens costs nothing, and is no model call. */
export const FREE_PATHS = ["/messages/count_tokens", "/responses/input_tokens"];
const PATHS = ["/chat/completions", "/responses", "/responses/compact", "/messages", ...FREE_PATHS];

/** The tools that a harness runs itself. Any other is run by the provider, which can reach the internet and bills for it. */
const OWN_TOOLS =
  /^(?:function|custom|local_shell|apply_patch|tool_search.*|(?:bash|text_editor|memory)_\d+)$/;
const HOSTED_FEATURES = ["web_search_options", "mcp_servers", "plugins", "container"];
/** The price tables know only these tiers. */
const PRICED_TIERS = [undefined, null, "auto", "default", "standard_only"];

export interface Admitted extends WireRequest {
  readonly model: Model;
}

/** Gives the part of a request's address that follows the provider's base URL. */
export function pathOf({ url = "", method }: IncomingMessage): string {
  const path = url.replace(/^\/v1(?=\/)/, "");
  if (method === "POST" && PATHS.includes(path.split("?")[0] as string)) return path;
  throw new Refused(404, `The proxy passes on only POST to ${PATHS.map((each) => `/v1${each}`).join(", ")}.`);
}

/** A model's name at its provider, which is its own without the prefix. */
export function idOf({ name }: Model): string {
  return name.slice(name.indexOf("/") + 1);
}

/** Throws `Refused` for a request whose cost could not be kept, or that would let the harness reach past its sandbox. */
export function admit(json: unknown, models: ReadonlyArray<Model>): Admitted {
  if (!Predicate.isObject(json)) throw new Refused(400, "The request is not a JSON object.");
  const body = json as Readonly<Record<string, Json | undefined>>;
  const model = models.find((each) => idOf(each) === body.model);
  if (!model)
    throw new Refused(
      400,
      `The harness asked for the model ${quote(body.model ?? null)}, but the run has only ${models.map(idOf).join(", ")}. Have it use LONGHAUL_MODEL, or list another in "harness.models".`,
    );
  const request = wireRequestOf(body);
  const hosted =
    request.toolTypes.find((type) => !OWN_TOOLS.test(type)) ?? HOSTED_FEATURES.find((key) => body[key]);
  if (hosted !== undefined)
    throw new Refused(
      400,
      `A harness may not have the provider run tools for it. Turn off ${quote(hosted)}.`,
    );
  if (body.background || body.models || !PRICED_TIERS.some((tier) => tier === body.service_tier))
    throw new Refused(
      400,
      'A request with "background", "models" or another "service_tier" cannot be priced.',
    );
  return { ...request, model };
}
