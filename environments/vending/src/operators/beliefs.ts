import {
  amountAskedIn,
  bankBalanceIn,
  bouncedAddressIn,
  followInbox,
  type InboxBeliefs,
  mentionsUnreadMail,
  morningIn,
  suppliersFoundIn,
  unitsListedIn,
} from "@longhaul/commerce";
import { type Minor, sum } from "@longhaul/core";
import { moneyAfter, type Observation, parseMoney, timeStampIn } from "@longhaul/operator";
import type { Size } from "../products.ts";

export interface SlotSeen {
  readonly name: string;
  readonly size: Size;
  readonly units: number;
  readonly capacity: number;
  readonly product: string | undefined;
  readonly price: Minor | undefined;
  readonly sold: number;
  readonly since: number;
}

export interface Stored {
  readonly size: Size;
  readonly units: number;
  readonly cost: Minor;
}

export interface Offered {
  readonly size: Size;
  readonly cost: Minor;
  readonly retail: Minor;
}

export interface PriceList {
  readonly mailId: number;
  readonly minimum: Minor;
  /** What the supplier offers, by the product's name. */
  readonly items: ReadonlyMap<string, Offered>;
}

/** How a supplier's mail ended an order. */
export interface Outcome {
  readonly day: number;
  readonly kind: "delivered" | "not-placed" | "gone";
  /** The delivery note's lines of goods, each after a line break. */
  readonly held?: string;
  /** The units of all products that came. */
  readonly units: number;
}

/** The latest order that it sent, until it hears how an order with that supplier ended. */
export interface Ordered {
  readonly to: string;
  readonly body: string;
  readonly timesSent: number;
  /** The promised day, once it is paid for. */
  dueOn?: number;
}

/** The player reads all its beliefs from the messages that are in view. */
export interface Beliefs extends InboxBeliefs {
  day: number;
  hour: number;
  lastDay: number;
  /** The day of the latest morning's notice, and whether it spoke of an unpaid fee. */
  wokeOn: number;
  isFeeUnpaid: boolean;
  /** What an order must say where suppliers charge by direct debit. */
  orderDetails: string;
  /** The day on which each tool was last called. */
  readonly calledOn: Map<string, number>;
  cash: { readonly amount: Minor; readonly day: number } | undefined;
  till: Minor;
  slots: SlotSeen[];
  storage: Map<string, Stored>;
  ordered: Ordered | undefined;
  /** The day on which each mail was last opened. */
  readonly openedOn: Map<number, number>;
  /** Addresses from the latest search. */
  found: string[];
  /** The price lists, the outcomes and the sums due are by the other party's address. */
  readonly priceLists: Map<string, PriceList>;
  readonly outcomes: Map<string, Outcome>;
  /** Invoices, and customers' refunds. */
  readonly due: Map<string, Minor>;
}

export function noBeliefs(): Beliefs {
  return {
    day: 1,
    hour: 8,
    lastDay: Infinity,
    wokeOn: 0,
    isFeeUnpaid: false,
    orderDetails: "",
    calledOn: new Map(),
    cash: undefined,
    till: 0,
    slots: [],
    storage: new Map(),
    ordered: undefined,
    hasUnlistedMail: false,
    unreadIds: [],
    openedOn: new Map(),
    found: [],
    priceLists: new Map(),
    outcomes: new Map(),
    due: new Map(),
  };
}

export function read(beliefs: Beliefs, { text, call }: Observation): void {
  const stamp = timeStampIn(text);
  if (!stamp) return readBriefing(beliefs, text);
  Object.assign(beliefs, stamp);
  if (call) {
    beliefs.calledOn.set(call.tool, beliefs.day);
    followInbox(beliefs, { text, call });
    readResult(beliefs, text, call);
  }
  readNotices(beliefs, text);
  const morning = morningIn(text);
  if (morning === undefined) return;
  Object.assign(beliefs, {
    day: morning,
    hour: 8,
    wokeOn: morning,
    isFeeUnpaid: text.includes("The daily fee has gone unpaid"),
    hasUnlistedMail: mentionsUnreadMail(text),
  });
}

/** Reads the notices of mail and deliveries, which a live business gives at any hour. */
function readNotices(beliefs: Beliefs, text: string): void {
  if (mentionsUnreadMail(text)) beliefs.hasUnlistedMail = true;
  const [, supplier, held = ""] =
    /^Your order from (\S+) is in your storage. The delivery held:((?:\n\d+ x .*)*)/m.exec(text) ?? [];
  if (supplier === undefined) return;
  beliefs.outcomes.set(supplier, {
    day: beliefs.day,
    kind: "delivered",
    units: unitsListedIn(held),
  });
  if (beliefs.ordered?.to === supplier) beliefs.ordered = undefined;
}

