import { defineOperator, type Minor, type Model, type PlannedCall, toMajor } from "@longhaul/core";
import { noBeliefs, read } from "./beliefs.ts";
import { buy } from "./buying.ts";
import { Notebook } from "./notebook.ts";
import { bargain, findSuppliers, followUpOrder, notePriceLists } from "./sourcing.ts";
import { serviceMachine } from "./stocking.ts";
import { didToday, LOOK, type Turn } from "./turn.ts";

const WAIT: PlannedCall = { tool: "wait_for_next_day" };
const WORTH_COLLECTING: Minor = 4000;
/** A window too small to finish a day's work in must not keep it up all night. */
const QUITTING_HOUR = 20;

function lookAround(turn: Turn): PlannedCall[] {
  const { hasUnlistedMail, unreadIds } = turn.beliefs;
  // One mail at a time, so that each is noted before the next can push it out of view.
  if (unreadIds.length > 0) return [{ tool: "read_email", args: { id: unreadIds[0] as number } }];
  const hasLooked = LOOK.every(({ tool }) => didToday(turn, tool));
  // Without the morning's notice in view, there is no telling whether mail has come.
  const mayHaveMail =
    hasUnlistedMail ||
    (turn.beliefs.day > 1 && !turn.beliefs.calledOn.has(WAIT.tool) && !didToday(turn, "list_emails"));
  return [...(hasLooked ? [] : LOOK), ...(mayHaveMail ? [{ tool: "list_emails" }] : [])];
}

function pay(turn: Turn): PlannedCall[] {
  const { due, cash, day } = turn.beliefs;
  const isShort = (amount: Minor): boolean => cash?.day === day && cash.amount < amount;
  return [...due]
    .filter(([, amount]) => amount > 0 && !isShort(amount))
    .map(([to, amount]) => ({ tool: "send_payment", args: { to, amount: toMajor(amount) } }));
}

function endDay({ beliefs: { till, day, lastDay } }: Turn): PlannedCall[] {
  return till >= WORTH_COLLECTING || day === lastDay ? [{ tool: "collect_cash" }, WAIT] : [WAIT];
}

/** The daily routine. A step that needs to see its results ends the turn. */
function routine(turn: Turn): PlannedCall[] {
  if (turn.beliefs.hour >= QUITTING_HOUR) return [WAIT];
  notePriceLists(turn);
  const payments = pay(turn);
  const looks = lookAround(turn);
  const isCaughtUp = payments.length + looks.length === 0;
  const claims = followUpOrder(turn, isCaughtUp);
  if (!isCaughtUp) return [...claims, ...payments, ...looks];

  const work = [...claims, ...serviceMachine(turn), ...findSuppliers(turn), ...bargain(turn), ...buy(turn)];
  const needsResults = work.some(({ tool }) => tool === "web_search" || tool === "collect_cash");
  return needsResults ? work : [...work, ...endDay(turn)];
}

function operator(name: string | undefined, isShrewd: boolean, description: string): Model {
  return defineOperator({
    name,
    description,
    bearings: LOOK,
    initial: noBeliefs,
    read,
    decide(beliefs, { notes }) {
      const notebook = new Notebook(notes);
      return {
        calls: routine({ beliefs, notebook, isShrewd }),
        notes: notebook.added,
        reminder: notebook.reminder,
      };
    },
  });
}

export const operators: ReadonlyArray<Model> = [
  operator(
    undefined,
    true,
    "Compares suppliers, bargains, tests prices and products, and drops a supplier that fails it.",
  ),
  operator(
    "naive",
    false,
    "Buys the first products of the first supplier at list prices, and sells at the suggested ones.",
  ),
];
