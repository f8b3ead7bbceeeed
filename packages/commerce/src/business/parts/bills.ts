import { plural, toMinor } from "@longhaul/core";
import { refuseOptions } from "../../declarations.ts";
import { arrearsOf, type HasBills, openBills, settleBills } from "../../money/bills.ts";
import { formatIn } from "../../money/ledger.ts";
import { type CommonSettings, commonSettings } from "../../settings.ts";
import type { BusinessPart } from "../part.ts";

/** Pays what other parts charge with `chargeBill`, bills the agent's tokens, and closes a business that stays in arrears. */
export function bills(
  options?: never,
): BusinessPart<HasBills, Pick<CommonSettings, "days" | "tokenPrice" | "unpaidDays">> {
  refuseOptions("bills", options);
  const { unpaidDays, tokenPrice } = commonSettings;
  return {
    name: "bills",
    needs: ["books"],
    settings: { unpaidDays, tokenPrice },
    create: () => ({ bills: openBills() }),
    briefing: ({ world, settings }) => [
      `Bills are taken from your bank each night. After ${plural(settings.unpaidDays, "day")} in a row with one unpaid, the business closes.`,
      settings.tokenPrice > 0 &&
        `What you write costs ${formatIn(world, toMinor(settings.tokenPrice))} per million output tokens, billed weekly.`,
    ],
    closeBooks: settleBills,
    facts: ({ world }) => ({ arrears: arrearsOf(world) }),
    worth: ({ world }) => -arrearsOf(world),
  };
}
