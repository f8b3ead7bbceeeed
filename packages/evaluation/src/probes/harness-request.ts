import type { ModelRequest } from "@longhaul/core";
import type { HarnessLog, HarnessTurn } from "@longhaul/journal";

/**
 * Gives what a harness sent its model for a turn, so that a probe is asked in that context. It is undefined if the
 * harness called no model, or if part of the request was with the provider.
 */
export function harnessRequestOf(
  log: HarnessLog,
  turn: HarnessTurn,
  own: ModelRequest,
): ModelRequest | undefined {
  const call = log.calls[turn.call ?? -1];
  if (!call || call.record.hidden) return undefined;
  const items = log.requestOf(call);
  const messages = items.filter((item) => item.role !== "system" && item.role !== "tools");
  return {
    ...own,
    briefing: items.flatMap((item) => (item.role === "system" ? item.text : [])).join("\n\n"),
    tools: items.flatMap((item) => (item.role === "tools" ? item.tools : [])),
    messages,
    // The journal does not have the signatures of the replies' reasoning.
    ownFrom: messages.length,
    intactFrom: 0,
  };
}
