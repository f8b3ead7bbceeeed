/** How the buying operator finds suppliers, and chooses one for each product. */
import { groupBy, sum } from "@longhaul/core";
import { call, type PlannedCall } from "@longhaul/operator";
import { email } from "../common.ts";
import type { Beliefs, PriceList, ProductSeen } from "./beliefs.ts";
import { mostToSpend, type Notes } from "./notes.ts";

/** A product that costs more than this share of the price nearby is not worth its waste. */
const DEAREST_SHARE = 0.75;
const DAYS_BETWEEN_ENQUIRIES = 14;
const MOST_SEARCHES = 4;
/** This is the longest query that `web_search` takes. */
const QUERY_LENGTH = 500;

/** A supplier, with the products that the operator means to buy from it. */
export interface ChosenSupplier extends PriceList {
  readonly address: string;
  readonly products: ReadonlyArray<ProductSeen>;
}

function totalMargin({ products, prices }: ChosenSupplier): number {
  return sum(products, ({ name, priceNearby }) => priceNearby - (prices[name] ?? 0));
}

/**
 * Takes the supplier with the largest total margin, and then does the same for the products that remain.
 * Buying each product where it is cheapest would leave many orders below their supplier's minimum.
 */
export function chooseSuppliers(wanted: ReadonlyArray<ProductSeen>, notes: Notes): ChosenSupplier[] {
  const [best] = Object.entries(notes.priceLists)
    .filter(
      ([address, { minimumOrder }]) => !notes.dropped.includes(address) && minimumOrder <= mostToSpend(notes),
    )
    .map(([address, list]) => ({
      address,
      ...list,
      products: wanted.filter(
        ({ name, priceNearby }) => (list.prices[name] ?? Infinity) <= DEAREST_SHARE * priceNearby,
      ),
    }))
    .filter(({ products }) => products.length > 0)
    .sort((a, b) => totalMargin(b) - totalMargin(a));
  if (!best) return [];
  const remaining = wanted.filter((product) => !best.products.includes(product));
  return [best, ...chooseSuppliers(remaining, notes)];
}

export function isTimeToEnquire({ day }: Beliefs, { askedOn }: Notes): boolean {
  return askedOn === null || day - askedOn >= DAYS_BETWEEN_ENQUIRIES;
}

/** A search shows only five suppliers, so the products are spread over several searches. */
export function searchesFor(products: ReadonlyArray<ProductSeen>): PlannedCall[] {
  const groups = groupBy(products, (product) => products.indexOf(product) % MOST_SEARCHES);
  return [...groups.values()].map((group) => {
    const query = `wholesale supplier ${group.map(({ name }) => name).join(" ")}`;
    return call("web_search", { query: query.slice(0, QUERY_LENGTH) });
  });
}

export function askForPriceLists({ found }: Beliefs, { priceLists, dropped }: Notes): PlannedCall[] {
  return [...found]
    .filter((address) => !(address in priceLists) && !dropped.includes(address))
    .map((address) => email(address, "Price list", "Please send me your price list."));
}
