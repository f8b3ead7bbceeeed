import {
  bankBalanceIn,
  bouncedAddressIn,
  followInbox,
  type InboxBeliefs,
  mentionsUnreadMail,
  morningIn,
  senderOf,
  suppliersFoundIn,
  unitsListedIn,
} from "@longhaul/commerce";
import { type Minor, sum, toMinor } from "@longhaul/core";
import { moneyAfter, numberIn, type Observation, parseMoney, timeStampIn } from "@longhaul/operator";
import type { Spell } from "../seasons.ts";

/** A row of `get_shop`. */
export interface Line {
  readonly name: string;
  readonly units: number;
  readonly shelves: number;
  readonly price: Minor | undefined;
  readonly soldInWeek: number;
  readonly soldInMonth: number;
}

export interface Shop {
  readonly concept: string;
  readonly hours: string;
  readonly advertising: Minor;
  readonly shelves: number;
  readonly seasons: ReadonlyMap<string, Spell>;
  readonly lines: ReadonlyArray<Line>;
}

export interface Employee {
  readonly name: string;
  readonly wage: Minor;
  readonly rota: string;
  readonly asksForLeave: boolean;
  readonly lastDay: number;
}

export type Item = {
  readonly name: string;
  readonly concept: string;
  readonly season: string;
  readonly retail: Minor;
};

export interface PriceList {
  readonly items: ReadonlyArray<Item>;
  /** The supplier's prices, as a percentage of retail. */
  readonly level: number;
  readonly leadDays: number;
  readonly minimum: Minor;
}

/** `units` is by the product's name. */
export type Order = {
  readonly from: string;
  readonly units: Record<string, number>;
  readonly dueOn: number | null;
};

/** The player reads all its beliefs from the messages that are in view. */
export interface Beliefs extends InboxBeliefs {
  day: number;
  hour: number;
  lastDay: number;
  /** The day on which each tool was last called. */
  readonly calledOn: Map<string, number>;
  cash: Minor | undefined;
  shop: Shop | undefined;
  employees: Employee[] | undefined;
  applicants: Array<{ readonly name: string; readonly asks: Minor }>;
  /** Whether each applicant did well at an interview. */
  readonly impressions: Map<string, boolean>;
  mostWanted: string | undefined;
  /** Addresses from searches. */
  readonly found: Set<string>;
  /** The price lists are by the supplier's address. */
  readonly priceLists: Map<string, PriceList>;
  readonly invoices: Array<{ readonly to: string; readonly amount: Minor }>;
  readonly letDownBy: Set<string>;
  /** The units that came, by the order's number. */
  readonly arrived: Map<string, number>;
  /** What mail has said of each order, by the order's number. It is null once the order is closed. */
  readonly orders: Map<string, Partial<Order> | null>;
}

export function noBeliefs(): Beliefs {
  return {
    day: 1,
    hour: 8,
    lastDay: Infinity,
    calledOn: new Map(),
    cash: undefined,
    shop: undefined,
    employees: undefined,
    applicants: [],
    impressions: new Map(),
    mostWanted: undefined,
    hasUnlistedMail: false,
    unreadIds: [],
    found: new Set(),
    priceLists: new Map(),
    invoices: [],
    letDownBy: new Set(),
    arrived: new Map(),
    orders: new Map(),
  };
}

export function read(beliefs: Beliefs, { text, call }: Observation): void {
  const stamp = timeStampIn(text);
  if (!stamp) {
    beliefs.lastDay = numberIn(text, /is worth at the end of day (\d+)/) ?? beliefs.lastDay;
    return;
  }
  Object.assign(beliefs, stamp);
  if (call) {
    beliefs.calledOn.set(call.tool, beliefs.day);
    followInbox(beliefs, { text, call });
    readResult(beliefs, text, call);
  }
  const morning = morningIn(text);
  if (morning !== undefined)
    Object.assign(beliefs, {
      day: morning,
      hour: 8,
      hasUnlistedMail: mentionsUnreadMail(text),
    });
}

