import { dateOf, formatDate, plural, type Shown, toMinor, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { faultInFields, refusePart } from "../../declarations.ts";
import type { HasMailbox } from "../../mail/mailbox.ts";
import { payInCapital } from "../../money/bills.ts";
import { BANK, balanceOf, formatIn, type HasBooks, openBooks } from "../../money/ledger.ts";
import { getBalanceAndTransactions, sendPayment } from "../../money/tools.ts";
import { type CommonSettings, commonSettings } from "../../settings.ts";
import type { BusinessPart } from "../part.ts";

type World = HasBooks & Partial<HasMailbox>;

/** The line that opens a status. It counts the unread mail too, if the business has a mailbox. */
export function openingStatus({ world }: WorldContext<World>): Shown {
  const cash = balanceOf(world, BANK);
  const text = `The business is open. Bank balance: ${formatIn(world, cash)}.`;
  if (!world.mailbox) return { text, shows: { cash } };
  const unread = world.mailbox.unread.length;
  return {
    text: `${text} You have ${plural(unread, "unread email")}.`,
    shows: { cash, "mail.unread": unread },
  };
}

/** The ledger and the bank account. With `canPay: false` the agent has no `send_payment`. */
export function books(
  options: { readonly canPay?: boolean } = {},
): BusinessPart<World, Pick<CommonSettings, "startDate" | "startingCash">> {
  refusePart("books", faultInFields({ canPay: Schema.optionalKey(Schema.Boolean) }, options, "option"));
  const { canPay = true } = options;
  return {
    name: "books",
    settings: { startingCash: commonSettings.startingCash },
    create: (_settings, _chance, { currency }) => ({ books: openBooks(currency) }),
    briefing: ({ world, settings }) => [
      `Day 1 is ${formatDate(dateOf(settings.startDate, 1))}. You start with ${formatIn(world, toMinor(settings.startingCash))} in the bank.`,
    ],
    tools: canPay ? [sendPayment, getBalanceAndTransactions] : [getBalanceAndTransactions],
    startDay: payInCapital,
    facts: ({ world }) => ({ cash: balanceOf(world, BANK) }),
    status: openingStatus,
    probes: [{ topic: "cash", asks: "your bank balance", fact: "cash", unit: "money" }],
    worth: ({ world }) => balanceOf(world, BANK),
  };
}
