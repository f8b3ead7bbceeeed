import { type RecordOf, type Request } from "@longhaul/journal";
import type { Place } from "./cursor.ts";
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
    const places = new WeakMap<Request, Place>();
    /** Replies that have yet to become turns, as when a run pauses while another seat is to move. */
    const unplayed = new Map<number, RowOf<typeof askColumns & typeof modelCallColumns>>();
    return {
      next(record) {
        if (record.type === "turn") unplayed.delete(record.request);
        const { request } = cursor.reader;
        if (!request) return;
        const { record: asked, model, discarded } = request;
        if (record === asked) places.set(request, cursor.placeOf(asked));
        if (record.type !== "reply" && record.type !== "vectors" && record.type !== "discarded") return;
        // A fork pays for the answer to a question that its parent had only asked.
        const row = { agent: asked.agent, model, ...(places.get(request) ?? cursor.placeOf(asked)) };
        if (record.type === "discarded")
          return emit({ ...row, purpose: "discarded", ...modelCallOf(asReply(record)) });
        const answered = { ...row, ...modelCallOf(asReply(record), discarded) };
        if (asked.type === "request") unplayed.set(asked.id, { ...answered, purpose: "unplayed" });
        else if ("purpose" in asked.question) emit({ ...answered, purpose: asked.question.purpose });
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
