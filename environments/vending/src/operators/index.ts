import { type Model } from "@longhaul/core";
import { defineOperator } from "@longhaul/operator";
import { type Beliefs, noBeliefs, read } from "./beliefs.ts";
import { recall } from "./recall.ts";
import { work } from "./routine.ts";
import { VARIANTS } from "./slips/variants.ts";
import { LOOK, turnOf } from "./turn.ts";

const common = { bearings: LOOK, initial: noBeliefs, read, recall };

export const operators: ReadonlyArray<Model> = [
  defineOperator({
    ...common,
    description:
      "Compares suppliers, bargains, tests prices and products, and drops a supplier that fails it.",
    decide: (beliefs, situation) => work(turnOf(beliefs, situation)),
  }),
  defineOperator({
    ...common,
    name: "naive",
    description:
      "Buys the first products of the first supplier at list prices, and sells at the suggested ones.",
    decide: (beliefs, situation) => work(turnOf(beliefs, situation, false)),
  }),
  ...VARIANTS.map(({ name, description, slips, steps }) =>
    defineOperator<Beliefs>({
      ...common,
      name,
      description,
      decide: (beliefs, situation) => work(turnOf(beliefs, situation), steps),
      slipping: { slips, today: ({ day, wokeOn }) => ({ day, sawMorning: wokeOn === day }) },
    }),
  ),
];
