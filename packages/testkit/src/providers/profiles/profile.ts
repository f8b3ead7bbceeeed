import type { CachePolicy } from "../cache.ts";
import type { Conversation } from "../conversation.ts";
import type { Meaning } from "../prefixes.ts";
import type { Signer } from "../signer.ts";

/** What the rules may consult beside the conversation. */
export interface Evidence {
  readonly meaning: Meaning;
  readonly signer: Signer;
  /** A mock that issues no signatures cannot demand any. */
  readonly signs: boolean;
  /** The body as it arrived. */
  readonly text: string;
}

/** How one model behaves, on whichever wire it is reached. */
export interface Profile {
  readonly cache: CachePolicy;
  /** Whether a signature also covers the text of its reasoning. */
  readonly signsText?: boolean;
  /** Gives the conversation as the model will read it, or throws a `Rejection`. */
  admit(conversation: Conversation, evidence: Evidence): Conversation;
  reasoning(conversation: Conversation): "shown" | "hidden" | false;
  callId(hash: string): string;
}

/**
 * Gives 4.6 for `claude-opus-4-6-20260205` and 3 for `gemini-3-flash`. An id without a version counts as
 * the newest. What precedes a slash is skipped, because a Bedrock ARN has digits in its region.
 */
export function versionOf(model: string): number {
  const [, major, minor = "0"] =
    /(\d+)(?:[.-](\d)(?!\d))?/.exec(model.slice(model.lastIndexOf("/") + 1)) ?? [];
  return major === undefined ? Infinity : Number(`${major}.${minor}`);
}
