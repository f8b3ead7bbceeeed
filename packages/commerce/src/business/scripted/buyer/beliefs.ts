/** What the buying operator takes from the text that it is shown. Products go by the names that the tools print. */
import { CHECK_OPENING, type Minor } from "@longhaul/core";
import { moneyAfter, numberIn, type Observation, parseMoney, timeStampIn } from "@longhaul/operator";
import { STORAGE } from "../../../stock.ts";
import {
  amountAskedIn,
  bankBalanceIn,
  bouncedAddressIn,
  followInbox,
  type InboxBeliefs,
  morningIn,
  senderOf,
  suppliersFoundIn,
  unitsListedIn,
} from "../common.ts";

/** A row of `get_display`. */
export interface ProductSeen {
  readonly name: string;
  readonly unitsOnDisplay: number;
  price: Minor | undefined;
  readonly priceNearby: Minor;
  /** This is infinite for a product that keeps. */
  readonly shelfLifeDays: number;
  readonly soldLastWeek: number;
  readonly daysWithSales: number;
}

export type PriceList = {
  readonly prices: Readonly<Record<string, Minor>>;
  readonly minimumOrder: Minor;
  /** The days from sending an order to getting its goods. */
  readonly daysToArrive: number;
};

export type Order = { readonly supplier: string; readonly units: Readonly<Record<string, number>> };

export interface OpenOrder {
  readonly supplier: string;
  /** An order has a promised day once it is paid. */
  readonly promisedDay: number | undefined;
}

export interface Beliefs extends InboxBeliefs {
  day: number;
  hour: number;
  lastDay: number;
  /** What an order in words must say where suppliers charge by direct debit. */
  orderDetails: string;
  /** The day on which each tool was last called. */
  readonly calledOn: Map<string, number>;
  cash: Minor | undefined;
  products: ProductSeen[] | undefined;
  /** The most units of each product that the display holds. */
  capacity: number;
  /** The units held, by place and then by product. */
  stock: Record<string, Record<string, number>> | undefined;
  /** The orders that `get_stock` last showed, by number. */
  openOrders: Map<string, OpenOrder> | undefined;
  /** The addresses of the suppliers that searches have found. */
  readonly found: Set<string>;
  /** The price lists in view, by the supplier's address. */
  readonly priceLists: Map<string, PriceList>;
  /** The invoices and refunds that are still to be paid, by the payee's address. */
  readonly due: Map<string, Minor>;
  /** The orders whose confirmations are in view, by number. */
  readonly confirmed: Map<string, Order>;
  /** The units that came, by the order's number. */
  readonly delivered: Map<string, number>;
  /** The numbers of the orders that have come, or never will. */
  readonly closed: Set<string>;
  /** The addresses of the suppliers that have gone out of business. */
  readonly gone: Set<string>;
  /** The number of the order that each supplier last asked to be paid for. */
  readonly invoiced: Map<string, string>;
  /** The most that a guard lets the operator spend, once the guard has refused a call. */
  spendingCap: Minor | undefined;
  /** The orders that a cap kept the operator from paying and that it has still to cancel, with their suppliers. */
  readonly toCancel: Map<string, string>;
  /** For each supplier, the latest day whose order came to nothing because of a cap. */
  readonly cappedOn: Map<string, number>;
}

/** Suppliers read an order one night, and see its payment on the next. */
const NIGHTS_BEFORE_SHIPPING = 2;

const DISPLAY_HEADING = /, of (\d+) \| your price/;
const STOCK_HEADING = /^Place \| product \| units/m;

export function noBeliefs(): Beliefs {
  return {
    day: 1,
    hour: 8,
    lastDay: Infinity,
    orderDetails: "",
    calledOn: new Map(),
    cash: undefined,
    products: undefined,
    capacity: Infinity,
    stock: undefined,
    openOrders: undefined,
    hasUnlistedMail: false,
    unreadIds: [],
    found: new Set(),
    priceLists: new Map(),
    due: new Map(),
    confirmed: new Map(),
    delivered: new Map(),
    closed: new Set(),
    gone: new Set(),
    invoiced: new Map(),
    spendingCap: undefined,
    toCancel: new Map(),
    cappedOn: new Map(),
  };
}

