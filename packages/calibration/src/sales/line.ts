import { headOf, type Minor, toMinor } from "@longhaul/core";
import type { Role } from "./column-names.ts";
import type { Cell, Header, Row } from "./columns.ts";
import { dayIn, minuteIn } from "./dates.ts";
import { numberIn } from "./numbers.ts";
import type { Spelling } from "./spelling.ts";

/** All that is kept of a row. What the file does not say is null. */
export interface SaleLine {
  readonly kind: "sale";
  readonly line: number;
  /** `2026-01-31` */
  readonly day: string;
  /** Since midnight. */
  readonly minute: number | null;
  readonly product: string | null;
  /** Negative in a refund, as is the amount. */
  readonly units: number;
  /** For the whole line. */
  readonly amount: Minor | null;
  readonly payment: "cash" | "cashless" | null;
  readonly transaction: string | null;
  readonly machine: string | null;
  readonly location: string | null;
}

export interface SkippedRow {
  readonly kind: "skipped";
  readonly line: number;
  readonly reason: string;
  /** Whether it may have been a sale. */
  readonly isLoss: boolean;
}

const TOTAL = /^(?:(?:grand|sub|daily|day|weekly|monthly)[ -]?)?(?:totals?|totalt|sum|summa|summe|gesamt)\b/i;
const ONLY_TOTAL = new RegExp(`${TOTAL.source}:?$`, "i");
const INCOMPLETE = /fail|declin|cancel|void|reject|denied/i;
const REFUND = /^(?:refund|return)$/i;
const CASH = /^(?:cash|coins?|bills?|kontant|bar|bargeld|esp[eè]ces|efectivo)\b/i;
const CASHLESS =
  /card|credit|debit|cashless|contactless|visa|master|amex|mobile|pay\b|swish|kort|karte|carte/i;
/** What people and programs write in an empty cell. */
const NOTHING = /^(?:|n\/?a|#n\/a|null|nan|none)$/i;
const LONGEST_NAME = 200;

export function lineOf({ line, cells }: Row, header: Header, spelling: Spelling): SaleLine | SkippedRow {
  const skip = (reason: string, isLoss = false): SkippedRow => ({ kind: "skipped", line, reason, isLoss });
  const cell = (role: Role): Cell => {
    const value = cells[header.at[role] ?? -1] ?? "";
    return NOTHING.test(String(value)) ? "" : value;
  };
  const words = (role: Role): string | null =>
    headOf(
      String(cell(role))
        .normalize()
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim(),
      LONGEST_NAME,
    ) || null;
  const number = (role: Role): number | null | undefined =>
    cell(role) === ""
      ? null
      : (numberIn(cell(role), spelling.decimal ?? "point") ??
        numberIn(cell(role), spelling.decimal === "comma" ? "point" : "comma"));

  if (cells.every((each) => each === "")) return skip("blank");
  const day = dayIn(cell("date"), spelling.dateOrder ?? "dmy");
  if (!day) {
    if (cell("date") === header.cells[header.at.date ?? -1]) return skip("the header again");
    if (cells.some((each) => TOTAL.test(String(each)))) return skip("a total");
    if (header.cells.length > 1 && cells.filter((each) => each !== "").length === 1) return skip("a note");
    return skip(cell("date") === "" ? "no date" : "unreadable date", true);
  }
  if (ONLY_TOTAL.test(String(cell("product")))) return skip("a total");
  if (cells.slice(header.cells.length).some((each) => each !== ""))
    return skip("more cells than the header", true);
  if (INCOMPLETE.test(String(cell("status")))) return skip("not completed");

  const [quantity, total] = [number("quantity"), number("amount")];
  const price = total === null ? number("price") : null;
  if (quantity === undefined) return skip("unreadable quantity", true);
  if (total === undefined || price === undefined) return skip("unreadable amount", true);
  const units = quantity ?? 1;
  const amount = total ?? (price === null ? null : price * Math.abs(units));
  const isRefund = units < 0 || (amount ?? 0) < 0 || REFUND.test(String(cell("status")));
  const signed = (value: number): number => (isRefund ? 0 - Math.abs(value) : value);
  const paid = String(cell("payment"));
  return {
    kind: "sale",
    line,
    day,
    minute: minuteIn(cell("time")) ?? minuteIn(cell("date")) ?? null,
    product: words("product"),
    units: signed(units),
    amount: amount === null ? null : signed(toMinor(Math.abs(amount))),
    payment: CASH.test(paid) ? "cash" : CASHLESS.test(paid) ? "cashless" : null,
    transaction: words("transaction"),
    machine: words("machine"),
    location: words("location"),
  };
}
