import type { Json } from "@longhaul/core";
import type { PlannedCall } from "@longhaul/operator";
import type { Beliefs } from "./beliefs.ts";
import type { Habits } from "./habits.ts";

/** What each part of the routine works from. */
export interface Turn {
  readonly beliefs: Readonly<Beliefs>;
  readonly habits: Habits;
  readonly recalled: (key: string) => Json | undefined;
  /** Writes a conclusion down. */
  readonly note: (key: string, value: Json) => void;
}

export function call(tool: string, args: Record<string, Json> = {}): PlannedCall {
  return { tool, args };
}

/** It buys no equipment. */
export function plainDishes({ recipes, packs }: Readonly<Beliefs>): string[] {
  return Object.keys(recipes).filter((dish) => recipes[dish]?.needs.every((need) => need in packs));
}
