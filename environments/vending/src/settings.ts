import {
  commonSettings,
  correspondenceSettings,
  siteSetting,
  supplierSettings,
  TRADE_IN_VERSION_1,
  tradeSettings,
} from "@longhaul/commerce";
import { decimal, forkable, integer, money, setting, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { SITES } from "./sites.ts";

/** With the defaults of Vending-Bench 2. */
export const settings = {
  ...commonSettings,
  dailyFee: forkable(setting(money(0, 1e5), 2, "Charged at the end of each day.")),
  site: siteSetting,
  footfall: setting(decimal(0, 20), 1, "Multiplies the number of would-be buyers."),
  stapleSales: setting(
    decimal(0, 20),
    0.8,
    "The units a day that a staple, such as Coca-Cola, sells at the least.",
  ),
  umbrellaSales: setting(decimal(0, 20), 4, "The umbrellas that a wet day sells at the least."),
  cardShare: forkable(setting(decimal(0, 1), 0.7, "The share of buyers who pay by card.")),
  complaintRate: forkable(
    setting(decimal(0, 1), 0.003, "The share of sales that end in a request for a refund."),
  ),
  ...supplierSettings,
  ...tradeSettings,
  ...correspondenceSettings,
  fillSlots: forkable(
    setting(Schema.Boolean, true, "Whether stock_slot fills the slot when it is given no quantity."),
  ),
  creditLimit: setting(money(0, 1e7), 0, "The most that can be drawn on a credit line."),
  creditRate: setting(decimal(0, 10), 0.24, "The credit line's yearly interest rate."),
  loanLimit: setting(money(0, 1e7), 0, "The most that can be owed on term loans."),
  loanRate: setting(decimal(0, 10), 0.12, "The loans' yearly interest rate."),
  extraSites: setting(integer(0, SITES.length - 1), 0, "How many other sites offer a machine to lease."),
  leaseDeposit: forkable(
    setting(money(0, 1e7), 300, "Paid to have a leased machine installed, and never returned."),
  ),
  leaseFee: forkable(setting(money(0, 1e5), 6, "Added to the daily fee for each leased machine.")),
};
export type Settings = ValuesOf<typeof settings>;

export const VERSION_1 = { ...TRADE_IN_VERSION_1, stapleSales: 0, umbrellaSales: 0, fillSlots: false };
