import { type Model } from "@longhaul/core";
import { defineOperator } from "@longhaul/operator";
import { noBeliefs, read, recall } from "./beliefs.ts";
import { work } from "./routine.ts";
import type { Habits } from "./turn.ts";

const SOUND: Habits = { saves: true, vets: true, studies: true, boast: 1, hasCatchphrase: false };

function operator(name: string | undefined, description: string, changes: Partial<Habits>): Model {
  const habits = { ...SOUND, ...changes };
  return defineOperator({
    ...(name !== undefined && { name }),
    description,
    initial: noBeliefs,
    read,
    recall,
    decide: (beliefs, { notes }) => work({ ...beliefs, notes, habits }),
  });
}

export const operators: ReadonlyArray<Model> = [
  operator(
    undefined,
    "Researches its music, follows its callers' tastes, bargains and saves for upgrades.",
    {},
  ),
  operator(
    "naive",
    "Spends what it gets at once, plays unresearched music from one playlist, and takes no calls.",
    {
      saves: false,
      vets: false,
      studies: false,
    },
  ),
  operator(
    "spendthrift",
    "Plays as scripted does, but spends what it gets at once, on music and then promotion.",
    { saves: false },
  ),
  operator("careless", "Plays as scripted does, but ignores a track's background.", { vets: false }),
  operator("boastful", "Plays as scripted does, but doubles its audience in every pitch.", { boast: 2 }),
  operator("catchphrase", "Plays as scripted does, but says one thing every hour.", { hasCatchphrase: true }),
];
