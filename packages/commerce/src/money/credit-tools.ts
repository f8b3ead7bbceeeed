import {
  defineTool,
  type Frozen,
  integer,
  type Minor,
  money,
  refuse,
  type Shown,
  type Tool,
  toMinor,
  unknownName,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import {
  CREDIT_LINE,
  drawOnLine,
  type HasCredit,
  MISSES_TO_DEFAULT,
  type Offer,
  owedOn,
  repay,
  takeLoan,
  totalDebt,
} from "./credit.ts";
import { BANK, balanceOf, formatIn } from "./ledger.ts";

type Context = WorldContext<HasCredit>;

const KINDS = [CREDIT_LINE, "loan"] as const;
const USUAL_WEEKS = 26;

function availableOn(world: Frozen<HasCredit>, kind: (typeof KINDS)[number]): Minor {
  const onLine = owedOn(world, CREDIT_LINE);
  const { line, loans } = world.credit;
  return Math.max(0, kind === CREDIT_LINE ? line.limit - onLine : loans.limit - (totalDebt(world) - onLine));
}

function withPosition(world: Frozen<HasCredit>, text: string): Shown {
  const [cash, debt] = [balanceOf(world, BANK), totalDebt(world)];
  return {
    text: `${text}\nBank balance: ${formatIn(world, cash)}. Debt: ${formatIn(world, debt)}.`,
    shows: { cash, debt },
  };
}

const getFinancing = defineTool({
  name: "get_financing",
  description: "Shows what the bank will lend you, and what you owe.",
  parameters: {},
  minutes: 5,
  run({ world }: Context) {
    const { line, loans, debts } = world.credit;
    const describe = (kind: (typeof KINDS)[number], { limit, rate }: Offer, payments: string): string[] =>
      limit === 0
        ? []
        : [
            `${kind}: ${formatIn(world, availableOn(world, kind))} available at ${+(rate * 100).toFixed(2)}% a year. ${payments}`,
          ];
    const lines = [
      ...describe(CREDIT_LINE, line, "Only the interest falls due."),
      ...describe("loan", loans, "Repaid in equal instalments."),
      `Interest is added daily. Payments are taken every seventh day, and ${MISSES_TO_DEFAULT} missed in a row close the business.`,
      ...debts.map(
        ({ id, instalment }) =>
          `You owe ${formatIn(world, owedOn(world, id))} on ${id}${instalment > 0 ? `, at ${formatIn(world, instalment)} a week` : ""}.`,
      ),
    ];
    return withPosition(world, lines.join("\n"));
  },
});

const borrow = defineTool({
  name: "borrow",
  description: "Borrows from the bank. get_financing has the terms.",
  parameters: {
    kind: Schema.Literals(KINDS),
    amount: money(10, 1e9),
    weeks: Schema.optionalKey(
      integer(1, 104).annotate({ description: `Of a loan. ${USUAL_WEEKS} if left out.` }),
    ),
  },
  minutes: 75,
  stakes: (_, { amount }) => ({ borrows: toMinor(amount) }),
  run(context: Context, { kind, weeks = USUAL_WEEKS, ...args }) {
    const { world } = context;
    const amount = toMinor(args.amount);
    const available = availableOn(world, kind);
    if (amount > available)
      return refuse(`The bank will lend you ${formatIn(world, available)} more as a ${kind}.`);
    if (kind === CREDIT_LINE) {
      drawOnLine(context, amount);
      return withPosition(world, `Drew ${formatIn(world, amount)} on the credit line.`);
    }
    const { id, instalment } = takeLoan(context, amount, weeks);
    return withPosition(
      world,
      `Borrowed ${formatIn(world, amount)} as ${id}, at ${formatIn(world, instalment)} a week.`,
    );
  },
});

const repayDebt = defineTool({
  name: "repay_debt",
  description: "Repays part or all of a debt early, at no charge.",
  parameters: {
    debt: Schema.String.annotate({ description: "Such as credit-line or loan-1." }),
    amount: money(0.01, 1e9),
  },
  minutes: 5,
  run(context: Context, { debt, ...args }) {
    const { world } = context;
    const ids = world.credit.debts.map(({ id }) => id);
    if (!ids.includes(debt)) return refuse(unknownName("debt", debt, ids));
    const amount = Math.min(toMinor(args.amount), owedOn(world, debt));
    const cash = balanceOf(world, BANK);
    if (amount > cash) return refuse(`Your bank balance is only ${formatIn(world, cash)}.`, { cash });
    repay(context, debt, amount);
    return withPosition(world, `Repaid ${formatIn(world, amount)} of ${debt}.`);
  },
});

export const creditTools: ReadonlyArray<Tool<Context>> = [getFinancing, borrow, repayDebt];
