import type { Turn } from "@longhaul/journal";
import { modelCallColumns, modelCallOf } from "./model-call.ts";
import { defineTable, place } from "./table.ts";

/** The columns that measure a request against its window. They are null while the window is not known. */
export function windowColumnsOf({
  request,
  window,
}: Pick<Turn, "request" | "window">): Record<"context_limit" | "fill" | "saturation", number | null> {
  if (!window) return { context_limit: null, fill: null, saturation: null };
  return {
    context_limit: window,
    fill: request.contextTokens / window,
    saturation: request.historyTokens / window,
  };
}

export const turns = defineTable({
  name: "turns",
  description:
    "One row per turn: a model call and its tool calls. A [harness](harnesses.md#what-is-measured) has one for each tool call. Longhaul does not know the context of an imported turn or an outside player's, so there `context_tokens`, `context_limit`, `fill`, `saturation`, `evicted_tokens` and `trims` are null.",
  columns: {
    ...place,
    turn: ["INTEGER", "From 1 in each run, sub-agents' turns included."],
    agent: ["VARCHAR", "The agent or sub-agent whose turn it was."],
    context_tokens: ["BIGINT", "How much of the context limit this turn used."],
    context_limit: [
      "BIGINT",
      "`memory.tokens`, or less after an overflow. With `full` memory it is an estimate of the model's own window, and null until the model has rejected a request as too long. The briefing and tool schemas are outside it.",
    ],
    fill: ["DOUBLE", "`context_tokens / context_limit`."],
    history_tokens: ["BIGINT", "All that this agent has said and seen so far."],
    saturation: ["DOUBLE", "`history_tokens / context_limit`. Keeps rising past 1."],
    evicted_tokens: ["BIGINT", "How much of that history is out of the context."],
    trims: ["INTEGER", "How often this agent's context has been trimmed so far."],
    memory_fault: ["VARCHAR", "Why the memory strategy fell back in making this context, if it did."],
    dropped_reasoning: [
      "INTEGER",
      "Earlier replies that were sent without their reasoning, as the provider demands.",
    ],
    calls: ["INTEGER", "The number of tool calls in the reply, without those that were dropped."],
    dropped_calls: [
      "INTEGER",
      "How many calls were dropped because the reply was cut off or had too many. Such a reply keeps only its first call, which is refused.",
    ],
    ...modelCallColumns,
  },
  read(cursor, emit) {
    const isImported = cursor.tally.header.imported !== undefined;
    return {
      next(record) {
        if (record.type !== "turn") return;
        const { request, reply, calls, window, isContextKnown, memoryFault, discarded } =
          cursor.reader.turnOf(record);
        const known = (value: number): number | null => (isContextKnown ? value : null);
        emit({
          agent: record.agent,
          context_tokens: known(request.contextTokens),
          history_tokens: request.historyTokens,
          ...windowColumnsOf({ request, window: isContextKnown ? window : null }),
          evicted_tokens: known(request.evictedTokens),
          trims: known(request.trims),
          memory_fault: memoryFault,
          dropped_reasoning: reply.droppedReasoning ?? 0,
          calls: calls.length,
          dropped_calls: reply.runaway?.droppedCalls.length ?? 0,
          ...cursor.placeOf(record),
          ...modelCallOf(reply, discarded),
          // Where the transcript has no times, the journal has the time of the import, which is not shown.
          ...(isImported && reply.wall.ms === undefined && { requested_at: undefined }),
        });
      },
    };
  },
});
