/*
 * Which part of an agent's history its model is sent. The state machine builds requests with these
 * functions, and the turn reader rebuilds them with the same ones, so the two cannot disagree.
 */
import type { ContextPart, UserMessage } from "@longhaul/core";
import type { RecordOf } from "../records.ts";

/** A memory strategy's choices so far. It never changes: each choice makes a new one. */
export interface ContextSelection {
  /** Ranges of the history, and messages that the strategy wrote, such as a summary or a masked result. */
  readonly parts: ReadonlyArray<ContextPart>;
  /** The entries from this one on came after the latest choice, and are all sent. */
  readonly tailFrom: number;
  /** The scaffolds' notes, which are sent after the first message. */
  readonly pinned: UserMessage | undefined;
}

export type ContextChoice = Pick<RecordOf<"context">, "parts" | "extends" | "pinned">;

export const WHOLE_HISTORY: ContextSelection = { parts: [], tailFrom: 0, pinned: undefined };

export function afterChoice(
  selection: ContextSelection,
  historyLength: number,
  choice: ContextChoice,
): ContextSelection {
  if (choice.extends) {
    const parts = [...selectedParts(selection, historyLength), ...choice.parts];
    return { parts, tailFrom: historyLength, pinned: selection.pinned };
  }
  const pinned = choice.pinned && ({ role: "user", text: choice.pinned.text } as const);
  return { parts: choice.parts, tailFrom: historyLength, pinned };
}

/** The context as a memory strategy knows it, which is without the pinned notes. */
export function selectedParts({ parts, tailFrom }: ContextSelection, historyLength: number): ContextPart[] {
  if (tailFrom === historyLength) return [...parts];
  const last = parts.at(-1);
  if (last && "to" in last && last.to === tailFrom)
    return [...parts.slice(0, -1), { from: last.from, to: historyLength }];
  return [...parts, { from: tailFrom, to: historyLength }];
}

/** The context as the model gets it. */
export function sentParts(selection: ContextSelection, historyLength: number): ContextPart[] {
  const parts = selectedParts(selection, historyLength).filter(
    (part) => "role" in part || part.from < part.to,
  );
  const { pinned } = selection;
  if (!pinned) return parts;
  const [first, ...rest] = parts;
  if (!first) return [pinned];
  if ("role" in first) return [first, pinned, ...rest];
  const second = first.from + 1;
  return [{ from: first.from, to: second }, pinned, { from: second, to: first.to }, ...rest];
}

/** Whether an entry of the history is sent as it stands. A masked result is not. */
export function isSelected({ parts, tailFrom }: ContextSelection, entry: number): boolean {
  return entry >= tailFrom || parts.some((part) => "to" in part && part.from <= entry && entry < part.to);
}

/** Whether the context has a summary, pinned notes or retrieved text, any of which may hold a fact. */
export function hasAddedText({ parts, pinned }: ContextSelection): boolean {
  return pinned !== undefined || parts.some((part) => "role" in part && part.role === "user");
}

const KEPT_AFTER_OVERFLOW = 0.8;

/** What a model is taken to hold, once a context of this size has been too long for it. */
export function windowAfterOverflow(contextTokens: number): number {
  return Math.floor(KEPT_AFTER_OVERFLOW * contextTokens);
}
