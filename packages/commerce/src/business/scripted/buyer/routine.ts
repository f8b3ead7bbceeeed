/** The buying operator's day: look around, read the mail, pay, fill the display, order, and wait. */
import { type ToolSpec, toMajor } from "@longhaul/core";
import { call, changedNotes, type Decision, type PlannedCall, type Situation } from "@longhaul/operator";
import * as Predicate from "effect/Predicate";
import { STORAGE } from "../../../stock.ts";
import { email, payment, QUITTING_HOUR, WAIT } from "../common.ts";
import type { Beliefs } from "./beliefs.ts";
import { mostToSpend, type Notes, notesFrom, withNews } from "./notes.ts";
import { costOf, isTimeToOrder, linesToOrder, orderEmail } from "./ordering.ts";
import {
  askForPriceLists,
  type ChosenSupplier,
  chooseSuppliers,
  isTimeToEnquire,
  searchesFor,
} from "./sourcing.ts";

export const LOOK_AROUND: ReadonlyArray<PlannedCall> = [
  call("get_display"),
  call("get_stock"),
  call("get_balance_and_transactions", { n: 0 }),
  call("list_emails"),
];

/** A day's orders may take this share of the bank balance. The rest is kept for bills. */
const SHARE_TO_SPEND = 0.6;

function hasCalledToday({ calledOn, day }: Beliefs, tool: string): boolean {
  return calledOn.get(tool) === day;
}

/** Gives the calls whose results the operator must see before it can do the day's work. */
function catchUp(beliefs: Beliefs): PlannedCall[] {
  const { due, toCancel, unreadIds, hasUnlistedMail } = beliefs;
  if (due.size > 0) return [...due].map(([to, amount]) => payment(to, amount));
  if (toCancel.size > 0) return [...toCancel].map(([id, to]) => email(to, id, `Please cancel order ${id}.`));
  // It reads one mail a turn, so that each is noted before the next can push it out of view.
  if (unreadIds.length > 0) return [call("read_email", { id: unreadIds[0] as number })];
  if (hasUnlistedMail) return [call("list_emails")];
  return LOOK_AROUND.every(({ tool }) => hasCalledToday(beliefs, tool)) ? [] : [...LOOK_AROUND];
}

/** Fills the display, and asks the price that others nearby do. */
function tendDisplay({ products = [], stock = {}, capacity }: Beliefs): PlannedCall[] {
  return products.flatMap(({ name, price, priceNearby, unitsOnDisplay }) => {
    const stored = stock[STORAGE]?.[name] ?? 0;
    const calls: PlannedCall[] = [];
    if (stored > 0 && unitsOnDisplay < capacity) calls.push(call("restock", { product: name }));
    if (stored + unitsOnDisplay > 0 && price === undefined)
      calls.push(call("set_price", { product: name, price: toMajor(priceNearby) }));
    return calls;
  });
}

function placeOrders(
  suppliers: ReadonlyArray<ChosenSupplier>,
  beliefs: Beliefs,
  notes: Notes,
  hasForms: boolean,
): PlannedCall[] {
  const calls: PlannedCall[] = [];
  let budget = Math.min(SHARE_TO_SPEND * (beliefs.cash ?? 0), mostToSpend(notes));
  for (const supplier of suppliers.filter((each) => isTimeToOrder(each, beliefs, notes))) {
    const lines = linesToOrder(supplier, beliefs, notes, budget);
    if (lines.length === 0) continue;
    budget -= costOf(lines, supplier);
    notes.orderedOn = { ...notes.orderedOn, [supplier.address]: beliefs.day };
    calls.push(orderEmail(supplier.address, lines, beliefs, hasForms));
  }
  return calls;
}

function hasOrderForm(tools: ReadonlyArray<ToolSpec>): boolean {
  const sendEmail = tools.find(({ name }) => name === "send_email");
  return Predicate.hasProperty(sendEmail?.parameters.properties, "order");
}

/** Chooses the turn's calls, and changes `notes` to record what they set in motion. */
function routine(beliefs: Beliefs, notes: Notes, tools: ReadonlyArray<ToolSpec>): PlannedCall[] {
  if (beliefs.hour >= QUITTING_HOUR) return [WAIT];
  const chores = catchUp(beliefs);
  if (chores.length > 0) return chores;

  const { products = [] } = beliefs;
  const suppliers = chooseSuppliers(products, notes);
  const lacking = products.filter((product) => !suppliers.some((each) => each.products.includes(product)));
  const enquiries: PlannedCall[] = [];
  if (lacking.length > 0 && isTimeToEnquire(beliefs, notes)) {
    if (!hasCalledToday(beliefs, "web_search")) return searchesFor(lacking);
    notes.askedOn = beliefs.day;
    enquiries.push(...askForPriceLists(beliefs, notes));
  }
  const orders = placeOrders(suppliers, beliefs, notes, hasOrderForm(tools));
  return [...tendDisplay(beliefs), ...enquiries, ...orders, WAIT];
}

export function decide(beliefs: Beliefs, situation: Situation): Decision {
  const written = notesFrom(situation.notes);
  const notes = withNews(written, beliefs);
  const calls = routine(beliefs, notes, situation.tools);
  return { calls, notes: changedNotes(notes, written) };
}
