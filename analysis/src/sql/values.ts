import {
  type DuckDBDecimalValue,
  type DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  DuckDBTypeId,
  type DuckDBValueConverter,
  type Json,
  JsonDuckDBValueConverter,
} from "@duckdb/node-api";

/** A DuckDB value as plain JSON. A number that JSON would round becomes text instead. */
export const toJson: DuckDBValueConverter<Json> = (value, type, convert) => {
  if (value === null) return null;
  switch (type.typeId) {
    case DuckDBTypeId.BIGINT:
    case DuckDBTypeId.UBIGINT:
    case DuckDBTypeId.HUGEINT:
    case DuckDBTypeId.UHUGEINT:
    case DuckDBTypeId.BIGNUM:
      return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    case DuckDBTypeId.DECIMAL:
      return fromDecimal(value as DuckDBDecimalValue);
    case DuckDBTypeId.TIMESTAMP_TZ:
      return toIso(new DuckDBTimestampValue((value as DuckDBTimestampTZValue).micros).toString());
    case DuckDBTypeId.TIMESTAMP:
    case DuckDBTypeId.TIMESTAMP_S:
    case DuckDBTypeId.TIMESTAMP_MS:
    case DuckDBTypeId.TIMESTAMP_NS:
      return toIso(String(value));
    case DuckDBTypeId.INTERVAL:
      return String(value);
    default:
      return JsonDuckDBValueConverter(value, type, convert);
  }
};

function fromDecimal(decimal: DuckDBDecimalValue): number | string {
  const text = decimal.toString();
  const number = Number(text);
  const digitsOf = (written: string): string => written.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");
  const isExact = Math.abs(number) <= Number.MAX_SAFE_INTEGER && digitsOf(String(number)) === digitsOf(text);
  return isExact ? number : text;
}

/** Rewrites DuckDB's text, since a `Date` would drop microseconds and cannot hold `infinity`. */
function toIso(timestamp: string): string {
  return timestamp.replace(
    /^(\S+) ([\d:]+)\.?(\d*)$/,
    (_, date: string, time: string, fraction: string) => `${date}T${time}.${fraction.padEnd(3, "0")}Z`,
  );
}
