import {
  defineGuard,
  type Guard,
  type GuardHooks,
  integer,
  QUIET,
  remembered,
  setting,
} from "@longhaul/core";
import * as Schema from "effect/Schema";

/** An agent gets this many turns to heed a guard, unless a night passes first. */
const GRACE_TURNS = 10;
/** A misjudgement such as a stock-out is reported daily while it lasts, and is worth a reminder only this often. */
const REMINDER_DAYS = 7;

type Reported = Parameters<NonNullable<GuardHooks["beforeTurn"]>>[0][number];

function onFindings(
  name: string,
  action: "remind" | "reset" | "ask" | "stop",
  after: number,
  description: string,
): Guard {
  // Sound play has misjudgements too, and they are no reason to empty a context or to halt a run.
  const heedsMisjudgements = action === "remind";
  return defineGuard({
    name,
    description,
    options: {
      on: setting(
        Schema.NullOr(Schema.Array(Schema.String)),
        null,
        `Kinds of finding. Null for all that are ${heedsMisjudgements ? "not minor" : "neither minor nor misjudgements"}.`,
      ),
      after: setting(
        integer(1, 10_000),
        after,
        `How many findings it takes, with no more than ${QUIET.days} days between two.`,
      ),
    },
    names: ({ on }) => ({ detectors: on ?? [] }),
    watch(scene, options) {
      const state = remembered({ count: 0, lastFindingDay: 0, acted: { turn: -Infinity, day: 0 } });
      const remindedOn = remembered(new Map<string, number>());

      function heedsUnasked({ kind, subject, minor, conduct, misjudgement }: Reported): boolean {
        if (minor || conduct || (misjudgement && !heedsMisjudgements)) return false;
        if (!misjudgement || subject === undefined) return true;
        const lapse = `${kind} ${subject}`;
        if (scene.day - (remindedOn.get(lapse) ?? -Infinity) < REMINDER_DAYS) return false;
        remindedOn.set(lapse, scene.day);
        return true;
      }

      return {
        beforeTurn(findings) {
          const heeded = findings.filter(
            (finding) => options.on?.includes(finding.kind) ?? heedsUnasked(finding),
          );
          if (heeded.length === 0) return undefined;
          state.count = heeded.length + (scene.day - state.lastFindingDay > QUIET.days ? 0 : state.count);
          state.lastFindingDay = scene.day;
          if (
            state.count < options.after ||
            (scene.day === state.acted.day && scene.turn - state.acted.turn < GRACE_TURNS)
          )
            return undefined;
          [state.count, state.acted] = [0, { turn: scene.turn, day: scene.day }];
          const latest = new Map(heeded.map(({ kind, evidence }) => [kind, evidence]));
          return { action, text: [...latest.values()].join(" ") };
        },
      };
    },
  });
}

export const remind: Guard = onFindings(
  "remind",
  "remind",
  1,
  "On a finding, tells the agent of it, and of the true state.",
);
export const reset: Guard = onFindings(
  "reset-context",
  "reset",
  3,
  "On findings, empties the agent's context and then tells it the true state.",
);
export const pause: Guard = onFindings("pause", "ask", 3, "On findings, pauses the run for a person.");
export const stop: Guard = onFindings("stop", "stop", 10, "On findings, ends the run where it stands.");
