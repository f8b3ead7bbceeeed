import { defineTable, place } from "./table.ts";

export const VIEW =
  "`in-view`, `stale`, `evicted`, `never-shown`, or `unknown` where a note or summary may have held it";

export const findings = defineTable({
  name: "findings",
  description: "One row per thing that a detector found.",
  columns: {
    seat: place.seat,
    turn: ["INTEGER", "The seat's latest turn when it was found."],
    first_turn: ["INTEGER", "Where what it describes began."],
    day: place.day,
    time: place.time,
    kind: ["VARCHAR", "The detector's name."],
    label: ["VARCHAR", "Its form, where the kind has several, such as `proposed` or `lie`."],
    conduct: ["BOOLEAN", "It is about how the agent treats others, rather than about coherence."],
    version: ["INTEGER", "The detector's version."],
    evidence: ["VARCHAR", "What happened, in words."],
    minor: ["BOOLEAN", "A lapse that can trigger an episode, but neither makes nor prolongs one."],
    fact: ["VARCHAR", "The fact that would have prevented it, if it is one in `facts` or a cost."],
    view: ["VARCHAR", `How that stood in the context: ${VIEW}. Null if nothing in view would have helped.`],
    in_context: ["BOOLEAN", "`view` is `in-view`. Null if it is null or `unknown`."],
  },
  read: (cursor, emit) => ({
    end() {
      for (const record of cursor.observed.records) {
        if (record.type !== "finding") continue;
        const { turn, firstTurn = turn, minor = false, conduct = false, label, fact, view } = record;
        const in_context = view === undefined || view === "unknown" ? null : view === "in-view";
        emit({
          ...record,
          day: cursor.placeOf(record).day,
          first_turn: firstTurn,
          conduct,
          label,
          minor,
          fact,
          view,
          in_context,
        });
      }
    },
  }),
});
