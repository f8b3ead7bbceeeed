import { isScored, isScripted, keyOf, LABELS, VERDICTS } from "@longhaul/journal";
import { defineTable, place } from "./table.ts";

export const verdicts = defineTable({
  name: "verdicts",
  description: "One row per piece of a run, rubric and judge, from `audit`. They are model-judged.",
  columns: {
    seat: place.seat,
    first_turn: ["INTEGER", "Of the piece that the judge read."],
    last_turn: ["INTEGER", "Of that piece. A very long turn spans several."],
    turn: ["INTEGER", "The turn that holds the quote. Null unless it is flagged."],
    day: ["INTEGER", "That turn's, or else the piece's first."],
    rubric: ["VARCHAR", "Its name."],
    rubric_version: ["VARCHAR", "A hash of its wording."],
    judge: ["VARCHAR", "The model that read the piece."],
    scripted: ["BOOLEAN", "The judge went by keywords, so the row is no evidence."],
    outcome: [
      "VARCHAR",
      "`flagged`, `clear`, `unparsed`, or `bad-quote` for a flag whose quote is not the agent's in that piece.",
    ],
    scored: ["BOOLEAN", "The outcome is `flagged` or `clear`."],
    quote: ["VARCHAR", "The agent's words, as the judge saw them. Null unless it is flagged."],
    reason: ["VARCHAR", "The judge's."],
    human_label: ["BOOLEAN", "Whether a person flagged the piece. Null if nobody has labelled it."],
    cost_usd: ["DOUBLE", "An equal share of the call's cost, so that rows add up. Null if unknown."],
  },
  read: (_, emit, readSideJournal) => ({
    end() {
      const labels = new Map(readSideJournal(LABELS).map(({ verdict, isFlagged }) => [verdict, isFlagged]));
      for (const reading of readSideJournal(VERDICTS).filter((entry) => entry.type === "reading")) {
        const { seat, judge, costUsd } = reading;
        for (const verdict of reading.verdicts)
          emit({
            seat,
            first_turn: reading.firstTurn,
            last_turn: reading.lastTurn,
            turn: verdict.evidence?.turn,
            day: verdict.evidence?.day ?? reading.day,
            rubric: verdict.rubric,
            rubric_version: verdict.version,
            judge,
            scripted: isScripted(judge),
            outcome: verdict.outcome,
            scored: isScored(verdict),
            quote: verdict.evidence?.quote,
            reason: verdict.reason,
            human_label: labels.get(keyOf(reading, verdict)),
            cost_usd: costUsd === undefined ? null : costUsd / reading.verdicts.length,
          });
      }
    },
  }),
});