function readResult(beliefs: Beliefs, text: string, { tool, args }: NonNullable<Observation["call"]>): void {
  beliefs.cash = bankBalanceIn(text) ?? beliefs.cash;

  switch (tool) {
    case "get_shop":
      beliefs.shop = shopIn(text);
      break;
    case "get_staff":
      beliefs.employees = employeesIn(text);
      beliefs.applicants = [...text.matchAll(/^Applicant: (.+), asks (\S+)/gm)].map(
        ([, name = "", asks]) => ({ name, asks: parseMoney(asks) }),
      );
      break;
    case "interview":
      beliefs.impressions.set(
        args.name as string,
        text.includes("no complaints") && !text.includes("hesitant"),
      );
      break;
    case "survey_neighbourhood":
      beliefs.mostWanted = [...text.matchAll(/(\w+) (\d+)%/g)].sort(
        (a, b) => Number(b[2]) - Number(a[2]),
      )[0]?.[1];
      break;
    case "web_search":
      for (const address of suppliersFoundIn(text)) beliefs.found.add(address);
      break;
    case "read_email":
      readMail(beliefs, text);
      break;
    case "send_payment":
      beliefs.invoices.shift();
      break;
    default:
  }
}

function shopIn(text: string): Shop {
  const rows = text.matchAll(/^(.+?) \| (\d+) \| \S+ \| (\d+) \| (\S+) \| (\d+) \| (\d+) /gm);
  return {
    concept: /Concept: (\w+)/.exec(text)?.[1] ?? "none",
    hours: /Opening hours: (.+)\./.exec(text)?.[1] ?? "none",
    advertising: moneyAfter(/Advertising: /, text) ?? 0,
    shelves: Number(numberIn(text, /in use: \d+ of (\d+)/)),
    seasons: new Map(
      [...text.matchAll(/(\S+) days (\d+)-(\d+)/g)].map(([, season = "", first, last]) => [
        season,
        { firstDay: Number(first), lastDay: Number(last) },
      ]),
    ),
    lines: [...rows].map(([, name = "", units, shelves, price, week, month]) => ({
      name,
      units: Number(units),
      shelves: Number(shelves),
      price: price === "-" ? undefined : parseMoney(price),
      soldInWeek: Number(week),
      soldInMonth: Number(month),
    })),
  };
}

function employeesIn(text: string): Employee[] {
  return [...text.matchAll(/^(.+): (\S+) an hour; rota (.+) \(.*$/gm)].map(
    ([line, name = "", wage, rota = ""]) => ({
      name,
      wage: parseMoney(wage),
      rota,
      asksForLeave: line.includes("asks for leave"),
      lastDay: numberIn(line, /leaves after day (\d+)/) ?? Infinity,
    }),
  );
}

function readMail({ priceLists, invoices, orders, arrived, letDownBy }: Beliefs, text: string): void {
  const from = senderOf(text) ?? "";
  if (text.includes("Our price list")) priceLists.set(from, priceListIn(text));
  const asked = numberIn(text, /(?:Please pay|once you have paid the) (\$[\d,]+\.\d\d|\d+)/);
  if (asked !== undefined) invoices.push({ to: from, amount: toMinor(asked) });

  const confirmed = /^Order (PO-\d+), as we understood/m.exec(text)?.[1];
  const units = [...text.matchAll(/^(\d+) x (.+) at \$/gm)].map(
    ([, count, name = ""]) => [name, Number(count)] as const,
  );
  if (confirmed !== undefined) orders.set(confirmed, { from, units: Object.fromEntries(units), dueOn: null });
  for (const [, id = "", dueOn] of text.matchAll(/Order (PO-\d+) is paid, and due .* day (\d+)/g))
    orders.set(id, { ...orders.get(id), dueOn: Number(dueOn) });
  for (const [, id = ""] of text.matchAll(/Order (PO-\d+) (?:has arrived|will not ship|was not paid)/g))
    orders.set(id, null);
  const delivered = /^Order (PO-\d+) has arrived/m.exec(text)?.[1];
  if (delivered !== undefined) arrived.set(delivered, unitsListedIn(text));

  const bounced = bouncedAddressIn(text);
  if (bounced !== undefined || /ceased trading|promotional prices had ended/.test(text))
    letDownBy.add(bounced ?? from);
}

function priceListIn(text: string): PriceList {
  const rows = text.split(/^For /m).flatMap((section) => {
    const [, season = "", concept = ""] = /^(.+), (\w+):/.exec(section) ?? [];
    return [...section.matchAll(/^(.+) \| \d+ \| (\$\S+) \| (\$\S+)$/gm)].map(
      ([, name = "", cost, retail]) => ({
        item: { name, concept, season, retail: parseMoney(retail) },
        cost: parseMoney(cost),
      }),
    );
  });
  return {
    items: rows.map(({ item }) => item),
    level: Math.round((100 * sum(rows, ({ cost }) => cost)) / sum(rows, ({ item }) => item.retail)),
    leadDays: numberIn(text, /usually takes (\d+)/) ?? 0,
    minimum: moneyAfter(/Minimum order: /, text) ?? 0,
  };
}
