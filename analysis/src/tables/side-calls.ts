import { type RecordOf } from "@longhaul/journal";
import { modelCallColumns, modelCallOf } from "./model-call.ts";
import { defineTable, place, type RowOf } from "./table.ts";

const askColumns = {
  ...place,
  agent: ["VARCHAR", "The agent on whose behalf it was made. Null if the world asked."],
  purpose: [
    "VARCHAR",
    "What it was for, such as `summary`. `discarded` is an attempt that gave no usable reply, with its cause in `finish_reason`. `unplayed` is a reply that has yet to become a turn.",
  ],
  model: ["VARCHAR", "The model that was asked."],
} as const;

export const sideCalls = defineTable({
  name: "side_calls",
  description:
    "One row per model call that is not a turn, such as a summary, an embedding, a supplier's reading of a mail or a discarded attempt.",
  columns: { ...askColumns, ...modelCallColumns },
  read(cursor, emit) {
    /** By request. A turn's has no purpose, and gets a row only for an attempt that is discarded. */
    const unanswered = new Map<number, RowOf<typeof askColumns> & { discarded?: number }>();
    /** Replies that have yet to become turns, as when a run pauses while another seat is to move. */
    const unplayed = new Map<number, RowOf<typeof askColumns & typeof modelCallColumns>>();
    /** By seat and agent. */
    const models = new Map<string, string>();
    return {
      next(record) {
        const { config } = cursor.tally;
        if (record.type === "agent") models.set(`${record.seat}/${record.agent}`, record.model);
        if (record.type === "turn") unplayed.delete(record.request);
        if (record.type === "request") {
          const { id, seat, agent } = record;
          unanswered.set(id, {
            agent,
            purpose: null,
            model: models.get(`${seat}/${agent}`),
            ...cursor.placeOf(record),
          });
        }
        if (record.type === "ask" && (record.question.to === "model" || record.question.to === "embedder")) {
          const { id, agent, question } = record;
          const model = question.to === "model" ? (question.model ?? config.model) : config.embeddings?.model;
          unanswered.set(id, { agent, purpose: question.purpose, model, ...cursor.placeOf(record) });
        }
        if (record.type !== "reply" && record.type !== "vectors" && record.type !== "discarded") return;
        const { discarded = 0, ...ask } = unanswered.get(record.request) ?? {};
        if (!("seat" in ask)) return;
        if (record.type === "discarded") {
          unanswered.set(record.request, { ...ask, discarded: discarded + 1 });
          return emit({ ...ask, purpose: "discarded", ...modelCallOf(asReply(record)) });
        }
        unanswered.delete(record.request);
        const row = { ...ask, ...modelCallOf(asReply(record), discarded) };
        if (ask.purpose === null) unplayed.set(record.request, { ...row, purpose: "unplayed" });
        else emit(row);
      },
      end: () => unplayed.forEach((row) => emit(row)),
    };
  },
});

function asReply(record: RecordOf<"reply" | "vectors" | "discarded">): RecordOf<"reply"> {
  if (record.type === "reply") return record;
  const shared = { type: "reply", parts: [], tokens: 0 } as const;
  return record.type === "vectors"
    ? { ...record, ...shared, usage: { inputTokens: record.inputTokens, outputTokens: 0 } }
    : { ...record, ...shared, parts: record.parts ?? [], finishReason: record.cause };
}
