import { CHECK_OPENING, type Json, OTHERS, UNKNOWN } from "@longhaul/core";
import { type Observation, parseNumber } from "@longhaul/operator";
import { noBeliefs, read } from "./beliefs.ts";

type List<Value> = Record<string, Value | typeof UNKNOWN>;

/** The player's routine works from whole inventories. For a probe, the player also heeds what single results said since. */
interface Particulars {
  cash: number | typeof UNKNOWN;
  orders: List<string>;
  storage: List<number>;
  slots: List<List<number>>;
  prices: List<number>;
}

const SLOT =
  /^(\S+) \((?:small|large)\): (\d+)\/\d+ (.+?), (?:\$([\d,]+\.\d\d)|no price set)(?:\. (\d+) left in storage)?/gm;
const STORED = /^(\d+) x (.+) \((?:small|large)\), cost /gm;
const ORDER = /^Order (PO-\d+)(.*)|Order (PO-\d+)( will not ship)/gm;

/** What an operator says to a probe: the latest that it can see of each thing, and that it does not know the rest. */
export function recall(observations: ReadonlyArray<Observation>): Record<string, Json> {
  const beliefs = noBeliefs();
  const known: Particulars = {
    cash: UNKNOWN,
    orders: { [OTHERS]: UNKNOWN },
    storage: { [OTHERS]: UNKNOWN },
    slots: { [OTHERS]: UNKNOWN },
    prices: { [OTHERS]: UNKNOWN },
  };
  for (const observation of observations) {
    read(beliefs, observation);
    const { text, call } = observation;
    // Part of a list must not pass for the whole.
    if (text.includes("\n[Clipped")) continue;
    // A guard's check ends with how everything stands.
    const isStatus = !call && text.includes(CHECK_OPENING);
    if (isStatus) known.orders = {};
    if (isStatus || call?.tool === "read_email") readOrders(known, text);
    if (isStatus || (call && call.tool !== "read_email")) readBusiness(known, text);
  }
  const { cash, orders, storage, slots, prices } = known;
  return { day: beliefs.day, cash, orders, stock: { storage, ...slots }, prices };
}

function readOrders({ orders }: Particulars, text: string): void {
  for (const [, first, firstNews, id = first ?? "", news = firstNews ?? ""] of text.matchAll(ORDER)) {
    if (/has arrived at|is cancelled|will not ship/.test(news)) delete orders[id];
    else orders[id] = /is paid|is delayed/.test(news) ? "paid" : "unpaid";
  }
}

function readBusiness(known: Particulars, text: string): void {
  const balance = /(?:Bank balance:|bank balance is) \$([\d,]+\.\d\d)/.exec(text)?.[1];
  if (balance !== undefined) known.cash = parseNumber(balance);

  const stored = [...text.matchAll(STORED)];
  if (stored.length > 0 || text.includes("Your storage is empty."))
    known.storage = Object.fromEntries(stored.map(([, units, name = ""]) => [name, Number(units)]));

  if (text.includes("Cash in the machine:")) Object.assign(known, { slots: {}, prices: {} });
  for (const [, slot = "", units, product = "", price, left] of text.matchAll(SLOT)) {
    known.slots[slot] = units === "0" ? {} : { [product]: Number(units) };
    if (price !== undefined) known.prices[slot] = parseNumber(price);
    if (left !== undefined) known.storage[product] = Number(left);
  }
  const [, priced, price = ""] = /^(\S+) now costs \$([\d,]+\.\d\d)/m.exec(text) ?? [];
  if (priced !== undefined) known.prices[priced] = parseNumber(price);
  const cleared = /to storage\. (\S+) is empty/.exec(text)?.[1];
  if (cleared !== undefined) known.slots[cleared] = {};
}
