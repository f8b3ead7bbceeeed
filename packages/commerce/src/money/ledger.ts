import {
  type Frozen,
  formatMoney,
  invariant,
  type Minor,
  type Time,
  type WorldContext,
} from "@longhaul/core";
import { commerceEvents } from "../events.ts";

export const BANK = "bank";

/** Enough for the longest statement that an agent can ask for, and for a whole day of its payments. */
export const STATEMENT_LINES = 200;

export interface StatementLine {
  readonly time: Time;
  /** Positive when the bank account gained. */
  readonly amount: Minor;
  readonly account: string;
  readonly reason: string;
  readonly memo?: string;
}

export interface Books {
  readonly currency: string;
  /** Outsiders have accounts too, so the balances always add up to zero. A payee's is its address. */
  readonly balances: Record<string, Minor>;
  /** The latest movements of the bank account. */
  readonly statement: StatementLine[];
}

export interface HasBooks {
  readonly books: Books;
}

export function openBooks(currency = "USD"): Books {
  return { currency, balances: {}, statement: [] };
}

export function balanceOf({ books }: Frozen<HasBooks>, account: string): Minor {
  return books.balances[account] ?? 0;
}

export function formatIn({ books }: Frozen<HasBooks>, amount: Minor): string {
  return formatMoney(amount, books.currency);
}

const transferred = commerceEvents.transfer.define((world: HasBooks, { from, to, amount, ...why }, time) => {
  const { balances, statement } = world.books;
  balances[from] = balanceOf(world, from) - amount;
  balances[to] = balanceOf(world, to) + amount;
  invariant(balanceOf(world, BANK) >= 0, "the bank account is never overdrawn");
  if (from === BANK) statement.push({ time, amount: -amount, account: to, ...why });
  if (to === BANK) statement.push({ time, amount, account: from, ...why });
  if (statement.length > STATEMENT_LINES) statement.shift();
});

export type Transfer = Parameters<typeof transferred>[0];

/** The only way in which money moves. A transfer of nothing leaves no trace. */
export function transfer(context: WorldContext<HasBooks>, movement: Transfer): void {
  if (movement.amount !== 0) context.emit(transferred(movement));
}
