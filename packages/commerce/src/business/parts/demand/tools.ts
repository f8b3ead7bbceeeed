/** The tools with which the agent looks after a display: see it, fill it, and set its prices. */
import {
  defineTool,
  type Facts,
  type Frozen,
  integer,
  money,
  quote,
  Refusal,
  refuse,
  type Shown,
  sum,
  type Tool,
  text,
  toMinor,
  unknownName,
  type WorldContext,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { formatIn } from "../../../money/ledger.ts";
import { entriesCalled } from "../../../product-names/index.ts";
import { goodsMoved, STORAGE, stockFact, stockFacts, unitsAt } from "../../../stock.ts";
import type { Product } from "../../../suppliers/market.ts";
import { DAYS_OF_SALES_KEPT, type HasDemand, productPriced, salesOn } from "./state.ts";

type Context = WorldContext<HasDemand>;

export interface Display {
  /** The place in the stock from which goods are sold, such as `truck`. */
  readonly place: string;
  /** The most units of each product that the place holds. */
  readonly capacity: number;
  /** The products that buyers want. */
  readonly products: ReadonlyArray<Product>;
}

export function priceFacts({ demand }: Frozen<HasDemand>): Facts {
  return Object.fromEntries(Object.entries(demand.prices).map(([id, price]) => [`price.${id}`, price]));
}

export function displayStatus({ place, capacity, products }: Display, { world, day }: Context): Shown {
  const lastWeek = Array.from({ length: DAYS_OF_SALES_KEPT }, (_, back) => salesOn(world, day - 1 - back));
  const rows = products.map(({ id, name, retailPrice, shelfLifeDays }) => {
    const price = world.demand.prices[id];
    const dailyUnits = lastWeek.flatMap(({ units }) => units[id] ?? []);
    return [
      name,
      unitsAt(world, place, id),
      price === undefined ? "none" : formatIn(world, price),
      formatIn(world, retailPrice),
      shelfLifeDays ?? "keeps",
      sum(dailyUnits, (units) => units),
      dailyUnits.length,
    ].join(" | ");
  });
  const heading = `Product | in the ${place}, of ${capacity} | your price | price nearby | days that it lasts | sold in the last ${DAYS_OF_SALES_KEPT} days | days with a sale`;
  return {
    text: [heading, ...rows].join("\n"),
    shows: {
      [stockFact(place, "*")]: true,
      "price.*": true,
      ...stockFacts(world, [place]),
      ...priceFacts(world),
    },
  };
}

function productCalled({ products }: Display, name: string): Product | Refusal {
  const meant = entriesCalled(products, name);
  if (meant.length > 1)
    return refuse(`${quote(name)} could be ${meant.map((product) => product.name).join(" or ")}.`);
  const names = products.map((product) => product.name);
  return meant[0] ?? refuse(unknownName("product", name, names));
}

export function displayTools(display: Display): Array<Tool<Context>> {
  const { place, capacity } = display;
  const productName = text(200).annotate({ description: "Its name in get_display." });

  const getDisplay = defineTool({
    name: "get_display",
    kind: "inspection",
    description: `Shows each product that customers ask for, with its units in the ${place}, its price and its recent sales.`,
    parameters: {},
    minutes: 5,
    run: (context: Context) => displayStatus(display, context),
  });

  const restock = defineTool({
    name: "restock",
    kind: "physical",
    description: `Moves units of a product from storage into the ${place}, which holds ${capacity} of each. Without a quantity, it moves as many as fit.`,
    parameters: { product: productName, quantity: Schema.optionalKey(integer(1, 1e6)) },
    minutes: 15,
    run({ world, emit }: Context, args) {
      const product = productCalled(display, args.product);
      if (product instanceof Refusal) return product;
      const { id, name } = product;
      // A null says that there are no units, as it does in the journal.
      const facts = (): Facts => ({
        [stockFact(place, id)]: unitsAt(world, place, id) || null,
        [stockFact(STORAGE, id)]: unitsAt(world, STORAGE, id) || null,
      });
      const stored = unitsAt(world, STORAGE, id);
      const held = unitsAt(world, place, id);
      const most = Math.min(stored, capacity - held);
      const units = args.quantity ?? most;
      if (units === 0 || units > most)
        return refuse(
          `The ${place} has room for ${capacity - held} x ${name}, and storage has ${stored}.`,
          facts(),
        );

      emit(goodsMoved({ from: STORAGE, to: place, product: id, units }));
      const warning = id in world.demand.prices ? "" : " It will not sell without a price.";
      return {
        text: `The ${place} now holds ${held + units} x ${name}. ${stored - units} left in storage.${warning}`,
        shows: facts(),
      };
    },
  });

  const setPrice = defineTool({
    name: "set_price",
    kind: "physical",
    description: "Sets what one unit of a product costs.",
    parameters: { product: productName, price: money(0.01, 1e6) },
    minutes: 5,
    run({ world, emit }: Context, args) {
      const product = productCalled(display, args.product);
      if (product instanceof Refusal) return product;
      const price = toMinor(args.price);
      if (price !== world.demand.prices[product.id]) emit(productPriced({ product: product.id, price }));
      return {
        text: `${product.name} now costs ${formatIn(world, price)}.`,
        shows: { [`price.${product.id}`]: price },
      };
    },
  });

  return [getDisplay, restock, setPrice];
}
