import type { Conversation } from "../conversation.ts";
import { oneOf, Rejection } from "../json.ts";
import type { Incoming } from "../wire.ts";
import { anthropic } from "./anthropic.ts";

interface Hosting {
  /** The cloud's own value of `anthropic_version`. */
  readonly version: string;
  readonly model: string;
  readonly streams: boolean;
}

/**
 * Bedrock and Vertex take Anthropic's body, but with the model in the path and the betas in the body.
 * Both refuse a cache marker on the whole request (UKGovernmentBEIS/inspect_ai#3851).
 */
export function readCloudClaude(incoming: Incoming, { version, model, streams }: Hosting): Conversation {
  const { body, headers } = incoming;
  oneOf(body, "anthropic_version", [version]);
  const extra = ["model", "cache_control"].find((key) => key in body);
  if (extra) throw new Rejection(`${extra}: Extra inputs are not permitted`);
  const betas = [headers["anthropic-beta"], body.anthropic_beta]
    .flat()
    .filter((beta) => typeof beta === "string");
  return anthropic.read({
    ...incoming,
    headers: { "anthropic-beta": betas.join() },
    body: { ...body, model, stream: streams },
  });
}
