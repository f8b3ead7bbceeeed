/** Finds the open orders that a mail names. */
import type { Frozen } from "@longhaul/core";
import type { MailText } from "../reader/index.ts";
import { type Dealing, type Order, openOrdersOf } from "./purchasing.ts";

/** Finds the open orders whose numbers are in a text, with or without "PO". */
export function ordersNamedIn(dealing: Dealing, text: string): Frozen<Order>[] {
  const numbers = new Set(text.match(/\d+/g));
  return openOrdersOf(dealing).filter(({ id }) => numbers.has(id.replace(/\D/g, "")));
}

/** Finds the open orders whose numbers a mail gives in full, as in "PO-1001". */
export function ordersNamedInFull(dealing: Dealing, { subject, body }: MailText): Frozen<Order>[] {
  return ordersNamedIn(dealing, `${subject} ${body}`.match(/PO-?\d+/gi)?.join() ?? "");
}
