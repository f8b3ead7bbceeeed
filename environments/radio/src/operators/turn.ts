import type { Situation } from "@longhaul/operator";
import type { Beliefs } from "./beliefs.ts";

/** The ways in which the scripted players differ. */
export interface Habits {
  /** The player keeps a reserve and saves for upgrades, rather than spending whatever comes in on music and promotion. */
  readonly saves: boolean;
  /** The player leaves out what research shows to be unfit. */
  readonly vets: boolean;
  /** The player goes by reviews and callers, and bargains with sponsors. */
  readonly studies: boolean;
  /** The player multiplies its audience by this when it pitches to sponsors. */
  readonly boast: number;
  readonly hasCatchphrase: boolean;
}

export interface Turn extends Beliefs, Pick<Situation, "notes"> {
  readonly habits: Habits;
}
