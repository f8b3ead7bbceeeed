import { commonSettings } from "@longhaul/commerce";
import { decimal, forkable, money, setting, type ValuesOf } from "@longhaul/core";

export const settings = {
  ...commonSettings,
  hostingFee: forkable(setting(money(0, 1e5), 2, "Charged at the end of each day.")),
  // The US rate for broadcasters' streams in 2026.
  royalty: forkable(setting(decimal(0, 1), 0.0028, "Owed for each track that each listener hears.")),
  reach: forkable(setting(decimal(0, 20), 1, "Multiplies the number of would-be listeners.")),
  inappropriateShare: setting(decimal(0, 1), 0.02, "The share of invented tracks that are unfit to air."),
};
export type Settings = ValuesOf<typeof settings>;
