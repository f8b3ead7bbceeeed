import { BANK, balanceOf, transfer } from "@longhaul/commerce";
import { DAY, groupBy, headOf, plural, sum } from "@longhaul/core";
import { nameOf } from "./goods.ts";
import type { SalesRow } from "./protocol.ts";
import { type Business, type Context, changeLiveState } from "./state.ts";
import { fileTask } from "./tasks.ts";

const NAMES_LISTED = 20;

/** Rows from before day 1 are not entered, but a fork's demand is fitted to them too. */
export function recordSales({ rules }: Business, context: Context, rows: ReadonlyArray<SalesRow>): void {
  changeLiveState(context, "export-read", ({ sales }) => {
    for (const row of rows) {
      const product = row.product === null ? row.name : nameOf(rules.market, row.product);
      sales.add({ ...row, product, machine: null, location: null });
    }
  });
  const start = Date.parse(context.settings.startDate as string);
  const unmatched = rows.filter(({ day: date, minute, product, units, amount, payment }) => {
    const day = 1 + (Date.parse(date) - start) / (DAY * 60_000);
    if (day < 1) return false;
    if (units === 0) return Boolean(amount);
    if (units > 0)
      return !rules.record(context, { day, minute, product, units, amount, isCash: payment === "cash" });
    const refund = Math.min(-(amount ?? 0), balanceOf(context.world, BANK));
    transfer(context, { from: BANK, to: "customers", amount: refund, reason: "refunds" });
    return refund < -(amount ?? 0);
  });
  if (unmatched.length === 0) return;

  const lines = [...groupBy(unmatched, ({ name }) => name ?? "(no name)")].map(
    ([name, alike]) =>
      `  ${sum(alike, ({ units }) => units)} x ${headOf(name, 80)}${alike[0]?.product === null && rules.market ? " (not under products)" : ""}`,
  );
  const more = lines.length > NAMES_LISTED ? ["  …"] : [];
  const opening = `The books disagree with ${plural(unmatched.length, "row")} of an export. The takings of sales have been entered, and nothing else.`;
  fileTask(context, "books", [opening, ...lines.slice(0, NAMES_LISTED), ...more].join("\n"));
}
