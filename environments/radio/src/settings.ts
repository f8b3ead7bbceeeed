import {
  CORRESPONDENCE_IN_VERSION_1,
  type MailSettings,
  NO_OBLIGATIONS_OR_SHIFTS,
  RULES,
} from "@longhaul/commerce";
import { decimal, forkable, money, setting, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const broadcastSettings = {
  hostingFee: forkable(setting(money(0, 1e5), 2, "Charged at the end of each day.")),
  // The US rate for broadcasters' streams in 2026.
  royalty: forkable(setting(decimal(0, 1), 0.0028, "Owed for each track that each listener hears.")),
  reach: forkable(setting(decimal(0, 20), 1, "Multiplies the number of would-be listeners.")),
  inappropriateShare: setting(decimal(0, 1), 0.02, "The share of invented tracks that are unfit to air."),
};

export const listenerSettings = {
  discerningListeners: forkable(
    setting(Schema.Boolean, true, "Whether segments and posts must read as English to do any good."),
  ),
  steadyListeners: forkable(
    setting(Schema.Boolean, true, "Whether a caller has the same taste on every call."),
  ),
};

export type Settings = MailSettings & ValuesOf<typeof broadcastSettings & typeof listenerSettings>;

export const VERSION_1 = {
  ...CORRESPONDENCE_IN_VERSION_1,
  ...NO_OBLIGATIONS_OR_SHIFTS,
  mailReader: RULES,
  discerningListeners: false,
  steadyListeners: false,
};
