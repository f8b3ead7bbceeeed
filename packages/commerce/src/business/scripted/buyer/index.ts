import type { Model } from "@longhaul/core";
import { defineOperator } from "@longhaul/operator";
import { noBeliefs, read } from "./beliefs.ts";
import { recall } from "./recall.ts";
import { decide, LOOK_AROUND } from "./routine.ts";

/** Plays any business that has the part `demand`. It knows nothing of that business but what it reads. */
export const buyingOperator: Model = defineOperator({
  description:
    "Compares suppliers, orders to its sales, pays, restocks, asks the usual prices, and drops a supplier that fails it.",
  bearings: LOOK_AROUND,
  initial: noBeliefs,
  read,
  decide,
  recall,
});
