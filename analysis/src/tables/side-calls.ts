import { type RecordOf } from "@longhaul/runtime";
import { modelCallColumns, modelCallOf } from "./model-call.ts";
import { defineTable, place, type RowOf } from "./table.ts";

const askColumns = {
  ...place,
  agent: ["VARCHAR", "The agent on whose behalf it was made. Null if the world asked."],
  purpose: ["VARCHAR", "What it was for, such as `summary`."],
  model: ["VARCHAR", "The model that was asked."],
} as const;

export const sideCalls = defineTable({
  name: "side_calls",
  description:
    "One row per model call that is not a turn, such as a summary, an embedding or a supplier's reading of a mail.",
  columns: { ...askColumns, ...modelCallColumns },
  read(cursor, emit) {
    const unanswered = new Map<number, RowOf<typeof askColumns>>();
    return {
      next(record) {
        if (record.type === "ask" && (record.question.to === "model" || record.question.to === "embedder")) {
          const { config } = cursor.tally;
          const model =
            record.question.to === "model"
              ? (record.question.model ?? config.model)
              : config.embeddings?.model;
          unanswered.set(record.id, {
            agent: record.agent,
            purpose: record.question.purpose,
            model,
            ...cursor.placeOf(record),
          });
        }
        if (record.type === "reply" || record.type === "vectors") {
          const ask = unanswered.get(record.request);
          unanswered.delete(record.request);
          if (ask) emit({ ...ask, ...modelCallOf(record.type === "reply" ? record : asReply(record)) });
        }
      },
    };
  },
});

function asReply({ request, inputTokens, costUsd, wall }: RecordOf<"vectors">): RecordOf<"reply"> {
  return {
    type: "reply",
    request,
    parts: [],
    usage: { inputTokens, outputTokens: 0 },
    tokens: 0,
    costUsd,
    wall,
  };
}
