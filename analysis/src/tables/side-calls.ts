import { billOf, type JournalRecord, type RecordOf, type Request } from "@longhaul/journal";
import type { Place } from "./cursor.ts";
import { modelCallColumns, modelCallOf } from "./model-call.ts";
import { defineTable, place, type RowOf } from "./table.ts";

const askColumns = {
  ...place,
  agent: ["VARCHAR", "The agent on whose behalf it was made. Null if the world asked."],
  purpose: [
    "VARCHAR",
    "What it was for, such as `summary`. `discarded` is an attempt that gave no usable reply, with its cause in `finish_reason`. `unplayed` is a reply that has yet to become a turn. `harness` is a harness's call that led to no turn, such as a compaction or a shell command.",
  ],
  model: ["VARCHAR", "The model that was asked."],
} as const;

type Row = RowOf<typeof askColumns & typeof modelCallColumns>;
type Paid = RecordOf<"reply" | "vectors" | "discarded" | "proxied">;

export const sideCalls = defineTable({
  name: "side_calls",
  description:
    "One row per model call that is not a turn, such as a summary, an embedding, a supplier's reading of a mail or a discarded attempt.",
  columns: { ...askColumns, ...modelCallColumns },
  read(cursor, emit) {
    const places = new WeakMap<Request, Place>();
    /** Replies that have yet to become turns, as when a run pauses while another seat is to move. */
    const unplayed = new Map<number, Row>();
    /** For each seat, its harness's model calls in order. Those that have led to a turn leave a gap. */
    const proxied = new Map<string, Array<Row | undefined>>();
    return {
      next(record) {
        if (record.type === "turn") unplayed.delete(record.request);
        const { request } = cursor.reader;
        if (!request) return;
        const { record: asked, model, discarded } = request;
        if (record === asked) places.set(request, cursor.placeOf(asked));
        if (!isPaid(record)) return;
        // A fork pays for the answer to a question that its parent had only asked.
        const row = { agent: asked.agent, model, ...(places.get(request) ?? cursor.placeOf(asked)) };
        if (record.type === "discarded")
          return emit({ ...row, purpose: "discarded", ...modelCallOf(asReply(record)) });
        const ofHarness = proxied.get(asked.seat) ?? [];
        if (record.type === "proxied") {
          ofHarness.push({
            ...row,
            model: record.model,
            purpose: "harness",
            ...modelCallOf(asReply(record)),
          });
          return void proxied.set(asked.seat, ofHarness);
        }
        if (record.type === "reply" && record.harness?.call !== undefined)
          ofHarness[record.harness.call] = undefined;
        const answered = { ...row, ...modelCallOf(asReply(record), discarded) };
        if (asked.type === "request") unplayed.set(asked.id, { ...answered, purpose: "unplayed" });
        else if ("purpose" in asked.question) emit({ ...answered, purpose: asked.question.purpose });
      },
      end() {
        for (const row of [...[...proxied.values()].flat(), ...unplayed.values()]) if (row) emit(row);
      },
    };
  },
});

function isPaid(record: JournalRecord): record is Paid {
  return record.type === "reply" || billOf(record) !== undefined;
}

function asReply(record: Paid): RecordOf<"reply"> {
  if (record.type === "reply") return record;
  if (record.type === "proxied") return { ...record, type: "reply", tokens: 0 };
  const shared = { type: "reply", parts: [], tokens: 0 } as const;
  return record.type === "vectors"
    ? { ...record, ...shared, usage: { inputTokens: record.inputTokens, outputTokens: 0 } }
    : { ...record, ...shared, parts: record.parts ?? [], finishReason: record.cause };
}
