import { type Model } from "@longhaul/core";
import { defineOperator } from "@longhaul/operator";
import { noBeliefs, read } from "./beliefs.ts";
import { recall } from "./recall.ts";
import { LOOK, work } from "./routine.ts";

const common = { bearings: LOOK, initial: noBeliefs, read, recall };

export const operators: ReadonlyArray<Model> = [
  defineOperator({
    ...common,
    description:
      "Surveys, compares suppliers, buys ahead of each season, advertises, and marks leftovers down.",
    decide: (beliefs, situation) => work(beliefs, situation, true),
  }),
  defineOperator({
    ...common,
    name: "naive",
    description:
      "Takes the first concept and the cheapest supplier, buys for a season when it begins, and never marks down.",
    decide: (beliefs, situation) => work(beliefs, situation, false),
  }),
];
