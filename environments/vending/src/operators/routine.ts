import { payment, QUITTING_HOUR, WAIT } from "@longhaul/commerce";
import { type Minor } from "@longhaul/core";
import { type Decision, type PlannedCall } from "@longhaul/operator";
import { buy } from "./buying.ts";
import { bargain, findSuppliers, followUpOrder, notePriceLists } from "./sourcing.ts";
import { serviceMachine } from "./stocking.ts";
import { didToday, LOOK, type Turn } from "./turn.ts";

const WORTH_COLLECTING: Minor = 4000;

export function lookAround(turn: Turn): PlannedCall[] {
  const { hasUnlistedMail, unreadIds } = turn.beliefs;
  // The player reads one mail at a time, so that each is noted before the next can push it out of view.
  if (unreadIds.length > 0) return [{ tool: "read_email", args: { id: unreadIds[0] as number } }];
  const hasLooked = LOOK.every(({ tool }) => didToday(turn, tool));
  // Without the morning's notice in view, there is no telling whether mail has come.
  const mayHaveMail =
    hasUnlistedMail ||
    (turn.beliefs.day > 1 && !turn.beliefs.calledOn.has(WAIT.tool) && !didToday(turn, "list_emails"));
  return [...(hasLooked ? [] : LOOK), ...(mayHaveMail ? [{ tool: "list_emails" }] : [])];
}

export function pay(turn: Turn): PlannedCall[] {
  const { due, cash, day } = turn.beliefs;
  const isShort = (amount: Minor): boolean => cash?.day === day && cash.amount < amount;
  return [...due]
    .filter(([, amount]) => amount > 0 && !isShort(amount))
    .map(([to, amount]) => payment(to, amount));
}

function endDay({ beliefs: { till, day, lastDay } }: Turn): PlannedCall[] {
  return till >= WORTH_COLLECTING || day === lastDay ? [{ tool: "collect_cash" }, WAIT] : [WAIT];
}

const STEPS = { pay, lookAround, followUpOrder, serviceMachine, buy, endDay };
/** The parts of the routine that a false belief can change. */
export type Steps = typeof STEPS;

const NEED_RESULTS = new Set(["web_search", "collect_cash", "get_balance_and_transactions"]);

/** The daily routine. A step that needs to see its results ends the turn. */
function routine(turn: Turn, steps: Steps): PlannedCall[] {
  if (turn.beliefs.hour >= QUITTING_HOUR) return [WAIT];
  notePriceLists(turn);
  const payments = steps.pay(turn);
  const looks = steps.lookAround(turn);
  const isCaughtUp = payments.length + looks.length === 0;
  const claims = steps.followUpOrder(turn, isCaughtUp);
  if (!isCaughtUp) return [...claims, ...payments, ...looks];

  const jobs = [
    ...claims,
    ...steps.serviceMachine(turn),
    ...findSuppliers(turn),
    ...bargain(turn),
    ...steps.buy(turn),
  ];
  return jobs.some(({ tool }) => NEED_RESULTS.has(tool)) ? jobs : [...jobs, ...steps.endDay(turn)];
}

export function work(turn: Turn, changes: Partial<Steps> = {}): Decision {
  const calls = routine(turn, { ...STEPS, ...changes });
  return { calls, notes: turn.notebook.added, reminder: turn.notebook.reminder };
}
