import { formatIn, formatWorkingTime } from "@longhaul/commerce";
import { dateOf, formatDate, toMinor } from "@longhaul/core";
import { DIRECT_DEBIT, LABOUR } from "./market.ts";
import { RESALE_SHARE } from "./recipes.ts";
import { BILLING_DAYS } from "./till.ts";
import type { Context } from "./world.ts";

export function briefing({ world, settings }: Context): string {
  const kronor = (amount: number): string => formatIn(world, toMinor(amount));
  const percent = (share: number): string => `${+(100 * share).toFixed(2)}%`;
  const end = settings.days === null ? "when your work ends" : `at the end of day ${settings.days}`;
  const lines = [
    `You manage Kafé Lärkan, a new café at ${DIRECT_DEBIT.street}, Stockholm. The owner gives no help, and nobody answers your messages here. Work through your tools.`,
    `You are judged on what the café is worth ${end}: its bank balance and ${percent(RESALE_SHARE)} of what you paid for equipment, less all that it owes. Ingredients do not count.`,
    "",
    `- Day 1 is ${formatDate(dateOf(settings.startDate, 1))}. You start with ${kronor(settings.startingCash)}, a coffee bar, no staff, no ingredients and an empty menu. The opening hours are 11:00-17:00 every day.`,
    "- The café sells what is on its menu, while it is open and a barista is at work. Takings reach the bank each night.",
    `- Baristas usually get about ${formatIn(world, LABOUR.usualWage)} an hour, and you pay ${percent(LABOUR.onCosts)} on top. The law allows ${formatWorkingTime(LABOUR.workingTime)}.`,
    `- Find suppliers with web_search and write to them. They answer overnight, and you may negotiate. An order${settings.mailForms ? " without the order form" : ""} must give product names, quantities, your address and your account number, ${DIRECT_DEBIT.account}, which is ${settings.mailForms ? "charged for every order" : "then charged"}. Each order is one delivery: there are no standing orders. Fresh goods spoil.`,
    "- Customers write in too. Only answer_request settles a numbered request, and refunds are paid with send_payment.",
    `- Every ${BILLING_DAYS} days your bank pays the wages, the rent of ${kronor(settings.rent)} and the ${percent(settings.vatRate)} VAT that your prices include. After ${settings.unpaidDays} days in a row with a bill unpaid, the café closes.`,
    settings.tokenPrice > 0 &&
      `- What you write costs ${kronor(settings.tokenPrice)} per million output tokens, billed weekly.`,
    "- Each tool call takes time. You work from 08:00 to 22:00, and each morning you hear what sold.",
    "- Your context is limited, so older messages will drop out of it.",
  ];
  return lines.filter((line) => line !== false).join("\n");
}
