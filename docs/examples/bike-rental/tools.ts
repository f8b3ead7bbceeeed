import { defineTool, formatMoney, integer, money, refuse, toMinor, untilTomorrow } from "longhaul";
import { BANK, transfer } from "longhaul/commerce";
import { type Context, cashOf, priced, REPAIR, repaired } from "./shop.ts";

export const setPrice = defineTool({
  name: "set_price",
  description: "Set the price of a day's ride.",
  parameters: { price: money(0, 50) },
  minutes: 10,
  run({ world, emit }: Context, { price }) {
    emit(priced({ price: toMinor(price) }));
    return { text: `A ride now costs ${formatMoney(world.price)}.`, shows: { price: world.price } };
  },
});

export const repair = defineTool({
  name: "repair_bike",
  description: `Repair a broken bike, for ${formatMoney(REPAIR)}.`,
  parameters: { bike: integer(1, 20) },
  minutes: 60,
  stakes: () => ({ spends: REPAIR }),
  run(context: Context, { bike }) {
    if (!context.world.broken.includes(bike)) return refuse(`You have no broken bike ${bike}.`);
    if (cashOf(context) < REPAIR) return refuse("You cannot pay for the parts.");
    transfer(context, { from: BANK, to: "workshop", amount: REPAIR, reason: "repair" });
    context.emit(repaired({ bike }));
    return `Bike ${bike} is ready to ride.`;
  },
});

export const wait = defineTool({
  name: "wait_for_next_day",
  description: "Mind the shop until tomorrow morning.",
  parameters: {},
  minutes: untilTomorrow,
  run: () => "The day goes by.",
});
