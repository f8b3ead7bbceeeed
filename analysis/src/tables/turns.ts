import { callsOf } from "@longhaul/core";
import { modelCallColumns, modelCallOf } from "./model-call.ts";
import { defineTable, place } from "./table.ts";

export const turns = defineTable({
  name: "turns",
  description: "One row per turn: a model call and its tool calls.",
  columns: {
    ...place,
    turn: ["INTEGER", "From 1 in each run, sub-agents' turns included."],
    agent: ["VARCHAR", "The agent or sub-agent whose turn it was."],
    context_tokens: ["BIGINT", "How much of the context limit this turn used."],
    context_limit: [
      "BIGINT",
      "`memory.tokens`, or less after an overflow. The briefing and tool schemas are outside it.",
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
    calls: ["INTEGER", "The number of tool calls in the reply."],
    ...modelCallColumns,
  },
  read: (cursor, emit) => ({
    next(record) {
      if (record.type !== "turn") return;
      const { request, reply, memoryFault } = cursor.exchange;
      emit({
        agent: record.agent,
        context_tokens: request.contextTokens,
        context_limit: request.contextLimit,
        fill: request.contextTokens / request.contextLimit,
        history_tokens: request.historyTokens,
        saturation: request.historyTokens / request.contextLimit,
        evicted_tokens: request.evictedTokens,
        trims: request.trims,
        memory_fault: memoryFault,
        dropped_reasoning: reply.droppedReasoning ?? 0,
        calls: callsOf(reply.parts).length,
        ...cursor.placeOf(record),
        ...modelCallOf(reply),
      });
    },
  }),
});
