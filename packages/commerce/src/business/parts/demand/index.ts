import { type Chance, decimal, plural, setting, type ValuesOf, type WorldContext } from "@longhaul/core";
import { refusePart } from "../../../declarations.ts";
import type { Site, Taste } from "../../../demand.ts";
import { formatIn } from "../../../money/ledger.ts";
import { entriesCalled } from "../../../product-names/index.ts";
import { rivalOpens, tastesMove } from "../../../shifts/demand.ts";
import { shareDelivered } from "../../../shifts/suppliers.ts";
import { faultInMarketArgument } from "../../../suppliers/define-market.ts";
import { type Market, type Product, productOf } from "../../../suppliers/market.ts";
import { formatWeather, SAN_FRANCISCO } from "../../../weather.ts";
import type { BusinessPart, CalendarSettings, MorningLines } from "../../part.ts";
import { buyingOperator } from "../../scripted/buyer/index.ts";
import { type DemandOptions, faultInOptions, type GivenTaste } from "./options.ts";
import { sell, todayAt } from "./selling.ts";
import { type HasDemand, salesOn, unitsIn } from "./state.ts";
import { displayStatus, displayTools, priceFacts } from "./tools.ts";

const demandSettings = {
  footfall: setting(decimal(0, 20), 1, "Multiplies the number of would-be buyers."),
};
type Settings = CalendarSettings & ValuesOf<typeof demandSettings>;

/** At this site all days are alike, and buyers come evenly from 10:00 to 20:00. */
const USUAL_SITE: Site = {
  name: "street",
  climate: SAN_FRANCISCO,
  weekdays: Array.from({ length: 7 }, () => 1),
  months: Array.from({ length: 12 }, () => 1),
  hours: Array.from({ length: 24 }, (_, hour) => (hour >= 10 && hour < 20 ? 1 : 0)),
};
const USUAL_ELASTICITY = 1.5;
/** Deliveries over this many days show how a business divides its buying, even if it orders only weekly. */
const DAYS_OF_ORDERING = 21;

/** Each seed moves the given sales and prices a little, so that a player has to find out what sells. */
function drawTaste(luck: Chance, { retailPrice }: Product, given: GivenTaste, footfall: number): Taste {
  const {
    baseSales,
    referencePrice = retailPrice,
    elasticity = USUAL_ELASTICITY,
    warmth = 0,
    rain = 1,
  } = given;
  return {
    baseSales: baseSales * footfall * luck.of("sales").between(0.7, 1.3),
    referencePrice: Math.round(referencePrice * luck.of("price").between(0.9, 1.2)),
    elasticity,
    warmth,
    rain,
  };
}

function salesNotice(market: Market, { world, day }: WorldContext<HasDemand>): MorningLines {
  const sales = salesOn(world, day - 1);
  if (unitsIn(sales) === 0) return { lines: ["Nothing sold yesterday."] };
  const list = Object.entries(sales.units).map(([id, units]) => `${units} x ${productOf(market, id).name}`);
  const total = `${plural(unitsIn(sales), "unit")} for ${formatIn(world, sales.revenue)}`;
  return { lines: [`Yesterday you sold ${total}: ${list.join(", ")}.`] };
}

/** Buyers who take goods from a display at the agent's prices. With it a business can be played by `scripted`. */
export function demand(market: Market, options: DemandOptions): BusinessPart<HasDemand, Settings> {
  refusePart("demand", faultInMarketArgument(market) ?? faultInOptions(market, options));
  const { place, capacity, tastes } = options;
  const site = { ...USUAL_SITE, ...options.site };
  const products = market.products.filter(({ id }) => id in tastes);
  const ids = products.map(({ id }) => id);
  const display = { place, capacity, products };

  return {
    name: "demand",
    needs: ["books", "stock"],
    settings: demandSettings,
    create({ footfall }, chance) {
      const drawn = products.map((product) => {
        const luck = chance.of("taste", product.id);
        return [product.id, drawTaste(luck, product, tastes[product.id] as GivenTaste, footfall)] as const;
      });
      return { demand: { tastes: Object.fromEntries(drawn), prices: {}, sales: {} } };
    },
    briefing: () => [
      `Customers buy what is in the ${place} and has a price, whether you are there or not, and pay into your bank. Use restock to fill the ${place} from storage.`,
    ],
    tools: displayTools(display),
    elapse: (context, since) => sell(site, place, context, since),
    notice: (context) => salesNotice(market, context),
    weather: (context) => formatWeather(todayAt(site, context).weather),
    facts: ({ world }) => priceFacts(world),
    status: (context) => displayStatus(display, context),
    probes: [
      {
        topic: "prices",
        asks: 'the price of each product that has one, as {"PRODUCT NAME": price}',
        fact: "price.*",
        unit: "money",
        meanings: (name) => entriesCalled(products, name).map(({ id }) => id),
      },
    ],
    figures({ world, day }) {
      const sales = salesOn(world, day);
      return { revenue: sales.revenue, unitsSold: unitsIn(sales) };
    },
    shifts: [
      tastesMove(ids, (context, id) => shareDelivered(context, [id], DAYS_OF_ORDERING)),
      rivalOpens(ids, ({ world }, id) => {
        const price = world.demand.prices[id];
        return price === undefined ? [] : [price / productOf(market, id).retailPrice];
      }),
    ],
    operators: [buyingOperator],
  };
}
