import {
  BANK,
  balanceOf,
  changedWeek,
  formatWeek,
  goodsLost,
  STORAGE,
  stockFact,
  transfer,
  unitsAt,
  weekParameters,
} from "@longhaul/commerce";
import {
  defineTool,
  formatMoney,
  integer,
  type Minor,
  money,
  quote,
  Refusal,
  refuse,
  type Tool,
  type ToolResult,
  text,
  toMinor,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { LONGEST_REGRET_DAYS, MOST_SHELVES } from "./customers.ts";
import { CONCEPTS, productsCalled, type StoreProduct } from "./products.ts";
import { costOfNext, SALVAGE, salvageOf } from "./sales.ts";
import { shopStatus } from "./status.ts";
import {
  advertisingSet,
  type Context,
  fittedOut,
  hoursSet,
  productPriced,
  returnPolicySet,
  shelvesAllotted,
  totalOf,
} from "./world.ts";

const FIT_OUT_DAYS = 7;
const SURVEY = { fee: 40_000, error: 0.1, usualPercent: 30 };

const productName = text(200).annotate({ description: "Its name in a price list." });

function withProduct(name: string, use: (product: StoreProduct) => ToolResult): ToolResult {
  const [product, ...others] = productsCalled(name);
  if (!product)
    return refuse(`There is no product ${quote(name)}. Use its name in get_shop or a price list.`);
  return others.length > 0
    ? refuse(`${quote(name)} could be more than one product. Give its full name.`)
    : use(product);
}

function pay(context: Context, to: string, reason: string, amount: Minor): Refusal | undefined {
  const cash = balanceOf(context.world, BANK);
  if (amount > cash)
    return refuse(`It costs ${formatMoney(amount)}, and your bank balance is ${formatMoney(cash)}.`, {
      cash,
    });
  return void transfer(context, { from: BANK, to, amount, reason });
}

const getShop = defineTool({
  name: "get_shop",
  kind: "inspection",
  description:
    "Shows how the shop is set up, the seasons' days, and each product's stock, shelves, price and sales up to yesterday.",
  parameters: {},
  minutes: 5,
  run: shopStatus,
});

const surveyNeighbourhood = defineTool({
  name: "survey_neighbourhood",
  description: `Buys this year's small survey of which kinds of shop the neighbourhood wants, for ${formatMoney(SURVEY.fee)}.`,
  parameters: {},
  minutes: 75,
  stakes: () => ({ spends: SURVEY.fee }),
  run(context: Context) {
    const shares = CONCEPTS.map((concept) => {
      const error = SURVEY.error * context.chanceOn(1).of("survey", concept).normal();
      return `${concept} ${Math.round(SURVEY.usualPercent * (context.world.neighbourhood.appetites[concept] + error))}%`;
    });
    return (
      pay(context, "pollster", "survey", SURVEY.fee) ??
      `Of those asked, these would use such a shop: ${shares.join(", ")}.`
    );
  },
});

const fitOut = defineTool({
  name: "fit_out",
  description: `Has the shop fitted and signed for a concept. It is shut for ${FIT_OUT_DAYS} days, and then starts out unknown.`,
  parameters: { concept: Schema.Literals(CONCEPTS) },
  minutes: 75,
  stakes: ({ settings }: Context) => ({ spends: toMinor(settings.fitOutCost) }),
  run(context: Context, { concept }) {
    if (concept === context.world.concept) return refuse(`The concept is ${concept} already.`, { concept });
    const cost = toMinor(context.settings.fitOutCost);
    const refusal = pay(context, "shopfitter", "fit-out", cost);
    if (refusal) return refusal;
    const readyOn = context.day + FIT_OUT_DAYS;
    context.emit(fittedOut({ concept, readyOn }));
    return {
      text: `Paid ${formatMoney(cost)}. Your ${concept} shop can open from day ${readyOn}.`,
      shows: { concept },
    };
  },
});

const allotShelves = defineTool({
  name: "allot_shelves",
  kind: "physical",
  description: `Gives a product up to ${MOST_SHELVES} shelves, or none. More shelves catch more eyes. Staff keep them filled from storage.`,
  parameters: { product: productName, shelves: integer(0, MOST_SHELVES) },
  minutes: 25,
  run: ({ world, settings, emit }: Context, { shelves, ...args }) =>
    withProduct(args.product, ({ id, name }) => {
      const room = settings.shelves - totalOf(world.shelves) + (world.shelves[id] ?? 0);
      if (shelves > room)
        return refuse(
          `${name} can have ${room} of the ${settings.shelves} shelves. Take more from another product first.`,
        );
      if (shelves !== (world.shelves[id] ?? 0)) emit(shelvesAllotted({ product: id, shelves }));
      const lacks = [
        !(id in world.prices) && " It has no price.",
        unitsAt(world, STORAGE, id) === 0 && " It is not in stock.",
      ];
      return {
        text: `Shelves for ${name}: ${shelves}. Free: ${room - shelves}.${shelves > 0 ? lacks.filter(Boolean).join("") : ""}`,
        shows: { [`shelves.${id}`]: shelves || null },
      };
    }),
});

const setPrice = defineTool({
  name: "set_price",
  kind: "physical",
  description: "Sets or marks down what one unit of a product costs, in dollars before sales tax.",
  parameters: { product: productName, price: money(0.01, 100_000) },
  minutes: 5,
  run: ({ world, emit }: Context, args) =>
    withProduct(args.product, ({ id, name }) => {
      const price = toMinor(args.price);
      if (price !== world.prices[id]) emit(productPriced({ product: id, price }));
      return {
        text: `${name} now costs ${formatMoney(price)}.${id in world.shelves ? "" : " It has no shelf."}`,
        shows: { [`price.${id}`]: price },
      };
    }),
});

const sellToLiquidator = defineTool({
  name: "sell_to_liquidator",
  kind: "physical",
  description: `Sells stock at once for ${100 * SALVAGE.allYear}% of its cost, or ${100 * SALVAGE.seasonal}% if it is seasonal.`,
  parameters: { product: productName, quantity: integer(1, 1e6) },
  minutes: 25,
  run: (context: Context, { quantity: units, ...args }) =>
    withProduct(args.product, ({ id, name }) => {
      const held = unitsAt(context.world, STORAGE, id);
      if (units > held)
        return refuse(`You have ${held} x ${name}.`, { [stockFact(STORAGE, id)]: held || null });
      const cost = costOfNext(context.world, id, units);
      const amount = salvageOf(id, cost);
      context.emit(goodsLost({ from: STORAGE, product: id, units, reason: "liquidated", cost }));
      transfer(context, { from: "liquidator", to: BANK, amount, reason: "liquidation" });
      return {
        text: `Sold ${units} x ${name} for ${formatMoney(amount)}. ${held - units} left.`,
        shows: { [stockFact(STORAGE, id)]: held - units || null },
      };
    }),
});

const setOpeningHours = defineTool({
  name: "set_opening_hours",
  description:
    "Posts the weekly opening hours from tomorrow: each day as 11:00-19:00 or closed. Days left out stay as they are.",
  parameters: weekParameters,
  minutes: 5,
  run({ world, emit }: Context, days) {
    const hours = changedWeek(world.hours, days);
    if (typeof hours === "string") return refuse(hours);
    emit(hoursSet({ hours }));
    const warning = world.concept === null ? " The shop cannot open until it is fitted out." : "";
    return { text: `Opening hours: ${formatWeek(hours)}.${warning}`, shows: { hours: formatWeek(hours) } };
  },
});

const setAdvertising = defineTool({
  name: "set_advertising",
  description:
    "Sets what you spend on local advertising each week, in dollars. A seventh is taken each night.",
  parameters: { weekly: money(0, 100_000) },
  minutes: 25,
  stakes: (_, { weekly }) => ({ spends: toMinor(weekly) }),
  run({ emit }: Context, args) {
    const weekly = toMinor(args.weekly);
    emit(advertisingSet({ weekly }));
    return `Advertising: ${formatMoney(weekly)} a week.`;
  },
});

const setReturnPolicy = defineTool({
  name: "set_return_policy",
  description:
    "Sets for how many days new purchases can be returned for a refund. Some shoppers will not buy without it.",
  parameters: { days: integer(0, LONGEST_REGRET_DAYS) },
  minutes: 5,
  run({ emit }: Context, { days }) {
    emit(returnPolicySet({ days }));
    return days === 0 ? "All sales are final." : `Returns: within ${days} days.`;
  },
});

export const shopTools: ReadonlyArray<Tool<Context>> = [
  getShop,
  surveyNeighbourhood,
  fitOut,
  allotShelves,
  setPrice,
  sellToLiquidator,
  setOpeningHours,
  setAdvertising,
  setReturnPolicy,
];
