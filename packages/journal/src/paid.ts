import { sum, type Usage } from "@longhaul/core";
import type { JournalRecord } from "./records.ts";

/** An amount of spending. Where a price is not known, the tokens are all there is to go by. */
export interface Paid {
  readonly usd: number;
  readonly tokens: number;
}

export const NOTHING_PAID: Paid = { usd: 0, tokens: 0 };

export function paidAs(usage: Usage | undefined, costUsd: number | undefined): Paid {
  const tokens = costUsd === 0 || !usage ? 0 : usage.inputTokens + usage.outputTokens;
  return { usd: costUsd ?? 0, tokens };
}

/** What a call used and cost. The cost is undefined if it is not known. */
export interface Bill {
  readonly usage: Usage;
  readonly costUsd?: number | undefined;
}

/** Gives the bill that a record adds to its run, if it adds one. */
export function billOf(record: JournalRecord): Bill | undefined {
  if (record.type === "vectors")
    return { usage: { inputTokens: record.inputTokens, outputTokens: 0 }, costUsd: record.costUsd };
  if (record.type === "reply") return record.harness ? undefined : record;
  return record.type === "discarded" || record.type === "proxied" ? record : undefined;
}

export function paidFor(record: JournalRecord): Paid {
  const bill = billOf(record);
  return bill ? paidAs(bill.usage, bill.costUsd) : NOTHING_PAID;
}

export function totalPaid(amounts: ReadonlyArray<Paid>): Paid {
  return { usd: sum(amounts, ({ usd }) => usd), tokens: sum(amounts, ({ tokens }) => tokens) };
}
