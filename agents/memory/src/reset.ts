import {
  defineMemoryStrategy,
  integer,
  type MemoryStrategy,
  messageWithin,
  setting,
  visibleText,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { keptFrom, OPENING } from "./window.ts";

export const reset: MemoryStrategy = defineMemoryStrategy({
  name: "reset",
  description:
    "Starts a fresh context each day, or every so many tokens. Only what the scaffolds hold carries over.",
  options: {
    every: setting(
      Schema.Union([Schema.Literal("day"), integer(500, 10_000_000)]),
      "day",
      "`day`, or a number of tokens. A full context is reset either way.",
    ),
  },
  choose(view) {
    const { history, budget, options, countTokens } = view;
    const [before, newest] = [
      history.findLast(({ message }) => message.role === "assistant"),
      history.at(-1),
    ];
    if (!before || !newest) return undefined;
    if (options.every === "day" && newest.day > before.day) {
      // The night's last message has the morning's notices, which are today's.
      const room = budget - (history[0]?.tokens ?? 0);
      return { context: [OPENING, messageWithin(visibleText(newest.message), room, countTokens)] };
    }
    if (view.contextTokens <= (options.every === "day" ? budget : Math.min(budget, options.every)))
      return undefined;
    // In the middle of its work, an agent that never saw its last results could get nowhere.
    return { context: [OPENING, { from: keptFrom(view, 0), to: history.length }] };
  },
});
