import { defineTable, place } from "./table.ts";

export const facts = defineTable({
  name: "facts",
  description: "One row per change of a fact. A key's latest row is the truth at that point.",
  columns: {
    ...place,
    key: ["VARCHAR", "The fact's name, such as `cash`."],
    value: ["JSON", "Its new value, with money in minor units. Null if the key no longer holds."],
  },
  read: (cursor, emit) => ({
    next(record) {
      if (record.type !== "facts") return;
      const at = cursor.placeOf(record);
      for (const [key, value] of Object.entries(record.changed)) emit({ key, value, ...at });
    },
  }),
});
