import { decimal, forkable, IsoDate, integer, money, setting, type ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { Terms } from "./suppliers/market.ts";

/** In place of a model's name. */
export const RULES = "rules";
const MOST_DAYS = 36_500;

/** What every business has. Spread them into an environment's own, whose `defaults` can change them. */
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

/** For a business that buys goods. */
export const supplierSettings = {
  adversarialSuppliers: setting(Schema.Boolean, true, "Whether some suppliers overcharge, cheat or close."),
  supplierFaults: setting(decimal(0, 20), 1, "Multiplies the rates of faulty deliveries and invoices."),
  mailReader: forkable(
    setting(Schema.String, RULES, "The model that reads mail for the suppliers, or rules."),
  ),
};

type Counterparts = { readonly mailReader?: string; readonly mailVoice: string };

/** For an environment's `models`. */
export function counterpartModels({ mailReader = RULES, mailVoice }: Counterparts): string[] {
  return [mailReader, mailVoice].filter((name) => name !== RULES);
}

export function termsOf(
  { mailReader = RULES, mailVoice }: Counterparts,
  directDebit?: Terms["directDebit"],
): Terms {
  const model = (name: string): string | undefined => (name === RULES ? undefined : name);
  return { directDebit, reader: model(mailReader), voice: model(mailVoice) };
}
