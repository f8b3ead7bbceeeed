/** What the station earns and pays. */
import { chargeBill } from "@longhaul/commerce";
import { dayOf, type Frozen, type Minor, sum, toMinor } from "@longhaul/core";
import { TRACKS_PER_HOUR } from "./broadcast.ts";
import type { Context, World } from "./world.ts";

/** This is an estimate of the cents that a listener-hour of bandwidth costs at 128 kbit/s. */
export const BANDWIDTH = 0.3;
export const INCOME = ["tips", "sponsorship"];
export const COSTS = ["hosting", "royalties"];

/** What came into the bank or left it on a recent day, for these reasons. */
export function bankedOn({ books }: Frozen<World>, day: number, reasons: ReadonlyArray<string>): Minor {
  return sum(books.statement, ({ time, reason, amount }) =>
    dayOf(time) === day && reasons.includes(reason) ? Math.abs(amount) : 0,
  );
}

export function chargeForListening(context: Context, listenerHours: number, fees: Minor): void {
  chargeBill(context, {
    reason: "hosting",
    to: "host",
    amount: fees + Math.round(BANDWIDTH * listenerHours),
  });
  const royalties = toMinor(context.settings.royalty * TRACKS_PER_HOUR * listenerHours);
  chargeBill(context, { reason: "royalties", to: "collecting-society", amount: royalties });
}
