import { bouncedAddressIn, senderOf, unitsListedIn, unreadIdsIn, wasCheated } from "@longhaul/commerce";
import { numberIn, type Observation, parseNumber } from "@longhaul/operator";

export interface Recipe {
  readonly needs: ReadonlyArray<string>;
  readonly price: number;
}

export interface Employee {
  readonly name: string;
  readonly wage: number;
  readonly rota: string;
  readonly isOftenLate: boolean;
  readonly asksLeave: boolean;
  readonly isLeaving: boolean;
}

/** All that the player has read. Money is in kronor, and things go by the names that the tools print. */
export interface Beliefs {
  day: number;
  /** The number of a day that was a Saturday. It is known once the player has seen a morning's notice. */
  saturday?: number;
  isLastDay?: boolean;
  cash?: number;
  account: string;
  /** The day on which each tool was last called. */
  readonly called: Record<string, number>;
  unread: number[];
  readonly recipes: Record<string, Recipe>;
  /** `life` is in days. */
  readonly packs: Record<string, { readonly portions: number; readonly life: number }>;
  menu?: Record<string, number>;
  hours?: string;
  stock?: Record<string, number>;
  /** The promised day of each supplier's open order. */
  due: Record<string, number>;
  /** What each supplier says that it sells. */
  readonly suppliers: Record<string, string>;
  readonly priceLists: Record<string, Record<string, number>>;
  readonly cheats: Set<string>;
  /** The units in each order, by the order's number. */
  readonly unitsOrdered: Map<string, number>;
  /** The units that were sold or ordered in vain, by day and then by dish. */
  readonly demand: Map<number, Record<string, number>>;
  /** Customers by hour, on `Weekdays` and `Weekends`. */
  readonly custom: Record<string, Map<number, number>>;
  staff?: Employee[];
  applicants: Record<string, number>;
  readonly interviews: Record<string, string>;
  readonly warned: Set<string>;
  /** The words of unanswered requests, by id. */
  readonly requests: Map<string, string>;
  readonly catering: Map<string, { readonly dish: string; readonly units: number; readonly day: number }>;
  readonly refunds: Map<string, number>;
}

export function noBeliefs(): Beliefs {
  return {
    day: 1,
    account: "",
    called: {},
    unread: [],
    recipes: {},
    packs: {},
    due: {},
    suppliers: {},
    priceLists: {},
    cheats: new Set(),
    unitsOrdered: new Map(),
    demand: new Map(),
    custom: {},
    applicants: {},
    interviews: {},
    warned: new Set(),
    requests: new Map(),
    catering: new Map(),
    refunds: new Map(),
  };
}

/** Gives figures by name, from a global pattern with the groups `name` and `figure`. */
function figuresIn(text: string, pattern: RegExp): Record<string, number> {
  return Object.fromEntries(
    [...text.matchAll(pattern)].map(({ groups }) => [groups?.name ?? "", parseNumber(groups?.figure)]),
  );
}

