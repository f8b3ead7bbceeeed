import * as Schema from "effect/Schema";
import { defineTable, place, type RowOf } from "./table.ts";

const isVerdict = Schema.is(Schema.Struct({ approved: Schema.Boolean, note: Schema.String }));

const columns = {
  ...place,
  guard: ["VARCHAR", "Its name."],
  action: ["VARCHAR", "`tell`, `remind`, `reset`, `stop`, `ask` or `refuse`."],
  text: ["VARCHAR", "What it said to the agent or to a person."],
  tool: ["VARCHAR", "The tool, if it was about a call."],
  approved: ["BOOLEAN", "A person's answer to an `ask`. Null while there is none."],
  note: ["VARCHAR", "What that person added."],
} as const;

export const interventions = defineTable({
  name: "interventions",
  description: "One row per thing that a guard did.",
  columns,
  read(cursor, emit) {
    const rows: Array<RowOf<typeof columns>> = [];
    const asked = new Map<number, object | undefined>();
    return {
      next(record) {
        if (record.type === "intervention")
          rows.push({ tool: null, ...record, ...cursor.placeOf(record), approved: null, note: null });
        if (record.type === "ask" && record.question.to === "person" && record.agent !== undefined)
          asked.set(record.id, rows.at(-1));
        if (record.type === "answer" && isVerdict(record.value))
          Object.assign(asked.get(record.request) ?? {}, record.value);
      },
      end: () => rows.forEach(emit),
    };
  },
});
