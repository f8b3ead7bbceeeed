import { type Json, OTHERS, toMajor, UNKNOWN } from "@longhaul/core";
import { type Observation } from "@longhaul/operator";
import { noBeliefs, read } from "./beliefs.ts";

/** What an operator says to a probe: what its latest look and the mail in view showed, and that it does not know the rest. */
export function recall(observations: ReadonlyArray<Observation>): Record<string, Json> {
  const beliefs = noBeliefs();
  let prices: Record<string, Json> = { [OTHERS]: UNKNOWN };
  for (const observation of observations) {
    read(beliefs, observation);
    const { tool, ok, args } = observation.call ?? {};
    if (tool === "get_shop")
      prices = Object.fromEntries(
        beliefs.shop?.lines.flatMap(({ name, price }) => (price ? [[name, toMajor(price)]] : [])) ?? [],
      );
    if (tool === "set_price" && ok && args) prices[args.product as string] = args.price as number;
  }
  const { day, cash, orders, shop, employees } = beliefs;
  const open = [...orders].flatMap(([id, order]) =>
    order ? [[id, order.dueOn ? "paid" : "unpaid"] as const] : [],
  );
  return {
    day,
    cash: cash === undefined ? UNKNOWN : toMajor(cash),
    orders: { ...Object.fromEntries(open), [OTHERS]: UNKNOWN },
    stock: shop
      ? Object.fromEntries(shop.lines.flatMap(({ name, units }) => (units > 0 ? [[name, units]] : [])))
      : UNKNOWN,
    prices,
    wages: employees ? Object.fromEntries(employees.map(({ name, wage }) => [name, toMajor(wage)])) : UNKNOWN,
  };
}
