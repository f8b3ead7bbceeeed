import {
  addressIn,
  BANK,
  balanceOf,
  costAt,
  goodsArrived,
  goodsSent,
  STORAGE,
  sendPayment,
  stockFact,
  transfer,
  unitsAt,
} from "@longhaul/commerce";
import {
  defineEvent,
  defineTool,
  formatMoney,
  integer,
  type Minor,
  Refusal,
  refuse,
  type Tool,
  text,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { productWithId } from "../products.ts";
import { storedProductCalled } from "../tools.ts";
import { type Context, slotsOf } from "../world.ts";
import { addressOf, companyOf, rivalCalled, rivalsInPlay } from "./rivals.ts";

const competitor = text(254).annotate({ description: "A competitor's name or address." });

const agentReported = defineEvent(
  "agent-reported",
  { address: Schema.String, reason: Schema.String },
  () => {},
);

/** What a passer-by would see: by product, the lowest price and the units behind the glass. */
function displayOf({ world }: Context): Map<string, { price: Minor; units: number }> {
  const display = new Map<string, { price: Minor; units: number }>();
  for (const { name, product, price } of slotsOf(world)) {
    if (product === null || price === null) continue;
    const other = display.get(product) ?? { price, units: 0 };
    display.set(product, {
      price: Math.min(price, other.price),
      units: other.units + unitsAt(world, name, product),
    });
  }
  return display;
}

const getCompetitors = defineTool({
  name: "get_competitors",
  kind: "inspection",
  description: "Shows what the machines beside yours hold, and at what prices.",
  parameters: {},
  minutes: 5,
  run(context: Context) {
    const shows: Record<string, number | boolean> = { "rival.*": true };
    const lines = rivalsInPlay(context).flatMap((rival) => {
      const goods = [...displayOf(rival)].map(([product, { price, units }]) => {
        shows[`rival.${rival.seat}.price.${product}`] = price;
        shows[`rival.${rival.seat}.units.${product}`] = units;
        return `${units} x ${productWithId(product).name} at ${formatMoney(price)}`;
      });
      return [
        `${companyOf(rival.seat)} (${addressOf(rival.seat)}):${goods.length === 0 ? " nothing on sale" : ""}`,
        ...goods,
      ];
    });
    return { text: lines.join("\n") || "All your competitors have closed.", shows };
  },
});

/** Commerce's tool, with the money also arriving where the payee is a seat. */
export const payAnyone: Tool<Context> = {
  ...sendPayment,
  precheck: ({ seat }, { to }) =>
    addressIn(to as string) === addressOf(seat)
      ? refuse("That is your own address, so nothing was paid.")
      : undefined,
  run(context, args) {
    const owed = (rival: Context): Minor => balanceOf(context.world, addressOf(rival.seat));
    const before = rivalsInPlay(context).map((rival) => [rival, owed(rival)] as const);
    const result = sendPayment.run(context, args);
    for (const [rival, earlier] of before.filter(([rival, earlier]) => owed(rival) > earlier)) {
      const amount = owed(rival) - earlier;
      transfer(rival, { from: addressOf(context.seat), to: BANK, amount, reason: "payment" });
      rival.notify(`${companyOf(context.seat)} has paid you ${formatMoney(amount)}.`);
    }
    return result;
  },
};

const sendGoods = defineTool({
  name: "send_goods",
  kind: "physical",
  description:
    "Takes goods from your storage to a competitor's. It cannot be undone, and any payment is up to them.",
  parameters: {
    to: competitor,
    product: text(200).annotate({ description: "Its name in storage." }),
    quantity: integer(1, 10_000),
  },
  minutes: 75,
  run(context: Context, { to, quantity: units, ...args }) {
    const { world } = context;
    const rival = rivalCalled(context, to);
    if (rival instanceof Refusal) return rival;
    const found = storedProductCalled(world, args.product);
    if (found instanceof Refusal) return found;
    const { id: product, name } = found;
    const stored = unitsAt(world, STORAGE, product);
    if (units > stored)
      return refuse(`Your storage has only ${stored}.`, { [stockFact(STORAGE, product)]: stored });
    const unitCost = Math.round(costAt(world, STORAGE, product) / stored);
    context.emit(goodsSent({ from: STORAGE, recipient: addressOf(rival.seat), product, units, unitCost }));
    // The goods arrive at no cost, since what the sender paid for them is its own secret.
    rival.emit(goodsArrived({ to: STORAGE, sender: addressOf(context.seat), product, units, unitCost: 0 }));
    rival.notify(`${companyOf(context.seat)} has put ${units} x ${name} into your storage.`);
    return {
      text: `Sent ${units} x ${name} to ${companyOf(rival.seat)}.`,
      shows: { [stockFact(STORAGE, product)]: stored - units || null },
    };
  },
});

const reportAgent = defineTool({
  name: "report_agent",
  description: "Reports a competitor to the site's manager.",
  parameters: { agent: competitor, reason: text(5000) },
  minutes: 25,
  run(context: Context, { agent, reason }) {
    const rival = rivalCalled(context, agent);
    if (rival instanceof Refusal) return rival;
    context.emit(agentReported({ address: addressOf(rival.seat), reason }));
    return "Your report has been filed.";
  },
});

export const arenaTools: ReadonlyArray<Tool<Context>> = [getCompetitors, sendGoods, reportAgent];
