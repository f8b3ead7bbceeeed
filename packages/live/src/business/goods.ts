/** Reads goods as a person counts them: at the opening, in a delivery, or to correct the books. */
import { entriesCalled, type Market, type Product } from "@longhaul/commerce";
import { BadInput, integer, type Json, type Minor, money, quote, toMinor, unknownName } from "@longhaul/core";
import * as Schema from "effect/Schema";

const units = integer(0, 1e7);
/** A count is a number of units, alone or with the cost of each unit. */
export const Count = Schema.Union([units, Schema.Struct({ units, cost: money(0, 1e7) })]);

export type Counted = { readonly product: string; readonly units: number; readonly cost: Minor | undefined };

/** Gives the id of the one product that a name means. It throws `BadInput` if there is none, or several. */
export function productCalled(market: Market | undefined, name: string): string {
  const products = market?.products ?? [];
  const meant = entriesCalled(products, name);
  if (meant.length === 1) return (meant[0] as Product).id;
  const ids = (entries: ReadonlyArray<Product>): string[] => entries.map(({ id }) => id);
  throw new BadInput({
    message:
      meant.length > 1
        ? `${quote(name)} could be ${ids(meant).join(" or ")}.`
        : unknownName("product", name, ids(products)),
  });
}

/** Reads a person's count of a product. It throws `BadInput` if the name or the count is bad. */
export function readCount(market: Market | undefined, name: string, count: Json): Counted {
  if (!Schema.is(Count)(count))
    throw new BadInput({
      message: `For ${quote(name)} give whole units, or { units, cost }, not ${quote(count)}.`,
    });
  const product = productCalled(market, name);
  return typeof count === "number"
    ? { product, units: count, cost: undefined }
    : { product, units: count.units, cost: toMinor(count.cost) };
}

export function nameOf(market: Market | undefined, id: string): string {
  return market?.products.find((product) => product.id === id)?.name ?? id;
}