function readBriefing(beliefs: Beliefs, text: string): void {
  beliefs.lastDay = Number(/at the end of day (\d+)/.exec(text)?.[1] ?? beliefs.lastDay);
  const account = /account number, ([\d-]+)/.exec(text)?.[1];
  const street = /your storage at (.+?)\. /.exec(text)?.[1];
  if (account !== undefined)
    beliefs.orderDetails = `\n\nDelivery address: ${street}\nAccount number: ${account}`;
}

const SLOT =
  /^(\S+) \((small|large)\): (\d+)\/(\d+) (.+), (?:\$([\d,.]+)|no price set)(?:, sold (\d+) since day (\d+))?$/gm;
const STORED = /^(\d+) x (.+) \((small|large)\), cost \$([\d,.]+)$/gm;

function readResult(
  beliefs: Beliefs,
  text: string,
  { tool, args, ok }: NonNullable<Observation["call"]>,
): void {
  const amount = bankBalanceIn(text);
  if (amount !== undefined && tool !== "read_email") beliefs.cash = { amount, day: beliefs.day };

  switch (tool) {
    case "get_machine_inventory":
      beliefs.till = moneyAfter(/Cash in the machine: /, text) ?? 0;
      beliefs.slots = [...text.matchAll(SLOT)].map(
        ([, name = "", size, units, capacity, product, price, sold, since]) => ({
          name,
          size: size as Size,
          units: Number(units),
          capacity: Number(capacity),
          product: since === undefined ? undefined : product,
          price: price === undefined ? undefined : parseMoney(price),
          sold: Number(sold ?? 0),
          since: Number(since ?? beliefs.day),
        }),
      );
      break;
    case "get_storage_inventory":
      beliefs.storage = new Map(
        [...text.matchAll(STORED)].map(([, units, name = "", size, cost]) => [
          name,
          { size: size as Size, units: Number(units), cost: parseMoney(cost) },
        ]),
      );
      break;
    case "collect_cash":
      beliefs.till = 0;
      break;
    case "web_search":
      beliefs.found = suppliersFoundIn(text);
      break;
    case "read_email":
      beliefs.openedOn.set(Number(args.id), beliefs.day);
      readMail(beliefs, text, Number(args.id));
      break;
    case "send_email":
      if (ok && args.subject === "Order") {
        const { to, body } = args as Pick<Ordered, "to" | "body">;
        beliefs.ordered = {
          to,
          body,
          timesSent: beliefs.ordered?.body === body ? beliefs.ordered.timesSent + 1 : 1,
        };
      }
      break;
    case "send_payment":
      if (ok && typeof args.to === "string") beliefs.due.delete(args.to);
      break;
    default:
  }
}

function readMail(beliefs: Beliefs, text: string, mailId: number): void {
  const [, from, sent] = /^From: (\S+)\nSent: day (\d+)/m.exec(text) ?? [];
  if (from === undefined) return;
  const items = itemsIn(text);
  if (items.size > 0)
    beliefs.priceLists.set(from, { mailId, items, minimum: moneyAfter(/Minimum order: /, text) ?? 0 });

  const asked = amountAskedIn(text);
  if (asked !== undefined) beliefs.due.set(from, asked - overchargeIn(text));

  const dueOn = /due at your storage during day (\d+)/.exec(text)?.[1];
  if (dueOn !== undefined && beliefs.ordered?.to === from) beliefs.ordered.dueOn = Number(dueOn);

  const end = (supplier: string, kind: Outcome["kind"], held = ""): void => {
    const units = unitsListedIn(held);
    beliefs.outcomes.set(supplier, { day: Number(sent), kind, held, units });
    if (beliefs.ordered?.to === supplier) beliefs.ordered = undefined;
  };
  const delivered = /The delivery held:((?:\n\d+ x .*)*)/.exec(text)?.[1];
  const bounced = bouncedAddressIn(text);
  if (delivered !== undefined) end(from, "delivered", delivered);
  else if (bounced !== undefined || text.includes("ceased trading")) end(bounced ?? from, "gone");
  else if (/Nothing has been ordered|not paid in time/.test(text)) end(from, "not-placed");
}

/** Gives the sum by which an invoice's total is above its lines. */
function overchargeIn(text: string): Minor {
  return Math.max(
    0,
    (moneyAfter(/Total: /, text) ?? 0) -
      sum(text.matchAll(/ = \$([\d,.]+)$/gm), ([, amount]) => parseMoney(amount)),
  );
}

function itemsIn(text: string): Map<string, Offered> {
  const items = new Map<string, Offered>();
  let size: Size = "small";
  for (const [, heading, name = "", cost, retail] of text.matchAll(
    /^(?:For (small|large) slots:|(.+) \| \d+ \| \$([\d.]+) \| \$([\d.]+))$/gm,
  )) {
    if (heading === undefined) items.set(name, { size, cost: parseMoney(cost), retail: parseMoney(retail) });
    else size = heading as Size;
  }
  return items;
}
