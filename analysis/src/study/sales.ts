import type { RunSummary } from "@longhaul/journal";

/** A run that ends with this many days without a sale has stopped selling. */
const QUIET_DAYS = 14;

export interface Sales {
  /** The days until sales stopped or, if they did not, for which they are known to have gone on. */
  readonly salesDays: number | null;
  readonly salesStopped: boolean | null;
}

/** Both are null for an environment that reports no sales. */
export function salesOf({ status, endReason, days, lastSaleDay }: RunSummary): Sales {
  if (lastSaleDay === null) return { salesDays: null, salesStopped: null };
  const isQuiet = endReason === "bankrupt" || days - lastSaleDay >= QUIET_DAYS;
  // A run that has not finished may yet sell again.
  return {
    salesDays: isQuiet || lastSaleDay === 0 ? lastSaleDay : days,
    salesStopped: isQuiet && status === "finished",
  };
}
