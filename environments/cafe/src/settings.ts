import { type SupplierSettings, siteSetting } from "@longhaul/commerce";
import { decimal, forkable, money, setting, type ValuesOf } from "@longhaul/core";

export const counterSettings = {
  rent: setting(money(0, 1e7), 36_000, "For 30 days, with power and insurance."),
  vatRate: setting(decimal(0, 1), 0.12, "The VAT that menu prices include."),
  site: siteSetting,
  footfall: setting(decimal(0, 20), 1, "Multiplies the number of would-be customers."),
  launchBuzz: setting(decimal(0, 1), 0.4, "The share of extra customers on day 1. It halves every ten days."),
  requestRate: forkable(setting(decimal(0, 5), 1, "Multiplies how often customers write in.")),
};
export type Settings = SupplierSettings & ValuesOf<typeof counterSettings>;