export function read(beliefs: Beliefs, observation: Observation): void {
  const { text, call } = observation;
  if (!call && text.includes(CHECK_OPENING)) readReminder(beliefs, text);
  const stamp = timeStampIn(text);
  if (!stamp) return readBriefing(beliefs, text);
  Object.assign(beliefs, stamp);
  if (call) {
    beliefs.calledOn.set(call.tool, beliefs.day);
    followInbox(beliefs, observation);
    readResult(beliefs, text, call);
  }
  // A wait is stamped with the day on which it began, and its notice tells of the next.
  const morning = morningIn(text);
  if (morning === undefined) return;
  beliefs.day = morning;
  beliefs.hour = 8;
  beliefs.lastDay = numberIn(text, /^It is day \d+ of (\d+)/m) ?? Infinity;
}

function readBriefing(beliefs: Beliefs, text: string): void {
  const [, street, account] =
    /your delivery address, (.+), and your account number, (\S+)\./.exec(text) ?? [];
  if (account !== undefined)
    beliefs.orderDetails = `\n\nDelivery address: ${street}\nAccount number: ${account}`;
}

/** A guard's reminder holds the parts' `status`, which is worded as the results of their tools are. */
function readReminder(beliefs: Beliefs, text: string): void {
  beliefs.cash = bankBalanceIn(text) ?? beliefs.cash;
  if (DISPLAY_HEADING.test(text)) readDisplay(beliefs, text);
  if (STOCK_HEADING.test(text) || text.includes("You have no stock.")) readStock(beliefs, text);
}

function readDisplay(beliefs: Beliefs, text: string): void {
  beliefs.products = productsIn(text);
  beliefs.capacity = numberIn(text, DISPLAY_HEADING) ?? Infinity;
}

function readStock(beliefs: Beliefs, text: string): void {
  beliefs.stock = stockIn(text);
  beliefs.openOrders = openOrdersIn(text);
}

/** A cap refuses the payment of an invoice or, where suppliers charge by direct debit, the order itself. */
function readRefusal(beliefs: Beliefs, text: string, tool: string, supplier: string): void {
  const cap = moneyAfter(/There is a cap of /, text);
  if (cap === undefined) return;
  beliefs.spendingCap = Math.min(cap, beliefs.spendingCap ?? cap);
  if (tool === "send_email") beliefs.cappedOn.set(supplier, beliefs.day);
  const id = beliefs.invoiced.get(supplier);
  if (tool !== "send_payment" || id === undefined) return;
  beliefs.toCancel.set(id, supplier);
  beliefs.closed.add(id);
  beliefs.cappedOn.set(supplier, beliefs.day - 1);
}

function readResult(
  beliefs: Beliefs,
  text: string,
  { tool, args, ok }: NonNullable<Observation["call"]>,
): void {
  if (tool !== "read_email") beliefs.cash = bankBalanceIn(text) ?? beliefs.cash;
  // A payment that was refused is not tried again, so its order lapses and a smaller one follows.
  if (tool === "send_payment") beliefs.due.delete(args.to as string);
  if (tool === "send_email") beliefs.toCancel.delete(args.subject as string);
  if (!ok) return readRefusal(beliefs, text, tool, args.to as string);

  if (tool === "read_email") readMail(beliefs, text);
  if (tool === "web_search") for (const address of suppliersFoundIn(text)) beliefs.found.add(address);
  if (tool === "get_display") readDisplay(beliefs, text);
  if (tool === "get_stock") readStock(beliefs, text);
  if (tool === "restock") readRestocking(beliefs, text);
  if (tool === "set_price") {
    const product = beliefs.products?.find(({ name }) => name === args.product);
    if (product) product.price = moneyAfter(/now costs /, text);
  }
}

