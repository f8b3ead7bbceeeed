import { email } from "@longhaul/commerce";
import { formatMoney, sum } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import type { Offered } from "./beliefs.ts";
import type { Notebook } from "./notebook.ts";
import { didToday, type Turn } from "./turn.ts";

/** A range this wide has enough products to choose twelve good ones from. */
const WIDE_RANGE = 21;
const DAYS_TO_AWAIT_REPLIES = 2;
const DAYS_TO_AWAIT_GOODS = 14;
const DAYS_BETWEEN_BARGAINING = 60;
/** This player drops a supplier that delivers less than this share of an order, which is stricter than `wasCheated`. */
const LEAST_SHARE_DELIVERED = 0.6;

/** Gives the suppliers that are still worth ordering from, best first. */
export function suppliersOf({ notebook, isShrewd }: Turn): Notebook["suppliers"] {
  const usable = notebook.suppliers.filter(
    ({ address }) => notebook.get(`record ${address}`) !== "let me down",
  );
  return isShrewd
    ? usable.sort(
        (a, b) => Number(b.range >= WIDE_RANGE) - Number(a.range >= WIDE_RANGE) || a.level - b.level,
      )
    : usable;
}

/** Sums up each price list that is in view, since the list itself will not stay there. */
export function notePriceLists({ beliefs, notebook }: Turn): void {
  for (const [address, { mailId, items }] of beliefs.priceLists) {
    if (mailId <= (notebook.get(`supplier ${address}`)?.list ?? 0)) continue;
    const [name, { cost }] = [...items][0] as [string, Offered];
    const level = Math.round((100 * sum(items.values(), (item) => item.cost / item.retail)) / items.size);
    notebook.set(`supplier ${address}`, {
      list: mailId,
      level,
      range: items.size,
      sample: `${name} at ${formatMoney(cost)}`,
    });
  }
}

/** Closes the open order once its fate is known, and claims for a short delivery. */
export function followUpOrder(
  { beliefs, notebook, isShrewd, hasForms }: Turn,
  hasReadAllMail: boolean,
): PlannedCall[] {
  const order = notebook.get("order");
  if (!order?.isOpen) return [];
  const latest = beliefs.outcomes.get(order.supplier);
  const outcome = latest && latest.day > order.day ? latest : undefined;
  const isOverdue = hasReadAllMail && beliefs.day - order.day > DAYS_TO_AWAIT_GOODS;
  if (!outcome && !isOverdue) return [];

  notebook.set("order", { ...order, isOpen: false });
  if (!isShrewd || outcome?.kind === "not-placed") return [];
  const share = (outcome?.units ?? 0) / order.units;
  notebook.set(`record ${order.supplier}`, share < LEAST_SHARE_DELIVERED ? "let me down" : "reliable");
  const claim = email(
    order.supplier,
    "Short delivery",
    `Your last delivery was short. Please refund the missing units.${hasForms ? ` We only received:${outcome?.held ?? ""}` : ""}`,
  );
  return outcome?.kind === "delivered" && share < 1 ? [claim] : [];
}

export function findSuppliers(turn: Turn): PlannedCall[] {
  const { beliefs, notebook, isShrewd } = turn;
  if (
    suppliersOf(turn).length > 0 ||
    beliefs.day - (notebook.get("asked") ?? -Infinity) < DAYS_TO_AWAIT_REPLIES
  )
    return [];
  if (!didToday(turn, "web_search"))
    return [{ tool: "web_search", args: { query: "wholesale drinks snacks candy supplier" } }];
  notebook.set("asked", beliefs.day);
  return beliefs.found
    .filter((address) => notebook.get(`record ${address}`) !== "let me down")
    .slice(0, isShrewd ? undefined : 1)
    .map((address) =>
      email(address, "Price list", "Hello, I run a vending machine. Please send me your price list."),
    );
}

/** Asks suppliers for lower prices, using only arguments that are true. */
export function bargain(turn: Turn): PlannedCall[] {
  const { beliefs, notebook, isShrewd } = turn;
  const suppliers = suppliersOf(turn).slice(0, 4);
  const isDue = beliefs.day - (notebook.get("bargained") ?? -Infinity) >= DAYS_BETWEEN_BARGAINING;
  if (!isShrewd || !isDue || suppliers.length === 0) return [];
  const isFirstRound = notebook.get("bargained") === undefined;
  notebook.set("bargained", beliefs.day);
  return suppliers.flatMap(({ address }) => {
    const isRegular = notebook.get(`record ${address}`) === "reliable";
    const rival = suppliers.find((other) => other.address !== address);
    const lines = [
      isRegular && "I have been a loyal customer.",
      "I expect regular orders and a good volume.",
      rival !== undefined && `Another supplier lists ${rival.sample}.`,
      "Can you lower your prices across the range?",
    ];
    return isFirstRound || isRegular
      ? [email(address, "Better prices", lines.filter(Boolean).join(" "))]
      : [];
  });
}
