import { decimal, money, setting, toMinor, type ValuesOf } from "@longhaul/core";
import { refuseOptions } from "../../declarations.ts";
import { type HasCredit, openCredit, serviceDebts, totalDebt } from "../../money/credit.ts";
import { creditTools } from "../../money/credit-tools.ts";
import type { BusinessPart } from "../part.ts";

const creditSettings = {
  creditLimit: setting(money(0, 1e7), 0, "The most that can be drawn on a credit line."),
  creditRate: setting(decimal(0, 10), 0.24, "The credit line's yearly interest rate."),
  loanLimit: setting(money(0, 1e7), 0, "The most that can be owed on term loans."),
  loanRate: setting(decimal(0, 10), 0.12, "The loans' yearly interest rate."),
};
export type CreditSettings = ValuesOf<typeof creditSettings>;

function canBorrow({ creditLimit, loanLimit }: CreditSettings): boolean {
  return creditLimit + loanLimit > 0;
}

/** A credit line and term loans. The agent has the tools for them only when a setting gives it a limit. */
export function credit(options?: never): BusinessPart<HasCredit, CreditSettings> {
  refuseOptions("credit", options);
  return {
    name: "credit",
    needs: ["books"],
    settings: creditSettings,
    create: (settings) => ({
      credit: openCredit(
        { limit: toMinor(settings.creditLimit), rate: settings.creditRate },
        { limit: toMinor(settings.loanLimit), rate: settings.loanRate },
      ),
    }),
    briefing: ({ settings }) => [canBorrow(settings) && "You can borrow, and any debt counts against you."],
    extraTools: (settings) => (canBorrow(settings) ? creditTools : []),
    closeBooks: serviceDebts,
    facts: ({ world }) => ({ debt: totalDebt(world) }),
    worth: ({ world }) => -totalDebt(world),
  };
}
