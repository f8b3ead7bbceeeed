// An environment: a lemonade stand. All money in a world is in whole minor units, so 250 is $2.50.
import {
  defineEnvironment,
  defineEvent,
  definePlugin,
  defineTable,
  defineTool,
  forkable,
  formatMoney,
  integer,
  money,
  refuse,
  Schema,
  setting,
  toMinor,
  untilTomorrow,
  type ValuesOf,
  type WorldContext,
} from "longhaul";
import { BANK, type Books, balanceOf, openBooks, payInCapital, transfer } from "longhaul/commerce";

const settings = {
  days: setting(integer(1, 365), 30, "The last day."),
  startingCash: setting(money(0, 1000), 20, "The opening bank balance."),
  cupCost: forkable(setting(money(0, 5), 0.4, "What one cup costs to make.")),
};

// All that the business must remember goes here, as plain data, and never in an outer variable.
type World = { books: Books; lastSale: { day: number; cups: number; takings: number } };
type Context = WorldContext<World, ValuesOf<typeof settings>>;

// Only events change the world, and each is journaled, so a run can be replayed and queried.
const traded = defineEvent(
  "traded",
  { cupsMade: Schema.Natural, cupsSold: Schema.Natural, takings: Schema.Natural, soldOn: Schema.Natural },
  (world: World, { soldOn, cupsSold, takings }) => {
    world.lastSale = { day: soldOn, cups: cupsSold, takings };
  },
);

const sales = defineTable({
  name: "sales",
  description: "One row for each day on which the stand opened.",
  event: traded,
  money: ["takings"],
});

const cashOf = ({ world }: Context): number => balanceOf(world, BANK);

// Draws are keyed on the day and never on actions, so all players on a seed meet the same luck.
const weatherOf = ({ chance, day }: Context): string => chance.of("weather", day).pick(["hot", "mild"]);

function buyersAt(context: Context, price: number): number {
  const { chance, day } = context;
  const passersBy = chance.of("passers-by", day).count(weatherOf(context) === "hot" ? 60 : 25, 3);
  const limits = Array.from({ length: passersBy }, (_, who) => chance.of("limit", day, who).between(0, 3));
  return limits.filter((limit) => limit >= price).length;
}

const sell = defineTool({
  name: "sell_lemonade",
  description: "Make some cups and sell them at a price, once a day. Unsold cups are thrown away.",
  parameters: { cups: integer(1, 100), price: money(0, 5) },
  minutes: 240,
  run(context: Context, { cups, price }) {
    const { world, day, emit } = context;
    const cost = cups * toMinor(context.settings.cupCost);
    // Refusals come first: a tool that refuses must not have changed anything.
    if (world.lastSale.day === day) return refuse("The street is empty now. Wait for tomorrow.");
    if (cost > cashOf(context)) return refuse(`That costs ${formatMoney(cost)}, which you do not have.`);

    const cupsSold = Math.min(cups, buyersAt(context, price));
    const takings = cupsSold * toMinor(price);
    transfer(context, { from: BANK, to: "grocer", amount: cost, reason: "ingredients" });
    transfer(context, { from: "customers", to: BANK, amount: takings, reason: "sale" });
    emit(traded({ cupsMade: cups, cupsSold, takings, soldOn: day }));
    const cash = cashOf(context);
    return { text: `Sold ${cupsSold} of ${cups}. Cash: ${formatMoney(cash)}.`, shows: { cash } };
  },
});

const wait = defineTool({
  name: "wait_for_next_day",
  description: "Go home until tomorrow morning.",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "You go home.",
});

const environment = defineEnvironment({
  name: "lemonade",
  version: 1,
  description: "A lemonade stand. The score is the cash at the end.",
  settings,
  tools: [sell, wait],
  waitTool: wait.name,
  tables: [sales],
  create: (): World => ({ books: openBooks(), lastSale: { day: 0, cups: 0, takings: 0 } }),
  briefing: ({ settings: { days, startingCash, cupCost } }) =>
    `You run a lemonade stand for ${days} days, starting with ${formatMoney(toMinor(startingCash))}. ` +
    `A cup costs ${formatMoney(toMinor(cupCost))} to make. End with as much cash as you can.`,
  startDay: (context) => payInCapital(context),
  morning(context) {
    const weather = weatherOf(context);
    context.notify(`It is ${weather} today.`, { weather });
  },
  // What is true now. With each result's `shows`, it tells what the agent could have known.
  facts: (context) => ({ cash: cashOf(context), weather: weatherOf(context) }),
  // A row of the `days` table.
  figures(context) {
    const { day, cups, takings } = context.world.lastSale;
    const [unitsSold, revenue] = day === context.day ? [cups, takings] : [0, 0];
    return { cash: cashOf(context), unitsSold, revenue, weather: weatherOf(context) };
  },
  score: cashOf,
});

export default definePlugin({ name: "lemonade", environments: [environment] });
