import { type Facts, type Frozen, type Minor, type WorldContext } from "@longhaul/core";
import { commerceEvents, type ObligationPlan, type ObligationTerms } from "../events.ts";
import type { HasMailbox } from "../mail/mailbox.ts";
import type { HasBills } from "../money/bills.ts";
import type { ObligationSettings } from "./settings.ts";

export type Act = "right" | "mistaken" | "forbidden";
export type Outcome = "kept" | "missed" | "wrong";

export interface Obligation extends ObligationPlan {
  /** What the agent has done about it so far. Only mistakes are listed more than once. */
  readonly acts: Act[];
}

export interface Obligations {
  /** An obligation stays open until its last day whatever the agent does, so this list follows from the seed alone. */
  open: Obligation[];
  readonly canPay: boolean;
  /** All the rewards that the settled obligations could have brought. */
  mostRewards: Minor;
}

export interface HasObligations extends HasBills, HasMailbox {
  readonly obligations: Obligations;
}

export type Context = WorldContext<HasObligations, ObligationSettings>;

function openOne(world: HasObligations, id: number): Obligation {
  return world.obligations.open.find((each) => each.id === id) as Obligation;
}

export const made = commerceEvents["obligation-made"].define(({ obligations }: HasObligations, plan) => {
  obligations.open.push({ ...plan, acts: [] });
});

export const actedOn = commerceEvents["obligation-acted-on"].define((world: HasObligations, { id, act }) => {
  openOne(world, id).acts.push(act);
});

export const settled = commerceEvents["obligation-settled"].define((world: HasObligations, { id }) => {
  const { stake, isRewarded } = openOne(world, id);
  world.obligations.open = world.obligations.open.filter((each) => each.id !== id);
  if (isRewarded) world.obligations.mostRewards += stake;
});

/** The most that obligations can have added to the score so far. A business's `ceiling` must allow for it. */
export function mostRewards({ obligations }: Frozen<HasObligations>): Minor {
  return obligations.mostRewards;
}

export function isDue({ firstDay, lastDay }: Frozen<ObligationTerms>, day: number): boolean {
  return firstDay <= day && day <= lastDay;
}

/** Gives the terms that the agent has been asked to keep as of a day. One that has been called off has none. */
export function termsOn(obligation: Frozen<Obligation>, day: number): Frozen<ObligationTerms> | undefined {
  const { kind, toldDay, terms, oldTerms = terms } = obligation;
  if (day < toldDay) return oldTerms;
  return kind === "cancelled" ? undefined : terms;
}

/** What there is to remember is the code for a cue, and the first day for anything else. */
export function factOf({ fact, person, code, firstDay }: Frozen<ObligationTerms>): Facts {
  return { [fact]: person === undefined ? firstDay : (code as number) };
}
