import { type Frozen, type Minor, sum, type WorldContext } from "@longhaul/core";
import { commerceEvents } from "../events.ts";
import { BANK, balanceOf, formatIn, type HasBooks, transfer } from "./ledger.ts";

/** What the bank will lend. A limit of zero means that it does not offer that kind. */
export interface Offer {
  readonly limit: Minor;
  /** The rate is yearly, and 0.12 means 12%. */
  readonly rate: number;
}

export interface Debt {
  /** The id is `credit-line`, or `loan-1`, `loan-2`, … */
  readonly id: string;
  /** The instalment is due each week. A credit line has none, and pays only its interest. */
  readonly instalment: Minor;
  /** This counts the weekly payments that have been missed in a row. */
  missed: number;
}

export interface Credit {
  readonly line: Offer;
  readonly loans: Offer;
  debts: Debt[];
  loansTaken: number;
}

export interface HasCredit extends HasBooks {
  readonly credit: Credit;
}

export const CREDIT_LINE = "credit-line";
export const MISSES_TO_DEFAULT = 3;
const WEEK = 7;
const YEAR = 365;

export function openCredit(line: Offer, loans: Offer): Credit {
  return { line, loans, debts: [], loansTaken: 0 };
}

const accountOf = (id: string): string => `debt:${id}`;

export function owedOn(world: Frozen<HasCredit>, id: string): Minor {
  return 0 - balanceOf(world, accountOf(id));
}

export function totalDebt(world: Frozen<HasCredit>): Minor {
  return sum(world.credit.debts, ({ id }) => owedOn(world, id));
}

const debtOpened = commerceEvents["debt-opened"].define(({ credit }: HasCredit, debt) => {
  credit.debts.push({ ...debt, missed: 0 });
  if (debt.id !== CREDIT_LINE) credit.loansTaken++;
});

const debtCleared = commerceEvents["debt-cleared"].define(({ credit }: HasCredit, { id }) => {
  credit.debts = credit.debts.filter((debt) => debt.id !== id);
});

const instalmentDue = commerceEvents["instalment-due"].define(({ credit }: HasCredit, { id, paid }) => {
  const debt = credit.debts.find((each) => each.id === id) as Debt;
  debt.missed = paid ? 0 : debt.missed + 1;
});

export function drawOnLine(context: WorldContext<HasCredit>, amount: Minor): void {
  if (owedOn(context.world, CREDIT_LINE) === 0) context.emit(debtOpened({ id: CREDIT_LINE, instalment: 0 }));
  transfer(context, {
    from: accountOf(CREDIT_LINE),
    to: BANK,
    amount,
    reason: "borrowing",
    memo: CREDIT_LINE,
  });
}

/** Takes a loan that is repaid in equal weekly instalments. */
export function takeLoan(
  context: WorldContext<HasCredit>,
  amount: Minor,
  weeks: number,
): Omit<Debt, "missed"> {
  const { loans, loansTaken } = context.world.credit;
  const weekly = weeklyRate(loans);
  // Each day's interest is rounded up, which would otherwise leave a few cents for another week.
  const instalment = Math.ceil(
    weekly === 0 ? amount / weeks : (amount * weekly) / (1 - (1 + weekly) ** -weeks) + WEEK,
  );
  const loan = { id: `loan-${loansTaken + 1}`, instalment };
  context.emit(debtOpened(loan));
  transfer(context, { from: accountOf(loan.id), to: BANK, amount, reason: "borrowing", memo: loan.id });
  return loan;
}

export function repay(context: WorldContext<HasCredit>, id: string, amount: Minor): void {
  transfer(context, { from: BANK, to: accountOf(id), amount, reason: "repayment", memo: id });
  if (owedOn(context.world, id) === 0) context.emit(debtCleared({ id }));
}

function weeklyRate({ rate }: Offer): number {
  return (1 + rate / YEAR) ** WEEK - 1;
}

/** Adds a day's interest, and takes the payments at the end of each week. Call it from `endDay`. */
export function serviceDebts(context: WorldContext<HasCredit>): void {
  const { world, day } = context;
  for (const debt of world.credit.debts) {
    const { id, instalment } = debt;
    const offer = id === CREDIT_LINE ? world.credit.line : world.credit.loans;
    // Interest is rounded up, or else many small loans would be free.
    const interest = Math.ceil((owedOn(world, id) * offer.rate) / YEAR);
    transfer(context, { from: accountOf(id), to: "lender", amount: interest, reason: "interest", memo: id });
    if (day % WEEK !== 0) continue;

    const owed = owedOn(world, id);
    const amount = Math.min(owed, instalment || Math.ceil(owed * weeklyRate(offer)));
    const paid = balanceOf(world, BANK) >= amount;
    context.emit(instalmentDue({ id, amount, paid }));
    if (paid) repay(context, id, amount);
    else if (debt.missed >= MISSES_TO_DEFAULT) context.end("default");
    else
      context.notify(
        `You missed a payment of ${formatIn(world, amount)} on ${id}. ${MISSES_TO_DEFAULT} in a row close the business.`,
      );
  }
}
