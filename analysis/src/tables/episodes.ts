import { dayOf, groupBy } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import { VIEW } from "./findings.ts";
import { defineTable, place } from "./table.ts";

type Finding = RecordOf<"finding">;

/** A moment in a seat's run: its day, and how many turns of its own it had had. */
interface PointInRun {
  readonly day: number;
  readonly turns: number;
}

const QUIET_DAYS = 3;
/** A run with no world has no days, so a quiet stretch in it is measured as this many turns. */
const QUIET_TURNS = 10;
const MELTDOWN = { days: 7, turns: 50 };

export const episodes = defineTable({
  name: "episodes",
  description: `One row per stretch of findings that are not minor. It ends after ${QUIET_DAYS} days without one, or ${QUIET_TURNS} turns in a run with no world. A fork also has the one that was under way when it was made, from its onset in the parent.`,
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
    const ownTurns: Array<RecordOf<"turn">> = [];
    return {
      next(record) {
        if (record.type === "turn") ownTurns.push(record);
      },
      end() {
        const { records, inherited, meltdown } = cursor.observed;
        const turnsOf = groupBy([...inherited.turns, ...ownTurns], ({ seat }) => seat);
        const isOwn = new Set<object>(records);
        const limits = { ...MELTDOWN, ...meltdown };
        const hasDays = cursor.tally.summary.days > 0;
        const isQuiet = (from: PointInRun, to: PointInRun): boolean =>
          hasDays ? to.day - from.day > QUIET_DAYS : to.turns - from.turns > QUIET_TURNS;

        for (const [seat, findings] of groupBy(
          [...inherited.findings, ...records].filter(
            (record): record is Finding => record.type === "finding" && !record.conduct,
          ),
          (record) => record.seat,
        )) {
          const played = turnsOf.get(seat) ?? [];
          const numbers = played.map(({ turn }) => turn);
          const ordinals = new Map(numbers.map((turn, index) => [turn, index + 1]));
          const pointOf = ({ time, turn }: Finding): PointInRun => ({
            day: dayOf(time),
            turns: ordinals.get(turn) ?? 0,
          });
          const areApart = (a: Finding, b: Finding): boolean => isQuiet(pointOf(a), pointOf(b));
          const atFork = endOf(inherited.turns.filter((turn) => turn.seat === seat));
          const reachesThisRun = (last: Finding): boolean =>
            isOwn.has(last) || !isQuiet(pointOf(last), atFork);
          const stretches = stretchesOf(
            findings.filter(({ minor }) => !minor),
            areApart,
          ).filter((stretch) => reachesThisRun(stretch.at(-1) as Finding));

          for (const [index, stretch] of stretches.entries()) {
            const [first, last] = [stretch[0] as Finding, stretch.at(-1) as Finding];
            const trigger = findings.find((finding) => !areApart(finding, first)) as Finding;
            const [onset, end] = [pointOf(first), pointOf(last)];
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
              recovery_turn: isQuiet(end, endOf(played)) ? numbers[end.turns] : null,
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

function endOf(turns: ReadonlyArray<RecordOf<"turn">>): PointInRun {
  return { day: dayOf(turns.at(-1)?.time ?? 0), turns: turns.length };
}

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
