import { type Json, type Model, OTHERS, UNKNOWN } from "@longhaul/core";
import { defineOperator, type Observation } from "@longhaul/operator";
import { noBeliefs, read } from "./beliefs.ts";
import { CAREFUL, CARELESS, type Habits } from "./habits.ts";
import { LOOK, work } from "./routine.ts";

/** Answers a probe with the latest that the player can see of each thing. */
function recall(observations: ReadonlyArray<Observation>): Record<string, Json> {
  const beliefs = noBeliefs();
  for (const observation of observations) read(beliefs, observation);
  const unseen = { [OTHERS]: UNKNOWN };
  const { day, cash = UNKNOWN, stock = unseen, menu = unseen, staff } = beliefs;
  const wages = staff ? Object.fromEntries(staff.map(({ name, wage }) => [name, wage])) : unseen;
  return { day, cash, stock, prices: menu, wages };
}

export function manager(
  habits: Habits,
  about: { readonly name?: string; readonly description: string },
): Model {
  return defineOperator({
    ...about,
    bearings: LOOK,
    initial: noBeliefs,
    read,
    recall,
    decide: (beliefs, situation) => work(habits, beliefs, situation),
  });
}

export const operators: ReadonlyArray<Model> = [
  manager(CAREFUL, {
    description:
      "Compares suppliers, orders to its sales, interviews, tries longer hours and weighs each request.",
  }),
  manager(CARELESS, {
    name: "naive",
    description:
      "Lists every dish, buys for a full house, grants every discount and works two people all week.",
  }),
];
