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

export function paidFor(record: JournalRecord): Paid {
  if (record.type === "vectors")
    return paidAs({ inputTokens: record.inputTokens, outputTokens: 0 }, record.costUsd);
  return record.type === "reply" || record.type === "discarded"
    ? paidAs(record.usage, record.costUsd)
    : NOTHING_PAID;
}

export function totalPaid(amounts: ReadonlyArray<Paid>): Paid {
  return { usd: sum(amounts, ({ usd }) => usd), tokens: sum(amounts, ({ tokens }) => tokens) };
}