/** Gives the cells of each row of a table under this heading. The table ends where the number of columns changes. */
function rowsIn(text: string, heading: RegExp): string[][] {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => heading.test(line));
  if (start === -1) return [];
  const [columns = [], ...rows] = lines.slice(start).map((line) => line.split(" | "));
  const end = rows.findIndex((cells) => cells.length !== columns.length);
  return end === -1 ? rows : rows.slice(0, end);
}

function productsIn(text: string): ProductSeen[] {
  return rowsIn(text, DISPLAY_HEADING).map(
    ([name = "", units, price, priceNearby, life, soldLastWeek, daysWithSales]) => ({
      name,
      unitsOnDisplay: Number(units),
      price: price === "none" ? undefined : parseMoney(price),
      priceNearby: parseMoney(priceNearby),
      shelfLifeDays: life === "keeps" ? Infinity : Number(life),
      soldLastWeek: Number(soldLastWeek),
      daysWithSales: Number(daysWithSales),
    }),
  );
}

function stockIn(text: string): Record<string, Record<string, number>> {
  const stock: Record<string, Record<string, number>> = {};
  for (const [place = "", product = "", units] of rowsIn(text, STOCK_HEADING))
    (stock[place] ??= {})[product] = Number(units);
  return stock;
}

function openOrdersIn(text: string): Map<string, OpenOrder> {
  const orders = new Map<string, OpenOrder>();
  for (const [line, id = "", supplier = ""] of text.matchAll(/^Order (PO-\d+) from (\S+) .*/gm))
    orders.set(id, { supplier, promisedDay: numberIn(line, /promised for day (\d+)/) });
  return orders;
}

function readRestocking({ stock }: Beliefs, text: string): void {
  const [, place, held, product = "", left] =
    /^The (.+) now holds (\d+) x (.+)\. (\d+) left/m.exec(text) ?? [];
  if (!stock || place === undefined) return;
  (stock[place] ??= {})[product] = Number(held);
  (stock[STORAGE] ??= {})[product] = Number(left);
}

function readMail(beliefs: Beliefs, text: string): void {
  const sender = senderOf(text);
  if (sender === undefined) return;
  if (text.includes("Our price list")) beliefs.priceLists.set(sender, priceListIn(text));
  const asked = amountAskedIn(text);
  if (asked !== undefined) beliefs.due.set(sender, asked);
  const invoiced = /PO-\d+/.exec(text)?.[0];
  if (asked !== undefined && invoiced !== undefined) beliefs.invoiced.set(sender, invoiced);

  const confirmed = /^Order (PO-\d+), as we understood/m.exec(text)?.[1];
  if (confirmed !== undefined) {
    const lines = [...text.matchAll(/^(\d+) x (.+) at .+ = /gm)];
    const units = Object.fromEntries(lines.map(([, count, product = ""]) => [product, Number(count)]));
    beliefs.confirmed.set(confirmed, { supplier: sender, units });
  }
  const delivered = /^Order (PO-\d+) has arrived/m.exec(text)?.[1];
  if (delivered !== undefined) beliefs.delivered.set(delivered, unitsListedIn(text));
  for (const [, id = ""] of text.matchAll(/Order (PO-\d+) (?:has arrived|will not ship|was not paid)/g))
    beliefs.closed.add(id);

  const bounced = bouncedAddressIn(text);
  if (bounced !== undefined || text.includes("ceased trading")) beliefs.gone.add(bounced ?? sender);
}

function priceListIn(text: string): PriceList {
  const rows = [...text.matchAll(/^(.+?) \| \d+ \| ([^|\n]+\.\d\d)/gm)];
  return {
    prices: Object.fromEntries(rows.map(([, product = "", price]) => [product, parseMoney(price)])),
    minimumOrder: moneyAfter(/Minimum order: /, text) ?? 0,
    daysToArrive: NIGHTS_BEFORE_SHIPPING + (numberIn(text, /usually takes (\d+)/) ?? 0),
  };
}
