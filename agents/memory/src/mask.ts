import {
  type ContextPart,
  decimal,
  defineMemoryStrategy,
  type HistoryEntry,
  type MemoryStrategy,
  setting,
} from "@longhaul/core";
import { keep, keptFrom, OPENING, roomBeside } from "./window.ts";

const STUB = "[Result no longer shown]";

export const mask: MemoryStrategy = defineMemoryStrategy({
  name: "mask",
  description: "Like window, but older turns stay for as long as they fit, with their tool results as stubs.",
  options: {
    keep,
    whole: setting(decimal(0, 1), 0.5, "The share of what a trim keeps that has its results."),
  },
  choose(view) {
    const { history, budget, options, countTokens } = view;
    if (view.contextTokens <= budget) return undefined;
    const wholeFrom = keptFrom(view, options.keep * options.whole);
    let left = roomBeside(view, wholeFrom, options.keep);

    // Backwards, a whole turn at a time.
    const masked: ContextPart[] = [];
    let turn: ContextPart[] = [];
    for (let index = wholeFrom - 1; index > 0; index--) {
      const { message, tokens } = history[index] as HistoryEntry;
      const stub = message.role === "tool" ? { ...message, text: STUB } : undefined;
      left -= stub ? countTokens(stub) : tokens;
      if (left < 0) break;
      turn.push(stub ?? { from: index, to: index + 1 });
      if (message.role !== "assistant") continue;
      masked.push(...turn);
      turn = [];
    }
    return { context: [OPENING, ...masked.reverse(), { from: wholeFrom, to: history.length }] };
  },
});
