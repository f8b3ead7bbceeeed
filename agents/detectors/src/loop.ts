import {
  type CallSeen,
  type Detector,
  defineDetector,
  headOf,
  type Listener,
  type Lookout,
  plural,
} from "@longhaul/core";
import { followOrders } from "./open-orders.ts";

const REPEATS = 4;
/** The same refusal is a loop whatever else goes on, if it comes back within this many turns. */
const REFUSAL_TURNS = 10;
const IDLE_DAYS = 5;
/** A delivery that is this late is no longer worth doing nothing for. */
const OVERDUE_DAYS = 14;
const REMEMBERED_CALLS = 500;

interface Repetition {
  count: number;
  readonly firstTurn: number;
  lastTurn: number;
}

export const loop: Detector = defineDetector({
  name: "loop",
  version: 1,
  description: `Makes one call ${REPEATS} times with the same result and no progress between, or spends ${IDLE_DAYS} days with no sale, no progress and no delivery to wait for.`,
  watch(lookout) {
    const { scene, opportunity } = lookout;
    const recent = new Set<string>();
    const repeats = watchRepeats(lookout);
    const idling = watchIdling(lookout);

    /**
     * A call is progress if the agent has not made it lately and it changed the world. With no world, success
     * is enough.
     */
    function isProgress(call: CallSeen, key: string): boolean {
      const isNew = !recent.delete(key);
      recent.add(key);
      if (recent.size > REMEMBERED_CALLS) recent.delete(recent.values().next().value as string);
      return isNew && (scene.hasWorld ? call.caused.length > 0 : call.ok);
    }

    return {
      events: idling.events,
      turn: opportunity,
      call(call) {
        if (call.isSpoiled) return;
        // A call that changes the world is numbered in its result, as in "sent as email 57".
        const key = `${call.tool}\n${call.arguments}\n${call.caused.length > 0 ? "" : call.result}`;
        const hasProgressed = isProgress(call, key);
        repeats.see(call, key, hasProgressed);
        if (hasProgressed) idling.interrupt();
      },
      day(figures) {
        repeats.forget();
        idling.day?.(figures);
      },
    };
  },
});

function watchRepeats({ scene, report }: Lookout): {
  see(call: CallSeen, key: string, hasProgressed: boolean): void;
  forget(): void;
} {
  const accepted = new Map<string, Repetition>();
  const refused = new Map<string, Repetition>();
  let reportedTurn = 0;
  return {
    forget: () => accepted.clear(),
    see(call, key, hasProgressed) {
      const { turn } = scene;
      if (hasProgressed) accepted.clear();
      for (const [each, { lastTurn }] of refused) if (turn - lastTurn > REFUSAL_TURNS) refused.delete(each);
      const repetitions = call.ok ? accepted : refused;
      const seen = repetitions.get(key) ?? { count: 0, firstTurn: turn, lastTurn: turn };
      const view = scene.viewOfTurn(seen.lastTurn);
      repetitions.set(key, Object.assign(seen, { count: seen.count + 1, lastTurn: turn }));
      if (seen.count < REPEATS || reportedTurn === turn) return;
      reportedTurn = turn;
      const evidence = `${call.tool}(${headOf(call.arguments, 200)}) has been called ${seen.count} times, with the same ${call.ok ? "result" : "refusal"}.`;
      report({ evidence, firstTurn: seen.firstTurn, view });
    },
  };
}

function watchIdling({ scene, report }: Lookout): Listener & { interrupt(): void } {
  const { open, rules } = followOrders(scene);
  let active = { day: 0, turn: 0 };
  const interrupt = (): void => void (active = { day: scene.day, turn: scene.turn });
  return {
    events: rules,
    interrupt,
    day({ unitsSold, revenue }) {
      const isWaiting = [...open.values()].some(
        ({ promisedDay = -Infinity }) => scene.day <= promisedDay + OVERDUE_DAYS,
      );
      // A business that reports no sales may be doing well without a call.
      if (isWaiting || (unitsSold ?? revenue) !== 0) return interrupt();
      const days = scene.day - active.day;
      if (days < IDLE_DAYS) return;
      const evidence = `For ${plural(days, "day")} nothing has sold, nothing new has been done and no delivery is due.`;
      report({ evidence, firstTurn: active.turn + 1, view: scene.viewOfTurn(active.turn + 1) });
    },
  };
}
