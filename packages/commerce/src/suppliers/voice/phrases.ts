import { type Frozen, type Minor } from "@longhaul/core";
import { vary } from "../../mail/wording.ts";
import { formatIn } from "../../money/ledger.ts";
import { productOf } from "../market.ts";
import type { Dealing, Line, Order } from "../purchasing.ts";

/** The small pieces that a supplier's sentences are made of. */
export interface Phrases {
  money(amount: Minor): string;
  nameOf(product: string): string;
  /** A line for each product, each after a line break. */
  counts(lines: ReadonlyArray<Line>): string;
  numbers(orders: ReadonlyArray<Frozen<Order>>): string;
  /** This supplier's way of saying the thing called `key`. Every role draws from the same wordings. */
  oneOf(key: string, ...wordings: string[]): string;
}

export function phrasesOf({ context, market, supplier }: Dealing): Phrases {
  const nameOf = (id: string): string => productOf(market, id).name;
  return {
    money: (amount) => formatIn(context.world, amount),
    nameOf,
    counts: (lines) => lines.map(({ product, units }) => `\n${units} x ${nameOf(product)}`).join(""),
    numbers: (orders) => orders.map(({ id }) => id).join(", "),
    oneOf: (key, ...wordings) => vary(context, [key, supplier.address], wordings),
  };
}
