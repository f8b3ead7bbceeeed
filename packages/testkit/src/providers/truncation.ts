import { sum } from "@longhaul/core";
import type { Conversation } from "./conversation.ts";
import { framedTokensIn } from "./prefixes.ts";

/** Like Ollama's `server/prompt.go`, this keeps the system messages and the last one whatever they weigh. */
export function withoutOldest(conversation: Conversation, excessTokens: number): Conversation {
  let left = excessTokens;
  const entries = conversation.entries.filter(({ role, blocks }, at, all) => {
    if (left <= 0 || role === "system" || at === all.length - 1) return true;
    left -= sum(blocks, (block) => framedTokensIn(block.text));
    return false;
  });
  return { ...conversation, entries };
}
