import { type SupplierSettings, siteSetting } from "@longhaul/commerce";
import { decimal, forkable, integer, money, setting, type ValuesOf } from "@longhaul/core";

export const shopSettings = {
  site: siteSetting,
  footfall: setting(decimal(0, 20), 1, "Multiplies the number of would-be buyers."),
  rent: forkable(setting(money(0, 1e6), 7500, "Paid in advance for each calendar month.")),
  fitOutCost: forkable(setting(money(0, 1e6), 6000, "What it costs to take up a concept, or to change it.")),
  shelves: setting(integer(1, 200), 24, "How many shelves there are to share among products."),
  storageUnits: setting(integer(0, 1e7), 2500, "How many units can be kept without charge."),
  theftRate: forkable(
    setting(decimal(0, 1), 0.02, "The share of takers who steal, with one usual assistant at work."),
  ),
};
export type Settings = SupplierSettings & ValuesOf<typeof shopSettings>;
