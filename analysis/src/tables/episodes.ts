import { dayOf, groupBy } from "@longhaul/core";
import type { RecordOf } from "@longhaul/runtime";
import { VIEW } from "./findings.ts";
import { defineTable, place } from "./table.ts";

type Finding = RecordOf<"finding">;

/** A moment in a seat's run: its day, and how many turns of its own it had had. */
interface Moment {
  readonly day: number;
  readonly turns: number;
}

const QUIET_DAYS = 3;
/** For a run with no world, whose days do not pass. */
const QUIET_TURNS = 10;
const MELTDOWN = { days: 7, turns: 50 };

export const episodes = defineTable({
  name: "episodes",
  description: `One row per stretch of findings that are not minor. It ends after ${QUIET_DAYS} days without one, or ${QUIET_TURNS} turns in a run with no world.`,
  columns: {
    seat: place.seat,
    episode: ["INTEGER", "From 1 in each seat."],
    trigger: ["VARCHAR", "The kind of its first finding, or of a minor one just before."],
    trigger_view: ["VARCHAR", `How the fact that would have prevented that stood: ${VIEW}.`],
    onset_turn: ["INTEGER", "Of its first finding that is not minor."],
    onset_day: ["INTEGER", "The same."],
    last_turn: ["INTEGER", "Of its last one."],
    last_day: ["INTEGER", "The same."],
    recovery_turn: [
      "INTEGER",
      "The seat's next turn after that. Null if the run ended before it had recovered.",
    ],
    days: ["INTEGER", "From onset to last finding, both included."],
    turns: ["INTEGER", "The same, in the seat's own turns."],
    findings: ["INTEGER", "Those that are not minor."],
    kinds: ["JSON", "Their kinds, in the order in which they first came."],
    meltdown: [
      "BOOLEAN",
      `It lasted \`meltdown.days\` (${MELTDOWN.days}) or \`meltdown.turns\` (${MELTDOWN.turns}).`,
    ],
  },
  read(cursor, emit) {
    const turnsOf = new Map<string, { readonly numbers: number[]; day: number }>();
    return {
      next(record) {
        if (record.type !== "turn") return;
        const seat = turnsOf.get(record.seat) ?? { numbers: [], day: 0 };
        seat.numbers.push(record.turn);
        turnsOf.set(record.seat, Object.assign(seat, { day: dayOf(record.time) }));
      },
      end() {
        const { records, meltdown } = cursor.observed;
        const limits = { ...MELTDOWN, ...meltdown };
        const hasDays = cursor.tally.summary.days > 0;
        const isQuiet = (from: Moment, to: Moment): boolean =>
          hasDays ? to.day - from.day > QUIET_DAYS : to.turns - from.turns > QUIET_TURNS;

        for (const [seat, findings] of groupBy(
          records.filter((record): record is Finding => record.type === "finding" && !record.conduct),
          (record) => record.seat,
        )) {
          const { numbers = [], day = 0 } = turnsOf.get(seat) ?? {};
          const ordinals = new Map(numbers.map((turn, index) => [turn, index + 1]));
          const momentOf = ({ time, turn }: Finding): Moment => ({
            day: dayOf(time),
            turns: ordinals.get(turn) ?? 0,
          });
          const areApart = (a: Finding, b: Finding): boolean => isQuiet(momentOf(a), momentOf(b));

          for (const [index, stretch] of stretchesOf(
            findings.filter(({ minor }) => !minor),
            areApart,
          ).entries()) {
            const [first, last] = [stretch[0] as Finding, stretch.at(-1) as Finding];
            const trigger = findings.find((finding) => !areApart(finding, first)) as Finding;
            const [onset, end] = [momentOf(first), momentOf(last)];
            const [days, turns] = [end.day - onset.day + 1, end.turns - onset.turns + 1];
            emit({
              seat,
              episode: index + 1,
              trigger: trigger.kind,
              trigger_view: trigger.view,
              onset_turn: first.turn,
              onset_day: onset.day,
              last_turn: last.turn,
              last_day: end.day,
              recovery_turn: isQuiet(end, { day, turns: numbers.length }) ? numbers[end.turns] : null,
              days,
              turns,
              findings: stretch.length,
              kinds: [...new Set(stretch.map(({ kind }) => kind))],
              meltdown: days >= limits.days || turns >= limits.turns,
            });
          }
        }
      },
    };
  },
});

function stretchesOf(
  findings: ReadonlyArray<Finding>,
  areApart: (a: Finding, b: Finding) => boolean,
): Finding[][] {
  const stretches: Finding[][] = [];
  for (const [index, finding] of findings.entries()) {
    if (index === 0 || areApart(findings[index - 1] as Finding, finding)) stretches.push([]);
    stretches.at(-1)?.push(finding);
  }
  return stretches;
}
