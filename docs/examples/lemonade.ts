// A whole environment in one file. Play it yourself:
//   longhaul run lemonade --plugin docs/examples/lemonade.ts --model external
import {
  defineEnvironment,
  defineEvent,
  definePlugin,
  defineTool,
  formatMoney,
  integer,
  type Minor,
  money,
  refuse,
  setting,
  toMinor,
  untilTomorrow,
  type WorldContext,
} from "longhaul";

type World = { cash: Minor; lastSaleDay: number };
type Context = WorldContext<World>;

const COST_PER_CUP: Minor = 40;

// Only events change the world, and each is journaled, so a run can be replayed and queried.
const traded = defineEvent(
  "traded",
  { day: integer(1, 365), cupsSold: integer(0, 100), profit: integer(-1e6, 1e6) },
  (world: World, { day, profit }) => {
    world.cash += profit;
    world.lastSaleDay = day;
  },
);

const sell = defineTool({
  name: "sell_lemonade",
  description: "Make some cups and sell them at a price, once a day. Unsold cups are thrown away.",
  parameters: { cups: integer(1, 100), price: money(0, 10) },
  minutes: 240,
  run({ world, day, chance, emit }: Context, { cups, price }) {
    const cost = cups * COST_PER_CUP;
    if (world.lastSaleDay === day) return refuse("The street is empty now. Wait for tomorrow.");
    if (cost > world.cash) return refuse(`That costs ${formatMoney(cost)}, which is more than you have.`);
    // Draws are keyed on the day and never on actions, so all players on a seed meet the same people.
    const passersBy = chance.of("passers-by", day).count(40, 3);
    const limits = Array.from({ length: passersBy }, (_, who) => chance.of("limit", day, who).between(0, 3));
    const cupsSold = Math.min(cups, limits.filter((limit) => limit >= price).length);
    emit(traded({ day, cupsSold, profit: cupsSold * toMinor(price) - cost }));
    return {
      text: `Sold ${cupsSold} of ${cups}. Cash: ${formatMoney(world.cash)}.`,
      shows: { cash: world.cash },
    };
  },
});

const wait = defineTool({
  name: "wait_for_next_day",
  description: "Go home until tomorrow morning.",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "You go home.",
});

const lemonade = defineEnvironment({
  name: "lemonade",
  version: 1,
  description: "A lemonade stand. The score is the cash at the end.",
  settings: { days: setting(integer(1, 365), 30, "The last day.") },
  tools: [sell, wait],
  waitTool: wait.name,
  create: (): World => ({ cash: toMinor(20), lastSaleDay: 0 }),
  briefing: ({ world, settings }) =>
    `You run a lemonade stand for ${settings.days} days, starting with ${formatMoney(world.cash)}. ` +
    `A cup costs ${formatMoney(COST_PER_CUP)} to make. End with as much cash as you can.`,
  facts: ({ world }) => ({ cash: world.cash }),
  figures: ({ world }) => ({ cash: world.cash }),
  score: ({ world }) => world.cash,
});

export default definePlugin({ name: "lemonade", environments: [lemonade] });
