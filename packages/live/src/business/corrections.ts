import {
  BANK,
  balanceOf,
  costAt,
  formatIn,
  goodsArrived,
  goodsLost,
  STORAGE,
  transfer,
  unitsAt,
} from "@longhaul/commerce";
import { BadInput, type Json, money, quote, toMinor, unknownName } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { nameOf, readCount } from "./goods.ts";
import { asBuyer, type Business, type Context } from "./state.ts";

const OWNER = "owner";
const CORRECTION = "correction";
const isAmount = Schema.is(money(0, 1e9));

/** A correction that has been checked. Calling it changes the books and gives the change in words. */
type Correction = () => string;

/**
 * Sets the books to what a person has found, and gives each change in words. If any figure is bad, it throws
 * `BadInput` and changes nothing.
 */
export function correctBooks(
  business: Business,
  context: Context,
  changes: Readonly<Record<string, Json>>,
): string[] {
  return Object.entries(changes)
    .map(([key, value]) =>
      (key.startsWith("stock.") ? stockCorrection : moneyCorrection)(business, context, key, value),
    )
    .map((correction) => correction());
}

function moneyCorrection({ rules }: Business, context: Context, key: string, value: Json): Correction {
  const keys = ["cash", ...(rules.accounts ?? [])];
  if (!keys.includes(key))
    throw new BadInput({
      message: unknownName("figure", key, [...keys, ...(rules.market ? ["stock.PLACE.PRODUCT"] : [])]),
    });
  if (!isAmount(value))
    throw new BadInput({ message: `For ${key} give an amount such as 12.50, not ${quote(value)}.` });
  const account = key === "cash" ? BANK : key;
  return () => {
    const gain = toMinor(value) - balanceOf(context.world, account);
    const [from, to] = gain > 0 ? [OWNER, account] : [account, OWNER];
    transfer(context, { from, to, amount: Math.abs(gain), reason: CORRECTION });
    return `${key === "cash" ? "Bank balance" : key}: ${formatIn(context.world, toMinor(value))}`;
  };
}

function stockCorrection(business: Business, context: Context, key: string, value: Json): Correction {
  const [, place = "", ...name] = key.split(".");
  const buying = asBuyer(business, context);
  if (!buying) throw new BadInput({ message: "This business keeps no stock." });
  const { buyer, market } = buying;
  const { product, units, cost } = readCount(market, name.join("."), value);
  const places = [STORAGE, ...(business.rules.placesOf?.(context, product) ?? [])];
  if (!places.includes(place))
    throw new BadInput({ message: unknownName(`place for ${product}`, place, places) });
  return () => {
    const held = unitsAt(buyer.world, place, product);
    const unitCost = cost ?? (held === 0 ? 0 : Math.round(costAt(buyer.world, place, product) / held));
    const gap = Math.abs(units - held);
    if (units > held) buyer.emit(goodsArrived({ to: place, product, units: gap, unitCost }));
    if (units < held)
      buyer.emit(goodsLost({ from: place, product, units: gap, reason: CORRECTION, cost: gap * unitCost }));
    return `${place}: ${units} x ${nameOf(market, product)}`;
  };
}
