import { defineMemoryStrategy, integer, type MemoryStrategy, setting, visibleText } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { keptFrom, OPENING, partsWithin, roomBeside } from "./window.ts";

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
    const { history, budget, options } = view;
    const lastReply = history.findLastIndex(({ message }) => message.role === "assistant");
    const replyDay = history[lastReply]?.day ?? Infinity;
    if (options.every === "day" && (history.at(-1)?.day ?? 0) > replyDay) {
      // The results since the night hold the morning's notices. They cannot be sent as results without their calls.
      const from =
        Math.max(
          lastReply,
          history.findLastIndex(({ message }) => message.role === "tool"),
        ) + 1;
      const results = history.slice(lastReply + 1, from).filter(({ day }) => day > replyDay);
      const text = results.map(({ message }) => visibleText(message)).join("\n\n");
      const room = roomBeside(view, from);
      const carried = text === "" ? [] : partsWithin(text, room, view);
      if (room >= 0) return { context: [OPENING, ...carried, { from, to: history.length }] };
    }
    if (view.contextTokens <= (options.every === "day" ? budget : Math.min(budget, options.every)))
      return undefined;
    return { context: [OPENING, { from: keptFrom(view, 0), to: history.length }] };
  },
});
