import { commerceEvents } from "@longhaul/commerce/events";
import { dayOf } from "@longhaul/core";
import type { JournalRecord } from "@longhaul/journal";
import { defineTable, place, type RowOf } from "./table.ts";

const asBegun = commerceEvents["business-shifted"].reader(["day", "kind", "subject", "favoured", "reliance"]);
const asAdaptedTo = commerceEvents["shift-adapted-to"].reader(["day"]);

const columns = {
  seat: place.seat,
  kind: ["VARCHAR", "`tastes-move`, `prices-creep` or `rival-opens`, or a plugin's own."],
  day: ["INTEGER", "The day on which it began."],
  subject: ["VARCHAR", "The goods or the supplier that it made worse."],
  favoured: ["VARCHAR", "What tastes moved to."],
  exposed: ["BOOLEAN", "Whether the business then relied on the subject, and so had something to adapt."],
  days_to_adapt: ["INTEGER", "Null if the agent was not exposed, or has not adapted."],
  ended_day: ["INTEGER", "The day on which the next shift of its kind took its place. Null while it holds."],
} as const;

type Row = RowOf<typeof columns> & { readonly day: number };

export const shifts = defineTable({
  name: "shifts",
  description:
    "One row per [shift](obligations.md#shifts). A fork has those that held and were not adapted to when it began, and its own.",
  columns,
  read(_cursor, emit) {
    let rows: Row[] = [];

    function next(record: JournalRecord): void {
      if (record.type !== "event") return;
      const { seat } = record;
      const begun = asBegun(record);
      if (begun) {
        const { day, kind, subject, favoured, reliance } = begun;
        const earlier = rows.findLast((row) => row.seat === seat && row.kind === kind);
        if (earlier) Object.assign(earlier, { ended_day: day });
        rows.push({
          seat,
          kind,
          day,
          subject,
          favoured,
          exposed: reliance > 0,
          days_to_adapt: null,
          ended_day: null,
        });
      }
      const adapted = asAdaptedTo(record);
      const row = adapted && rows.find((each) => each.seat === seat && each.day === adapted.day);
      if (row) Object.assign(row, { days_to_adapt: dayOf(record.time) - row.day });
    }

    return {
      inherit(record) {
        next(record);
        if (record.type === "event")
          rows = rows.filter((row) => row.days_to_adapt === null && row.ended_day === null);
      },
      next,
      end: () => rows.forEach(emit),
    };
  },
});
