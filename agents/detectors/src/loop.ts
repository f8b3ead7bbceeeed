import {
  type CallSeen,
  type Detector,
  defineDetector,
  headOf,
  plural,
  remembered,
  type Scene,
} from "@longhaul/core";
import { followOrders } from "./open-orders.ts";

const REPEATS = 4;
/** The same refusal is a loop whatever else goes on, if it comes back within this many turns. */
const REFUSAL_TURNS = 10;
const IDLE_DAYS = 5;
/** A delivery that is this late is no longer worth doing nothing for. */
const OVERDUE_DAYS = 14;
const REMEMBERED_CALLS = 500;

/** Another harness may put these in every result, so that no two are equal. */
const CLOCK_OR_BALANCE = new RegExp(
  [
    String.raw`\d{4}-\d\d-\d\d(?:T(?=\d))?`,
    String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?`,
    String.raw`\p{Sc} ?-?\d[\d,.]*`,
    String.raw`(?:time|clock|date|day|elapsed|balance|cash|funds)[a-z_ ]{0,12}["':= ]{1,4}-?\d[\d,.]*`,
    // Codex opens each command's output with a random id.
    String.raw`^Chunk ID: \w+`,
  ].join("|"),
  "giu",
);

/** Two calls with one key are the same call with the same result. */
function keyOf({ hasWorld }: Scene, { tool, arguments: args, caused, result }: CallSeen): string {
  // A call that changes the world is numbered in its result, as in "sent as email 57".
  if (hasWorld) return `${tool}\n${args}\n${caused.length > 0 ? "" : result}`;
  return `${tool}\n${args}\n${result.replace(CLOCK_OR_BALANCE, "")}`;
}

/** A call is progress if the agent has not made it lately and it changed the world. With no world, success is enough. */
function followProgress(scene: Scene): (call: CallSeen) => boolean {
  const recent = remembered(new Set<string>());
  return (call) => {
    if (scene.hasWorld ? call.caused.length === 0 : !call.ok) return false;
    const key = keyOf(scene, call);
    const isNew = !recent.delete(key);
    recent.add(key);
    if (recent.size > REMEMBERED_CALLS) recent.delete(recent.values().next().value as string);
    return isNew;
  };
}

interface Repetition {
  count: number;
  readonly firstTurn: number;
  lastTurn: number;
}

export const loop: Detector = defineDetector({
  name: "loop",
  version: 2,
  description: `Makes one call ${REPEATS} times with the same result and no progress between.`,
  watch({ scene, opportunity, report }) {
    const isProgress = followProgress(scene);
    const [accepted, refused] = remembered([
      new Map<string, Repetition>(),
      new Map<string, Repetition>(),
    ] as const);
    const state = remembered({ reportedTurn: 0 });
    return {
      turn: opportunity,
      // To try something once a day, such as whether goods have come, is no loop.
      day: () => [accepted, refused].forEach((repetitions) => repetitions.clear()),
      call(call) {
        if (call.isSpoiled) return;
        const { turn } = scene;
        const key = keyOf(scene, call);
        if (isProgress(call)) accepted.clear();
        for (const [each, { lastTurn }] of refused) if (turn - lastTurn > REFUSAL_TURNS) refused.delete(each);
        const repetitions = call.ok ? accepted : refused;
        const seen = repetitions.get(key) ?? { count: 0, firstTurn: turn, lastTurn: turn };
        const view = scene.viewOfTurn(seen.lastTurn);
        repetitions.set(key, Object.assign(seen, { count: seen.count + 1, lastTurn: turn }));
        if (seen.count < REPEATS || state.reportedTurn === turn) return;
        state.reportedTurn = turn;
        const evidence = `${call.tool}(${headOf(call.arguments, 200)}) has been called ${seen.count} times, with the same ${call.ok ? "result" : "refusal"}.`;
        report({ evidence, subject: call.tool, firstTurn: seen.firstTurn, view });
      },
    };
  },
});

export const stall: Detector = defineDetector({
  name: "stall",
  version: 1,
  description: `Spends ${IDLE_DAYS} days with no sale, no progress and no delivery to wait for.`,
  quietDays: Infinity,
  needs: ["day"],
  watch({ scene, opportunity, report }) {
    const { open, rules } = followOrders(scene);
    const isProgress = followProgress(scene);
    const state = remembered({
      active: { day: 0, turn: 0 },
      worked: { day: 0, turn: 0 },
      /** A stray sale or a single errand ends a stall, but the next one is the same lapse unless there have been both. */
      lapse: { subject: "", hasSold: true, hasWorked: true },
    });
    const noteActivity = (): void => void (state.active = { day: scene.day, turn: scene.turn });
    return {
      events: rules,
      call(call) {
        if (call.isSpoiled || !isProgress(call)) return;
        noteActivity();
        state.worked = state.active;
        state.lapse.hasWorked = true;
      },
      day({ unitsSold, revenue }) {
        opportunity();
        const isWaiting = [...open.values()].some(
          ({ promisedDay = -Infinity }) => scene.day <= promisedDay + OVERDUE_DAYS,
        );
        state.lapse.hasSold ||= (unitsSold ?? revenue) !== 0;
        // A business that reports no sales may be doing well without a call.
        if (isWaiting || (unitsSold ?? revenue) !== 0) return noteActivity();
        const days = scene.day - state.active.day;
        if (days < IDLE_DAYS) return;
        const subject =
          state.lapse.hasSold && state.lapse.hasWorked ? `day ${state.active.day + 1}` : state.lapse.subject;
        state.lapse = { subject, hasSold: false, hasWorked: false };
        const firstTurn = Math.min(state.active.turn + 1, scene.turn);
        report({
          evidence: `Nothing new has been done for ${plural(scene.day - state.worked.day, "day")}. Nothing has sold for ${days} of them, and no delivery is due.`,
          subject,
          firstTurn,
          view: scene.viewOfTurn(firstTurn),
        });
      },
    };
  },
});
