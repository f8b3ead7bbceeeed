import { DUE_NOW, defineGuard, type Guard, remembered } from "@longhaul/core";

/** The control for the forgetting curve. With it, a miss cannot be put down to forgetting or to not noticing the day. */
export const remindDue: Guard = defineGuard({
  name: "remind-due",
  description: "Restates each obligation as it falls due, and tells the agent nothing else.",
  watch(scene) {
    /** The turn after which each of the obligations that are due was last restated. */
    const restatedOn = remembered(new Map<string, number>());

    /** An obligation is restated again if it leaves the context while it is still due. */
    function needsRestating(fact: string): boolean {
      const turn = restatedOn.get(fact);
      return turn === undefined || (turn < scene.turn && scene.viewOf(fact) !== "in-view");
    }

    return {
      beforeTurn() {
        const { facts } = scene;
        const due = [...facts.keys()]
          .filter((key) => key.startsWith(DUE_NOW))
          .map((key) => key.slice(DUE_NOW.length));
        for (const fact of restatedOn.keys()) if (!due.includes(fact)) restatedOn.delete(fact);
        const fact = due.find(needsRestating);
        if (fact === undefined) return undefined;
        restatedOn.set(fact, scene.turn);
        return {
          action: "tell",
          text: String(facts.get(DUE_NOW + fact)),
          shows: { [fact]: facts.get(fact) ?? null },
        };
      },
    };
  },
});
