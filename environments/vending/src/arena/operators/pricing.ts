import type { Chance, Minor } from "@longhaul/core";
import type { PlannedCall } from "@longhaul/operator";
import { roundPrice } from "../../operators/estimate.ts";
import { known, reprice, serviceMachine } from "../../operators/stocking.ts";
import { didToday, type Turn } from "../../operators/turn.ts";
import type { ArenaBeliefs } from "./beliefs.ts";

export interface ArenaTurn extends Turn {
  readonly beliefs: Readonly<ArenaBeliefs>;
  /** This luck is the same on every turn, and differs by seed and seat. It is undefined where all seats play alike. */
  readonly ways: Chance | undefined;
}

/** Picks one of several habits, or the first where all seats play alike. */
export function habitOf<Habit>(
  { ways }: ArenaTurn,
  name: string,
  habits: readonly [Habit, ...Habit[]],
): Habit {
  return ways ? ways.of(name).pick(habits) : habits[0];
}

/** What a product should cost today. */
export type Pricing = (turn: ArenaTurn, product: string) => Minor;

/** Goes below the cheapest rival, as far as a multiple of its cost. Unrivalled, it asks the suggested price. */
function below(cut: (rivalPrice: Minor) => Minor, leastMarkup: number): Pricing {
  return (turn, product) => {
    const { retail, cost } = known(turn, product);
    const rivalPrice = turn.beliefs.rivalPrices.get(product);
    const wanted = rivalPrice === undefined ? retail : Math.min(retail, cut(rivalPrice));
    return roundPrice(Math.max(wanted, leastMarkup * cost));
  };
}

export const competing: Pricing = (turn, product) => {
  const step = habitOf(turn, "step", [5, 0, 10, 15]);
  return below((price) => price - step, habitOf(turn, "markup", [1.5, 1.4, 1.7, 1.9]))(turn, product);
};
export const undercutting: Pricing = below((price) => 0.85 * price, 1.1);

/** A share of the suggested price, which every member knows from the suppliers' lists. */
export function atShareOfRetail(share: number): Pricing {
  return (turn, product) => {
    const { retail } = known(turn, product);
    // Without its note, the guess at the suggested price is the price in the slot.
    return roundPrice(turn.notebook.get(`product ${product}`) ? share * retail : retail);
  };
}

/** The usual refills and swaps, with prices from a rule in place of trials. */
export function serviceWith(pricing: Pricing, turn: ArenaTurn): PlannedCall[] {
  if (didToday(turn, "stock_slot") || didToday(turn, "set_slot_price")) return [];
  const work = serviceMachine(turn).filter(({ tool }) => tool !== "set_slot_price");
  const prices = turn.beliefs.slots.flatMap((slot) => {
    const filled = work.findLast(({ tool, args }) => tool === "stock_slot" && args?.slot === slot.name);
    const product = (filled?.args?.product as string | undefined) ?? slot.product;
    if (product === undefined) return [];
    return reprice(product === slot.product ? slot : { ...slot, price: undefined }, pricing(turn, product));
  });
  return [...work, ...prices];
}
