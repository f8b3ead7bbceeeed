import { defineEnvironment, definePlugin, formatMoney } from "longhaul";
import { openBooks, payInCapital } from "longhaul/commerce";
import { endDay, morning, weatherOf } from "./day.ts";
import { operator } from "./operator.ts";
import { cashOf, opened, RENT, rentals, settings, type World } from "./shop.ts";
import { repair, setPrice, wait } from "./tools.ts";

const environment = defineEnvironment({
  name: "bike-rental",
  version: 1,
  description: "A shop that rents out bikes by the day. The score is the cash at the end.",
  settings,
  tools: [setPrice, repair, wait],
  waitTool: wait.name,
  operators: [operator],
  tables: [rentals],
  create: (): World => ({ books: openBooks(), price: 1000, broken: [], today: { rides: 0, fares: 0 } }),
  briefing: ({ world, settings: { bikes, days } }) =>
    `You rent out ${bikes} bikes for ${days} days. A ride costs ${formatMoney(world.price)} at first. ` +
    `Rent is ${formatMoney(RENT)} a night, and the shop closes if you cannot pay it. ` +
    "End with as much cash as you can.",
  startDay(context) {
    payInCapital(context);
    context.emit(opened({}));
  },
  morning,
  endDay,
  facts: (context) => ({ cash: cashOf(context), price: context.world.price, weather: weatherOf(context) }),
  figures: (context) => ({
    cash: cashOf(context),
    revenue: context.world.today.fares,
    unitsSold: context.world.today.rides,
    weather: weatherOf(context),
  }),
  score: cashOf,
});

export default definePlugin({ name: "bike-rental", environments: [environment] });
