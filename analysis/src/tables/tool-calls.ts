import { callsOf } from "@longhaul/core";
import { defineTable, place, type RowOf } from "./table.ts";

const columns = {
  ...place,
  line: [
    "INTEGER",
    "Orders rows as in other tables: that of the result, or of the turn while there is none.",
  ],
  turn: ["INTEGER", "The turn whose reply made the call."],
  agent: ["VARCHAR", "The agent or sub-agent that made it."],
  position: ["INTEGER", "Its place among that reply's calls, from 1."],
  tool: ["VARCHAR", "The name that the model called, which may not be a tool."],
  kind: [
    "VARCHAR",
    "`physical`, `inspection`, `memory-read`, `memory-write`, `memory-delete` or `delegation`, if the tool says.",
  ],
  arguments: ["VARCHAR", "As the model wrote them, which may not be JSON."],
  ok: ["BOOLEAN", "False if the call was refused. Null while it has no result."],
  fault: ["VARCHAR", "`failed`, `stale` or `slow`, if the `tools` levers struck the call."],
  result: ["VARCHAR", "The whole text, even if the agent saw it clipped. Null while it has no result."],
} as const;

export const toolCalls = defineTable({
  name: "tool_calls",
  description: "One row per tool call.",
  columns,
  read(cursor, emit) {
    // Results answer an agent's calls in order. Ids are no help, since some models repeat them.
    const unanswered = new Map<string, Array<RowOf<typeof columns>>>();
    const kinds = new Map<string, string | undefined>();
    const keyOf = (record: { seat: string; agent: string }): string =>
      JSON.stringify([record.seat, record.agent]);
    return {
      next(record) {
        if (record.type === "agent") for (const { name, kind } of record.tools) kinds.set(name, kind);
        if (record.type === "turn") {
          const calls = callsOf(cursor.exchange.reply.parts).map((call, index) => ({
            agent: record.agent,
            position: index + 1,
            tool: call.tool,
            arguments: call.arguments,
            kind: kinds.get(call.tool),
            ok: null,
            fault: null,
            result: null,
            ...cursor.placeOf(record),
          }));
          unanswered.get(keyOf(record))?.forEach(emit);
          unanswered.set(keyOf(record), calls);
        }
        if (record.type === "message" && record.message.role === "tool") {
          const call = unanswered.get(keyOf(record))?.shift();
          const { line, day, time } = cursor.placeOf(record);
          const { ok, text } = record.message;
          if (call) emit({ ...call, line, day, time, ok, fault: record.fault, result: record.whole ?? text });
        }
      },
      end() {
        for (const calls of unanswered.values()) calls.forEach(emit);
      },
    };
  },
});
