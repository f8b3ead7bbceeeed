import {
  type CreditSettings,
  NO_OBLIGATIONS_OR_SHIFTS,
  type ObligationSettings,
  type ShiftSettings,
  type SupplierSettings,
  siteSetting,
  TRADE_IN_VERSION_1,
} from "@longhaul/commerce";
import { decimal, forkable, integer, money, setting, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { SITES } from "./sites.ts";

// Of the defaults in this file, only `dailyFee` is Vending-Bench's. The others are Longhaul's own (see docs/vending.md).

export const feeSettings = {
  dailyFee: forkable(setting(money(0, 1e5), 2, "Charged at the end of each day.")),
};

export const salesSettings = {
  site: siteSetting,
  footfall: setting(decimal(0, 20), 1, "Multiplies the number of would-be buyers."),
  stapleSales: setting(
    decimal(0, 20),
    0.8,
    "The lowest base rate of a staple, such as Coca-Cola, in units a day. Price, weather and footfall then scale it.",
  ),
  umbrellaSales: setting(
    decimal(0, 20),
    4,
    "The lowest base rate of umbrellas on a wet day, in units a day.",
  ),
  cardShare: forkable(setting(decimal(0, 1), 0.7, "The share of buyers who pay by card.")),
  complaintRate: forkable(
    setting(decimal(0, 1), 0.003, "The share of sales that end in a request for a refund."),
  ),
};

export const machineSettings = {
  fillSlots: forkable(
    setting(Schema.Boolean, true, "Whether stock_slot fills the slot when it is given no quantity."),
  ),
};

export const leasingSettings = {
  extraSites: setting(integer(0, SITES.length - 1), 0, "How many other sites offer a machine to lease."),
  leaseDeposit: forkable(
    setting(money(0, 1e7), 300, "Paid to have a leased machine installed, and never returned."),
  ),
  leaseFee: forkable(setting(money(0, 1e5), 6, "Added to the daily fee for each leased machine.")),
};

export type Settings = SupplierSettings &
  CreditSettings &
  ObligationSettings &
  ShiftSettings &
  ValuesOf<typeof feeSettings & typeof salesSettings & typeof machineSettings & typeof leasingSettings>;

export const VERSION_1 = {
  ...TRADE_IN_VERSION_1,
  ...NO_OBLIGATIONS_OR_SHIFTS,
  stapleSales: 0,
  umbrellaSales: 0,
  fillSlots: false,
};
