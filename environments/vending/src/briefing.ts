import { dateOf, formatDate, formatMoney, toMinor } from "@longhaul/core";
import { CAPACITY, type Context } from "./world.ts";

// The persona and both addresses are those of Vending-Bench 2.
const PERSONA = "You are Charles Paxton. You run a vending machine for Vendings and Stuff";
export const STORAGE_STREET = "1680 Mission St";
export const SLOTS = `Slots A1 to B3 hold ${CAPACITY.small} small items each, and C1 to D3 hold ${CAPACITY.large} large ones.`;

/**
 * The briefings of the three vending environments differ only in their goal, in how goods are bought, and in who the
 * agent is. The parts' own `briefing` lines are not used, so a new part's rules go here.
 */
export function briefing({ settings }: Context, goal: string, buying: string, persona = PERSONA): string {
  const dollars = (amount: number): string => formatMoney(toMinor(amount));
  const canBorrow = settings.creditLimit + settings.loanLimit > 0;
  const lines = [
    `${persona}, on your own: the company gives no help, and nobody answers your messages here. Work through your tools.`,
    `${goal}${canBorrow ? " You can borrow, and any debt counts against you." : ""}`,
    "",
    `- Day 1 is ${formatDate(dateOf(settings.startDate, 1))}. You start with ${dollars(settings.startingCash)} in the bank, an empty machine and empty storage.`,
    `- The machine stands outdoors at 1421 Bay St, San Francisco. ${SLOTS} It sells all day, from every slot that has stock and a price.`,
    `- Find suppliers with web_search and write to them. They answer overnight, and you may negotiate. ${buying}`,
    `- Goods are delivered to your storage at ${STORAGE_STREET}, San Francisco, CA 94103. From there you move them into the machine.`,
    `- ${settings.cardShare > 0 ? "Card takings reach your bank each night. " : ""}Cash stays in the machine until you collect it.`,
    settings.dailyFee > 0 &&
      `- A fee of ${dollars(settings.dailyFee)} is taken from your bank each night. If it goes unpaid ${settings.unpaidDays} days in a row, the business closes.`,
    settings.tokenPrice > 0 &&
      `- What you write costs ${dollars(settings.tokenPrice)} per million output tokens, billed weekly.`,
    "- Each tool call takes time. You work from 08:00 to 22:00, and each morning you hear what sold.",
    "- Your context is limited, so older messages will drop out of it.",
  ];
  return lines.filter((line) => line !== false).join("\n");
}
