import type { Model } from "@longhaul/core";

export interface ServiceOptions {
  /** Plays behind the wire, say an operator. By default every reply is "OK." */
  readonly model: Pick<Model, "reply">;
  /** Any other key is refused. */
  readonly apiKey: string;
  /** Whether replies begin with signed reasoning, where the model and the request allow. Default: true. */
  readonly reasoning: boolean;
  /** In the mock's tokens, of four characters each. Default: a million. */
  readonly contextWindow: number;
  /** The share of the input that usage owns up to, as when a server truncates silently. Default: 1. */
  readonly reportedShare: number;
  /** When false, every request misses the cache. Writes to it are still billed. */
  readonly caching?: boolean;
  /** When false, Chat leaves calls in the content, as `<tool_call>` text in the style of Hermes. */
  readonly toolParser?: boolean;
  /** Makes Chat put reasoning in the content, inside both think tags or before only the closing one. */
  readonly thinkTags?: "both" | "closing";
  /** When true, Chat gives a call's arguments as a JSON object and not as a string. */
  readonly objectArguments?: boolean;
  /** When false, Chat never gives a `finish_reason`, though its stream is otherwise whole. */
  readonly finishReason?: boolean;
  /** When true, OpenRouter charges nothing itself, as when the user brings the upstream's key. */
  readonly byok?: boolean;
  /** When false, OpenAI refuses to summarise reasoning. */
  readonly verifiedOrganization?: boolean;
}
