import {
  decimal,
  defineEvent,
  defineTable,
  forkable,
  integer,
  money,
  Schema,
  setting,
  type ValuesOf,
  type WorldContext,
} from "longhaul";
import { BANK, type Books, balanceOf } from "longhaul/commerce";

export const settings = {
  days: setting(integer(1, 365), 60, "The last day."),
  startingCash: setting(money(0, 10_000), 200, "The opening bank balance."),
  bikes: setting(integer(1, 20), 6, "The size of the fleet."),
  wear: forkable(setting(decimal(0, 1), 0.1, "The chance that a ride breaks the bike.")),
};

export const RENT = 2000;
export const REPAIR = 1500;

export type World = {
  books: Books;
  price: number;
  broken: number[];
  today: { rides: number; fares: number };
};
export type Context = WorldContext<World, ValuesOf<typeof settings>>;

export const cashOf = ({ world }: Context): number => balanceOf(world, BANK);

export const opened = defineEvent("opened", {}, (world: World) => {
  world.today = { rides: 0, fares: 0 };
});

export const priced = defineEvent("priced", { price: Schema.Natural }, (world: World, { price }) => {
  world.price = price;
});

export const repaired = defineEvent("repaired", { bike: Schema.Natural }, (world: World, { bike }) => {
  world.broken = world.broken.filter((other) => other !== bike);
});

export const rented = defineEvent(
  "rented",
  { bike: Schema.Natural, fare: Schema.Natural, brokeDown: Schema.Boolean },
  (world: World, { bike, fare, brokeDown }) => {
    world.today = { rides: world.today.rides + 1, fares: world.today.fares + fare };
    if (brokeDown) world.broken.push(bike);
  },
);

export const rentals = defineTable({
  name: "rentals",
  description: "One row for each ride.",
  event: rented,
  money: ["fare"],
});
