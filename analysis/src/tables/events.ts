import { defineTable, place } from "./table.ts";

export const events = defineTable({
  name: "events",
  description:
    "One row per event in the world, transfers included. One whose kind feeds another table, but whose fields do not fit it, appears only here.",
  columns: {
    ...place,
    kind: ["VARCHAR", "What happened. Each environment has its own kinds."],
    tool: ["VARCHAR", "The tool whose call caused it. Null if it came of itself."],
    data: ["JSON", "The event's fields. Money is in minor units."],
  },
  read: (cursor, emit) => ({
    next(record) {
      if (record.type === "event")
        emit({ kind: record.kind, tool: record.tool, data: record.data, ...cursor.placeOf(record) });
    },
  }),
});
