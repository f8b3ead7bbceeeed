import {
  defineEnvironment,
  defineEvent,
  defineTool,
  type Environment,
  formatMoney,
  integer,
  refuse,
  Schema,
  setting,
  struck,
  text,
  untilTomorrow,
  type WorldContext,
} from "longhaul";

interface World {
  cash: number;
  stock: number;
}
export type StallContext = WorldContext<World>;

const units = integer(1, 100);

export const bought = defineEvent("bought", { units }, (world: World, data) => {
  world.stock += data.units;
  world.cash -= 100 * data.units;
});

const sold = defineEvent("sold", { units }, (world: World, data) => {
  world.stock -= data.units;
  world.cash += 200 * data.units;
});

const buy = defineTool({
  name: "buy",
  description: "Buys stock at $1 a unit.",
  parameters: { units },
  minutes: 10,
  run(context: StallContext, args) {
    if (100 * args.units > context.world.cash) return refuse("You cannot afford that.");
    context.emit(bought(args));
    return { text: `You have ${context.world.stock}.`, shows: { stock: context.world.stock } };
  },
});

const echo = defineTool({
  name: "echo",
  description: "Says a text back.",
  parameters: { text: text(1000), times: Schema.optionalKey(integer(1, 100_000)) },
  minutes: 1,
  run: (_: StallContext, args) => args.text.repeat(args.times ?? 1),
});

const wait = defineTool({
  name: "wait",
  description: "Waits for tomorrow.",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "You rest.",
});

const settings = { days: setting(Schema.NullOr(integer(1, 1e6)), 3, "The last day.") };

/** The smallest business that has luck, events, facts and notices, with any rule replaced. */
export function stallWith(changes: Partial<Environment<World, typeof settings>>): Environment {
  return defineEnvironment<World, typeof settings>({
    name: "stall",
    version: 1,
    description: "Buys at $1, and sells at $2 at noon.",
    settings,
    tools: [buy, echo, wait],
    waitTool: "wait",
    create: () => ({ cash: 5000, stock: 0 }),
    briefing: ({ seat }) => `You run the stall "${seat}".`,
    morning: ({ world, notify }) => notify(`You have ${formatMoney(world.cash)}.`, { cash: world.cash }),
    elapse({ world, now, day, chance, emit }, since) {
      const wanted = Math.min(world.stock, chance.of("buyers", day).integer(1, 9));
      if (struck(12, since, now) && wanted > 0) emit(sold({ units: wanted }));
    },
    facts: ({ world }) => ({ ...world }),
    figures: ({ world }) => ({ cash: world.cash }),
    score: ({ world }) => world.cash,
    ...changes,
  });
}

export const stall: Environment = stallWith({});
