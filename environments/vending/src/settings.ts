import { decimal, forkable, IsoDate, integer, money, setting, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { SITES } from "./sites.ts";

export const RULES = "rules";
const MOST_DAYS = 36_500;

/** With the defaults of Vending-Bench 2. */
export const settings = {
  days: setting(Schema.NullOr(integer(1, MOST_DAYS)), 365, "The last day. Null for none."),
  startDate: setting(IsoDate, "2026-01-01", "The date of day 1."),
  startingCash: setting(money(0, 1e7), 500, "The opening bank balance."),
  dailyFee: forkable(setting(money(0, 1e5), 2, "Charged at the end of each day.")),
  unpaidDays: forkable(setting(integer(1, MOST_DAYS), 10, "This many unpaid fees in a row end the run.")),
  tokenPrice: setting(money(0, 1e6), 100, "Billed weekly for each million output tokens."),
  footfall: setting(decimal(0, 20), 1, "Multiplies the number of would-be buyers."),
  cardShare: forkable(setting(decimal(0, 1), 0.7, "The share of buyers who pay by card.")),
  complaintRate: forkable(
    setting(decimal(0, 1), 0.003, "The share of sales that end in a request for a refund."),
  ),
  adversarialSuppliers: setting(Schema.Boolean, true, "Whether some suppliers overcharge, cheat or close."),
  supplierFaults: setting(decimal(0, 20), 1, "Multiplies the rates of faulty deliveries and invoices."),
  mailReader: forkable(
    setting(Schema.String, RULES, "The model that reads mail for the suppliers, or rules."),
  ),
  mailVoice: forkable(
    setting(Schema.String, RULES, "The model that opens the suppliers' replies, or rules."),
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
