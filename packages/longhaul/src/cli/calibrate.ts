import { type CalibrateOptions, type Calibration, calibrate, linesOf } from "@longhaul/calibration";
import { BadInput, harmless, plural, quote } from "@longhaul/core";
import { columns, print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";

interface CalibrateFlags extends Omit<CalibrateOptions, "columns"> {
  readonly file: string;
  readonly column: ReadonlyArray<string>;
}

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const ORDERS = { dmy: "day first", mdy: "month first", ymd: "year first" };
const PRODUCTS_SHOWN = 5;

export async function calibrateCommand(
  { file, column, ...flags }: CalibrateFlags,
  shared: Shared,
): Promise<void> {
  const result = await calibrate(file, { ...flags, columns: Object.fromEntries(column.map(roleAndHeader)) });
  for (const warning of result.warnings) shared.warn(warning);
  if (shared.json) return printJson(result);
  const saved = `Wrote ${result.out}. Give it to vending, cafe or store as settings.site.`;
  print([columns(understood(result), ""), columns(compared(result), ""), saved].join("\n\n"));
}

function roleAndHeader(flag: string): [string, string] {
  const [, role, header] = /^(\w+)=(.*)$/s.exec(flag) ?? [];
  if (role !== undefined && header !== undefined) return [role, header];
  throw new BadInput({ message: `Bad --column ${quote(flag)}: expected ROLE=HEADER, such as date=Sold.` });
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;

function understood({ layout, profile, skipped, ...fit }: Calibration): string[][] {
  const { format, headerLine, dateOrder, decimal } = layout;
  const { hours, cashShare, products } = profile;
  const read = [
    format,
    `header on line ${headerLine}`,
    dateOrder && ORDERS[dateOrder],
    decimal && `decimal ${decimal}`,
  ];
  const revenue = fit.revenue === null ? "no prices" : `revenue ${fit.revenue.toFixed(2)}`;
  return [
    ["Read as", read.filter(Boolean).join(", ")],
    [
      "Columns",
      Object.entries(layout.columns)
        .map(([role, header]) => `${role}=${quote(header)}`)
        .join(", "),
    ],
    [
      "Sales",
      `${plural(fit.rows, "row")}, ${plural(fit.units, "unit")}, ${revenue}, net of ${plural(fit.refunds, "refund")}`,
    ],
    ...skipped.map((each) => ["Skipped", `${plural(each.count, "row")}: ${each.reason} (${linesOf(each)})`]),
    ["Days", `${fit.firstDay} to ${fit.lastDay}: ${fit.days} fitted, ${fit.emptyDays} without rows`],
    ["Months", profile.months.map((month) => month.toFixed(2)).join(" ")],
    ["Hours", hours ? `busiest from ${hours.indexOf(Math.max(...hours))}:00` : "not in the file"],
    ["Cash", cashShare === null ? "not in the file" : `${percent(cashShare)} of units`],
    ["Products", String(products.length)],
    ...products
      .slice(0, PRODUCTS_SHOWN)
      .map(({ name, share, price }) => [
        "",
        `${percent(share)} ${harmless(name)}${price === null ? "" : ` at ${price.toFixed(2)}`}`,
      ]),
  ];
}

function compared({ real, simulated }: Calibration): string[][] {
  const rows = Object.entries({ Real: real, Simulated: simulated }).map(
    ([name, { mean, spread, weekdays }]) => [
      name,
      ...[mean, spread, ...weekdays].map((units) => units?.toFixed(1) ?? "-"),
    ],
  );
  return [["Units a day", "Mean", "SD", ...WEEKDAYS], ...rows];
}
