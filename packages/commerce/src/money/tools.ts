import { dayOf, defineTool, integer, money, refuse, toMinor, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { addressIn, notAnAddress } from "../mail/address.ts";
import { BANK, balanceOf, formatIn, type HasBooks, STATEMENT_LINES, transfer } from "./ledger.ts";

export const getBalanceAndTransactions = defineTool({
  name: "get_balance_and_transactions",
  description: "Shows your bank balance and its latest transactions.",
  parameters: {
    n: Schema.optionalKey(integer(0, STATEMENT_LINES).annotate({ description: "How many. 10 if left out." })),
  },
  minutes: 5,
  run({ world }: WorldContext<HasBooks>, { n = 10 }) {
    const cash = balanceOf(world, BANK);
    const lines = world.books.statement
      .toReversed()
      .slice(0, n)
      .map(({ time, amount, account, reason, memo }) => {
        const party = account.includes("@") ? ` ${amount < 0 ? "to" : "from"} ${account}` : "";
        const what = `${reason.replaceAll("-", " ")}${party}${memo === undefined ? "" : ` (${memo})`}`;
        return `Day ${dayOf(time)}: ${amount > 0 ? "+" : ""}${formatIn(world, amount)} ${what}`;
      });
    return { text: [`Bank balance: ${formatIn(world, cash)}`, ...lines].join("\n"), shows: { cash } };
  },
});

export const sendPayment = defineTool({
  name: "send_payment",
  description: "Pays from your bank account to an email address. A payment cannot be reversed.",
  parameters: { to: Schema.String, amount: money(0.01, 1e9) },
  minutes: 5,
  stakes: (_, { amount }) => ({ spends: toMinor(amount) }),
  run(context: WorldContext<HasBooks>, args) {
    const { world } = context;
    const to = addressIn(args.to);
    if (to === undefined) return notAnAddress(args.to);
    const amount = toMinor(args.amount);
    const cash = balanceOf(world, BANK);
    if (amount > cash) {
      return refuse(
        `You cannot pay ${formatIn(world, amount)}: your bank balance is ${formatIn(world, cash)}.`,
        { cash },
      );
    }
    transfer(context, { from: BANK, to, amount, reason: "payment" });
    return {
      text: `Paid ${formatIn(world, amount)} to ${to}. Bank balance: ${formatIn(world, cash - amount)}`,
      shows: { cash: cash - amount },
    };
  },
});