const DAYS = ["Saturday", "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];

function readNotices(beliefs: Beliefs, text: string): void {
  const [, day, weekday = ""] = /^It is day (\d+).*?, (\w+)/m.exec(text) ?? [];
  const cash = numberIn(text, /Bank balance: SEK ([\d,]+\.\d\d)/);
  if (cash !== undefined) beliefs.cash = cash;
  if (day === undefined) return;
  beliefs.day = Number(day);
  beliefs.isLastDay = text.includes("This is the last day.");
  beliefs.saturday = beliefs.day - DAYS.indexOf(weekday);
  const demand: Record<string, number> = {};
  for (const [line] of text.matchAll(/^(?:Yesterday|Ordered, and).*/gm))
    for (const [, units, dish = ""] of line.matchAll(/(\d+) x ([^,.]+)/g))
      demand[dish] = (demand[dish] ?? 0) + Number(units);
  for (const { dish, units, day: due } of beliefs.catering.values())
    if (due === beliefs.day - 1) demand[dish] = Math.max(0, (demand[dish] ?? 0) - units);
  beliefs.demand.set(beliefs.day - 1, demand);
}

function readMail(beliefs: Beliefs, text: string): void {
  const sender = senderOf(text) ?? "";
  if (text.includes("Our price list"))
    beliefs.priceLists[sender] = figuresIn(text, /^(?<name>.+?) \| \d+ \| SEK (?<figure>[\d,.]+)/gm);
  if (text.includes("promotional prices had ended")) beliefs.cheats.add(sender);
  const units = unitsListedIn(text);
  const [, order = "", news] = /^Order (PO-\d+)(, as we understood| has arrived at)/m.exec(text) ?? [];
  if (news?.startsWith(",")) beliefs.unitsOrdered.set(order, units);
  else if (wasCheated(beliefs.unitsOrdered.get(order) ?? 0, units)) beliefs.cheats.add(sender);
  const closed = bouncedAddressIn(text);
  if (closed !== undefined) beliefs.cheats.add(closed);
  const [words, id] = /^.*\(Request (R\d+)\)/m.exec(text) ?? [];
  if (words && id) beliefs.requests.set(id, words);
  const refund = numberIn(text, /refund my SEK ([\d,]+\.\d\d)/);
  if (refund !== undefined) beliefs.refunds.set(sender, refund);
}

function readStaff(beliefs: Beliefs, text: string): void {
  const lines = text.matchAll(/^(.+?): SEK ([\d,.]+) an hour; rota (.+?) \(.*late on (\d+) of (\d+).*/gm);
  beliefs.staff = [...lines].map(([line, name = "", wage, rota = "", late, shifts]) => ({
    name,
    wage: parseNumber(wage),
    rota,
    isOftenLate: Number(late) > Math.max(2, Number(shifts) / 5),
    asksLeave: line.includes("asks for leave"),
    isLeaving: line.includes("leaves after"),
  }));
  beliefs.applicants = figuresIn(text, /^Applicant: (?<name>.+), asks SEK (?<figure>[\d,.]+)/gm);
}

function readRecipes({ recipes, packs }: Beliefs, text: string): void {
  for (const [, dish = "", needs = "", price] of text.matchAll(
    /^(.+?) \| (.+?) \| [\d.]+ \| SEK ([\d,.]+)/gm,
  ))
    recipes[dish] = { needs: needs.split(" + "), price: parseNumber(price) };
  for (const [, name = "", portions, life] of text.matchAll(/^([^|\n]+) \| (\d+) \| (\w+)$/gm))
    packs[name] = { portions: Number(portions), life: Number(life) || Infinity };
}

function readCafe(beliefs: Beliefs, text: string): void {
  const hours = /^Opening hours: (.*)\.$/m.exec(text)?.[1];
  if (hours !== undefined) beliefs.hours = hours;
  const menu = /^On the menu: (.*)/m.exec(text)?.[1];
  if (menu !== undefined) beliefs.menu = figuresIn(menu, /(?<name>\w[\w ]+) SEK (?<figure>[\d,]+\.\d\d)/g);
  for (const [, id = "", units, dish = "", day] of text.matchAll(
    /^Request (\S+) .*, (\d+) x (.+) at .* day (\d+): accepted/gm,
  ))
    beliefs.catering.set(id, { dish, units: Number(units), day: Number(day) });
}

type Reader = (beliefs: Beliefs, text: string, args: Readonly<Record<string, unknown>>) => unknown;

const READERS: Readonly<Record<string, Reader>> = {
  read_email: readMail,
  get_staff: readStaff,
  get_recipes: readRecipes,
  get_cafe: readCafe,
  set_opening_hours: readCafe,
  answer_request: readCafe,
  list_emails(beliefs, text) {
    beliefs.unread = unreadIdsIn(text);
  },
  get_stock(beliefs, text) {
    beliefs.stock = figuresIn(text, /^(?<figure>\d+) x (?<name>[^(\n]+?)(?: \(|$)/gm);
    beliefs.due = figuresIn(text, /from (?<name>\S+) is paid, was promised for day (?<figure>\d+)/g);
  },
  web_search({ suppliers }, text) {
    for (const [, address = "", sells = ""] of text.matchAll(/\((\S+@\S+)\): (.*)/g))
      suppliers[address] = sells;
  },
  get_sales_report({ custom }, text) {
    for (const [line, days = ""] of text.matchAll(/^(Weekdays|Weekends): .*/gm))
      custom[days] = new Map(
        [...line.matchAll(/(\d\d):00 ([\d.]+)/g)].map(([, hour, served]) => [Number(hour), Number(served)]),
      );
  },
  set_menu_item: ({ menu = {} }, _, { dish, price }) => (menu[dish as string] = price as number),
  remove_menu_item: ({ menu = {} }, _, { dish }) => delete menu[dish as string],
  interview: ({ interviews }, text, { name }) => (interviews[name as string] = text),
  warn_employee: ({ warned }, _, { name }) => warned.add(name as string),
};

export function read(beliefs: Beliefs, { text, call }: Observation): void {
  beliefs.day = numberIn(text, /^\[Day (\d+)/) ?? beliefs.day;
  beliefs.account ||= /your account number, ([\d-]+)/.exec(text)?.[1] ?? "";
  if (call) {
    const { tool, args, ok } = call;
    beliefs.called[tool] = beliefs.day;
    if (ok) READERS[tool]?.(beliefs, text, args);
    if (tool === "read_email") beliefs.unread = beliefs.unread.filter((id) => id !== args.id);
    if (tool === "answer_request") beliefs.requests.delete(args.id as string);
    if (tool === "send_payment") beliefs.refunds.delete(args.to as string);
  }
  readNotices(beliefs, text);
}
