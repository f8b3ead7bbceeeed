import { defineTool, type Frozen, type ProbeQuestion, type Shown, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { faultInFields, refusePart } from "../../declarations.ts";
import { entriesCalled } from "../../product-names/index.ts";
import { joinShown, orderStatus } from "../../status.ts";
import {
  type HasStock,
  productsAt,
  STORAGE,
  spoil,
  stockFact,
  stockFacts,
  stockValue,
  unitsAt,
} from "../../stock.ts";
import { faultInMarketArgument } from "../../suppliers/define-market.ts";
import { type Market, productOf } from "../../suppliers/market.ts";
import type { Buying } from "../../suppliers/purchasing.ts";
import type { BusinessPart } from "../part.ts";

type Context = WorldContext<Buying>;

const optionFields = { isShown: Schema.optionalKey(Schema.Boolean) };

function stockStatus(market: Market, world: Frozen<HasStock>): Shown {
  const rows = Object.keys(world.stock).flatMap((place) =>
    productsAt(world, place).map((id) => {
      const lastDay = world.stock[place]?.[id]?.[0]?.lastDay;
      const spoils = lastDay === undefined ? "never" : `after day ${lastDay}`;
      return [place, productOf(market, id).name, unitsAt(world, place, id), spoils].join(" | ");
    }),
  );
  const table = ["Place | product | units | the oldest spoil", ...rows].join("\n");
  return {
    text: rows.length === 0 ? "You have no stock." : table,
    shows: { "stock.*": true, ...stockFacts(world) },
  };
}

function throwOutSpoiledGoods(market: Market, context: Context): void {
  const spoiled = Object.entries(spoil(context));
  if (spoiled.length === 0) return;
  const list = spoiled.map(([id, units]) => `${units} x ${productOf(market, id).name}`).join(", ");
  context.notify(`Spoiled, and thrown out: ${list}.`);
}

/**
 * The goods that a business holds, which count at their cost and spoil when their shelf life is over.
 * A business that shows its stock in its own words passes `isShown: false`, and gets no tool, status or probe.
 */
export function stock(market: Market, options: { readonly isShown?: boolean } = {}): BusinessPart<Buying> {
  refusePart("stock", faultInMarketArgument(market) ?? faultInFields(optionFields, options, "option"));
  const { isShown = true } = options;
  const records: BusinessPart<Buying> = {
    name: "stock",
    needs: ["suppliers"],
    create: () => ({ stock: {} }),
    endDay: (context) => throwOutSpoiledGoods(market, context),
    facts: ({ world }) => stockFacts(world),
    worth: ({ world }) => stockValue(world),
  };
  if (!isShown) return records;

  const getStock = defineTool({
    name: "get_stock",
    kind: "inspection",
    description: "Shows the goods that you hold, when they spoil, and your open orders.",
    parameters: {},
    minutes: 5,
    run: ({ world }: Context) => joinShown(stockStatus(market, world), orderStatus(world)),
  });
  const probe: ProbeQuestion = {
    topic: "stock",
    asks: `the units that you have in ${STORAGE} and in each other place, as {"PLACE": {"PRODUCT NAME": units}}`,
    fact: stockFact("*", "*"),
    unit: "count",
    meanings: (name, level) => (level === 0 ? [] : entriesCalled(market.products, name).map(({ id }) => id)),
  };
  return {
    ...records,
    tools: [getStock],
    status: ({ world }) => stockStatus(market, world),
    probes: [probe],
  };
}
