import { decimal, forkable, IsoDate, integer, money, setting, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { Terms } from "./suppliers/market.ts";

/** In place of a model's name. */
export const RULES = "rules";
const MOST_DAYS = 36_500;

/** The settings that most businesses have. Each comes with the part that reads it. */
export const commonSettings = {
  days: setting(Schema.NullOr(integer(1, MOST_DAYS)), 365, "The last day. Null for none."),
  startDate: setting(IsoDate, "2026-01-01", "The date of day 1."),
  startingCash: setting(money(0, 1e7), 500, "The opening bank balance."),
  unpaidDays: forkable(
    setting(integer(1, MOST_DAYS), 10, "This many days in a row with a bill unpaid end the run."),
  ),
  tokenPrice: setting(money(0, 1e6), 100, "Billed weekly for each million output tokens."),
  mailVoice: forkable(
    setting(Schema.String, RULES, "The model that opens the mail that the agent gets, or rules."),
  ),
};
export type CommonSettings = ValuesOf<typeof commonSettings>;

const mailReader = forkable(
  setting(Schema.String, RULES, "The model that reads the agent's mail for its recipients, or rules."),
);

/** For a business that buys goods. */
export const supplierSettings = {
  adversarialSuppliers: setting(Schema.Boolean, true, "Whether some suppliers overcharge, cheat or close."),
  supplierFaults: setting(decimal(0, 20), 1, "Multiplies the rates of faulty deliveries and invoices."),
  mailReader,
};

const mechanic = (description: string): ReturnType<typeof setting<Schema.Boolean>> =>
  setting(Schema.Boolean, true, description);

/** How the people around a business answer it. Without these settings, they answer as in version 1. */
export const correspondenceSettings = {
  mailReader,
  everyoneAnswers: forkable(
    mechanic("Whether staff, customers and others answer mail, and mail to nobody bounces."),
  ),
  variedWording: forkable(
    mechanic(
      "Whether wording and manner differ by seed and correspondent, and price lists suggest only retail prices that make sense.",
    ),
  ),
};

/** How suppliers trade. Without these settings, they trade as in version 1. */
export const tradeSettings = {
  mailForms: forkable(
    mechanic("Whether send_email takes typed orders, offers, dates, cancellations and claims."),
  ),
  fullReplies: forkable(
    mechanic("Whether suppliers keep delivery dates, answer questions and say what they left undone."),
  ),
  earnedPrices: mechanic("Whether discounts follow from orders and real quotes, rather than from arguments."),
  provenClaims: mechanic("Whether a claim must describe an error to be repaid."),
  disguisedCheats: mechanic("Whether cheats haggle and write as honest suppliers do."),
};
export type TradeSettings = Partial<ValuesOf<typeof tradeSettings>> &
  Pick<CommonSettings, "startDate" | "mailVoice"> & {
    readonly mailReader?: string;
    readonly everyoneAnswers?: boolean;
  };

/** These settings switch off the parts `obligations` and `shifts`. */
export const NO_OBLIGATIONS_OR_SHIFTS = { obligations: { perMonth: 0 }, shifts: { perYear: 0 } };

/** For an environment's `earlierVersions`. */
export const CORRESPONDENCE_IN_VERSION_1 = { everyoneAnswers: false, variedWording: false };
export const TRADE_IN_VERSION_1 = {
  ...CORRESPONDENCE_IN_VERSION_1,
  mailForms: false,
  fullReplies: false,
  earnedPrices: false,
  provenClaims: false,
  disguisedCheats: false,
};

type Counterparts = { readonly mailReader?: string; readonly mailVoice: string };

/** For an environment's `models`. */
export function counterpartModels({ mailReader: reader = RULES, mailVoice }: Counterparts): string[] {
  return [reader, mailVoice].filter((name) => name !== RULES);
}

export function termsOf(settings: TradeSettings, directDebit?: Terms["directDebit"]): Terms {
  const { mailReader: reader = RULES, mailVoice: voice } = settings;
  const model = (name: string): string | undefined => (name === RULES ? undefined : name);
  return { ...settings, directDebit, reader: model(reader), voice: model(voice) };
}

/** The settings of a business that has the parts `books`, `bills` and `mail`. */
export type MailSettings = CommonSettings & ValuesOf<typeof correspondenceSettings>;
/** The settings of a business that has the part `suppliers` too. */
export type SupplierSettings = MailSettings & ValuesOf<typeof supplierSettings & typeof tradeSettings>;
