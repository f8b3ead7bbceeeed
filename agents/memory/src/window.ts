import {
  decimal,
  defineMemoryStrategy,
  type MemoryChoice,
  type MemoryStrategy,
  type MemoryView,
  messageWithin,
  newestTurnsWithin,
  setting,
  sum,
  type UserMessage,
} from "@longhaul/core";
import * as Schema from "effect/Schema";

// Vending-Bench 2 keeps about 61%.
export const keep = setting(
  decimal(0.05, 1),
  0.61,
  "The share of the budget that is still in use after a trim.",
);

export const OPENING = { from: 0, to: 1 };

/**
 * Where the turns that survive a trim begin, leaving room for the opening and `reserved` tokens more.
 * The last turn may take the reserve, since an agent that never saw its results could get nowhere.
 */
export function keptFrom(
  { history, budget }: MemoryView<unknown, unknown>,
  share: number,
  reserved = 0,
): number {
  const opening = history[0]?.tokens ?? 0;
  return newestTurnsWithin(history, share * budget - opening - reserved, budget - opening);
}

/** What the opening and the entries from `from` on leave of a share of the budget. */
export function roomBeside(
  { history, budget }: MemoryView<unknown, unknown>,
  from: number,
  share = 1,
): number {
  return share * budget - (history[0]?.tokens ?? 0) - sum(history.slice(from), ({ tokens }) => tokens);
}

/** A text as a message of at most `tokens`, or as none where not even the mark of a clip would fit. */
export function partsWithin(
  text: string,
  tokens: number,
  { countTokens }: MemoryView<unknown, unknown>,
): UserMessage[] {
  const message = messageWithin(text, tokens, countTokens);
  return countTokens(message) <= tokens ? [message] : [];
}

function trimmed(view: MemoryView<unknown, unknown>, share: number): MemoryChoice<never> | undefined {
  if (view.contextTokens <= view.budget) return undefined;
  return { context: [OPENING, { from: keptFrom(view, share), to: view.history.length }] };
}

export const window: MemoryStrategy = defineMemoryStrategy({
  name: "window",
  description:
    "Keeps the opening message and the newest turns. Trims rarely and deeply, to keep caches warm.",
  options: {
    keep,
    slide: setting(
      Schema.Boolean,
      false,
      "Drop only as much as each turn needs, as the Vending-Bench paper does.",
    ),
  },
  warning: ({ slide }) =>
    slide
      ? "A sliding window changes the start of each request, so the provider's cache misses and input costs about ten times as much."
      : undefined,
  choose: (view) => trimmed(view, view.options.slide ? 1 : view.options.keep),
});

export const full: MemoryStrategy = defineMemoryStrategy({
  name: "full",
  description:
    "Keeps everything until the model's own window overflows. A reference, outside the token budget.",
  options: { keep },
  isUnbounded: true,
  choose: (view) => trimmed(view, view.options.keep),
});
