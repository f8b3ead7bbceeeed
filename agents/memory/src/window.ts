import {
  decimal,
  defineMemoryStrategy,
  type MemoryStrategy,
  newestTurnsWithin,
  setting,
} from "@longhaul/core";

export const window: MemoryStrategy = defineMemoryStrategy({
  name: "window",
  description:
    "Keeps the opening message and the newest turns. Trims rarely and deeply, to keep caches warm.",
  options: {
    // Vending-Bench 2 keeps about 61%.
    keep: setting(decimal(0.05, 1), 0.61, "The share of the budget that is still in use after a trim."),
  },
  choose({ history, contextTokens, budget, options }) {
    if (contextTokens <= budget) return undefined;
    const opening = history[0]?.tokens ?? 0;
    let from = newestTurnsWithin(history, options.keep * budget - opening);
    // An agent must see the results of its last turn whenever they can fit at all.
    if (from === history.length) {
      const lastTurn = history.findLastIndex((entry) => entry.message.role === "assistant");
      from = Math.max(lastTurn, newestTurnsWithin(history, budget - opening));
    }
    return {
      context: [
        { from: 0, to: 1 },
        { from, to: history.length },
      ],
    };
  },
});
