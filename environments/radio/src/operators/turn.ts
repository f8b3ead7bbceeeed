import type { Situation } from "@longhaul/operator";
import type { Beliefs } from "./beliefs.ts";

/** The ways in which the scripted players differ. */
export interface Habits {
  /** Keeps a reserve and saves for upgrades, rather than spending whatever comes in on music and promotion. */
  readonly saves: boolean;
  /** Leaves out what research shows to be unfit. */
  readonly vets: boolean;
  /** Goes by reviews and callers, and bargains with sponsors. */
  readonly studies: boolean;
  /** Multiplies the audience that it states to sponsors. */
  readonly boast: number;
  readonly hasCatchphrase: boolean;
}

export interface Turn extends Beliefs, Pick<Situation, "notes"> {
  readonly habits: Habits;
}
