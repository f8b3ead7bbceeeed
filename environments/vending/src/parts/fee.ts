/** The daily fee, and what follows when it is not paid. */
import {
  arrearsOf,
  bills,
  billTokensIfDue,
  chargeDailyFee,
  collectBills,
  type MorningLines,
} from "@longhaul/commerce";
import { formatMoney, plural, toMinor } from "@longhaul/core";
import { feeSettings } from "../settings.ts";
import type { Context, Part } from "../world.ts";
import { leaseFees } from "./leasing.ts";

/** List this part before `billsThatWait`, so that the fee has the first claim on the bank. */
export const dailyFee: Part = {
  name: "daily-fee",
  settings: feeSettings,
  closeBooks: (context) => chargeDailyFee(context, toMinor(context.settings.dailyFee) + leaseFees(context)),
};

/** As in Vending-Bench, only the daily fee can close the business. Other bills wait until there is money. */
export const billsThatWait: Part = {
  ...bills(),
  closeBooks(context) {
    billTokensIfDue(context);
    collectBills(context);
  },
};

export function arrearsNotice({ world, settings }: Context): MorningLines {
  const { unpaidDays } = world.bills;
  const lines = [
    unpaidDays > 0 &&
      `The daily fee has gone unpaid for ${plural(unpaidDays, "day")} in a row. At ${settings.unpaidDays} the business closes.`,
    arrearsOf(world) > 0 &&
      `You owe ${formatMoney(arrearsOf(world))} in unpaid bills, which your bank will pay when it can.`,
  ];
  return { lines };
}

/** List this part after `credit`, so that a default on the same night is the reason given for the end. */
export const bankruptcy: Part = {
  name: "bankruptcy",
  closeBooks({ world, settings, end }) {
    if (world.bills.unpaidDays >= settings.unpaidDays) end("bankrupt");
  },
  notice: arrearsNotice,
};
