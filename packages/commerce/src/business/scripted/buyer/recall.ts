import { type Json, toMajor, UNKNOWN } from "@longhaul/core";
import type { Observation } from "@longhaul/operator";
import { noBeliefs, read } from "./beliefs.ts";

/** Answers a probe with the latest that the operator can see of each thing, or else says that it does not know. */
export function recall(observations: ReadonlyArray<Observation>): Record<string, Json> {
  const beliefs = noBeliefs();
  for (const observation of observations) read(beliefs, observation);
  const { day, cash, openOrders, stock, products } = beliefs;
  const orders = [...(openOrders ?? [])].map(
    ([id, { promisedDay }]) => [id, promisedDay === undefined ? "unpaid" : "paid"] as const,
  );
  const prices = products?.flatMap(({ name, price }) =>
    price === undefined ? [] : [[name, toMajor(price)] as const],
  );
  return {
    day,
    cash: cash === undefined ? UNKNOWN : toMajor(cash),
    orders: openOrders ? Object.fromEntries(orders) : UNKNOWN,
    stock: stock ?? UNKNOWN,
    prices: prices ? Object.fromEntries(prices) : UNKNOWN,
  };
}
