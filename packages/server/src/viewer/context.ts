import { visibleText } from "@longhaul/core";
import type { ContextSelection } from "@longhaul/journal";
import type { Context } from "./shapes.ts";

const MOST_ADDED_TEXTS = 40;

/**
 * A context in terms of turns, which is how the page shows it. `turnOfEntry` is the agent's, and
 * `began` is the last turn that anybody had played when the agent's history began.
 */
export function contextInTurns(
  { parts, tailFrom, pinned }: ContextSelection,
  turnOfEntry: ReadonlyArray<number>,
  began: number,
): Context {
  const stretches: Array<readonly [first: number, last: number]> = [];
  const masked = new Set<number>();
  const added = pinned ? [pinned.text] : [];
  for (const part of parts) {
    if ("to" in part) {
      const turns = turnOfEntry.slice(part.from, part.to).filter((turn) => turn > 0);
      if (turns.length > 0) stretches.push([turns[0] as number, turns.at(-1) as number]);
    } else if (part.role === "tool") {
      // A result that the strategy wrote stands in for one of the turn just before it.
      masked.add(stretches.at(-1)?.[1] ?? 0);
    } else added.push(visibleText(part));
  }
  const after = turnOfEntry.findLast((turn, entry) => turn > 0 && entry < tailFrom) ?? began;
  return { stretches, after, masked: [...masked], added: added.slice(-MOST_ADDED_TEXTS) };
}
