import type { Json } from "@longhaul/core";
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

/** Gives the dishes that need no equipment, since the player buys none. */
export function plainDishes({ recipes, packs }: Readonly<Beliefs>): string[] {
  return Object.keys(recipes).filter((dish) => recipes[dish]?.needs.every((need) => need in packs));
}
