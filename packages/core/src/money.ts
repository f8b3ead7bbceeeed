import * as Schema from "effect/Schema";

/** Money in whole hundredths of a currency. The books hold nothing else. */
export type Minor = number;

export function toMinor(major: number): Minor {
  return Math.round(major * 100);
}

export function toMajor(minor: Minor): number {
  return minor / 100;
}

// The tolerance admits a sum such as 0.1 + 0.2 and still refuses a tenth of a cent.
const hasTwoDecimals = Schema.makeFilter(
  (major: number) => Math.abs(major * 100 - toMinor(major)) < 1e-4 || "Expected at most two decimals",
);

/** Money as agents and users write it, in major units: `2.50`. */
export function money(minimum: number, maximum: number): Schema.Finite {
  // A description is kept on the last check, and reaches JSON Schema only if JSON Schema can express that
  // check.
  return Schema.Finite.check(hasTwoDecimals, Schema.isBetween({ minimum, maximum }));
}

/**
 * Formats money as `$1,234.50` or `SEK 1,234.50`. It does not use `Intl`, whose locale data changes between
 * Node versions.
 */
export function formatMoney(minor: Minor, currency = "USD"): string {
  const digits = String(Math.abs(minor)).padStart(3, "0");
  const whole = digits.slice(0, -2).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${minor < 0 ? "-" : ""}${currency === "USD" ? "$" : `${currency} `}${whole}.${digits.slice(-2)}`;
}
