import {
  BANK,
  balanceOf,
  changedWeek,
  formatIn,
  formatWeek,
  joinShown,
  orderStatus,
  transfer,
  weekParameters,
} from "@longhaul/commerce";
import {
  defineTool,
  HOUR,
  money,
  type Refusal,
  refuse,
  type Tool,
  text,
  toMinor,
  unknownName,
  untilTomorrow,
} from "@longhaul/core";
import { answerRequest, requestStatus } from "./answers.ts";
import { DISHES, dishCalled, EQUIPMENT_PRICES } from "./recipes.ts";
import { menuStatus, recipeBook, salesReport, stockStatus } from "./reports.ts";
import { HISTORY_DAYS } from "./till.ts";
import { type Context, equipmentBought, equipmentName, hoursSet, menuChanged } from "./world.ts";

const LATEST_CLOSING = 23 * HOUR;

const dish = text(100);
const unknownDish = (name: string): Refusal =>
  refuse(
    unknownName(
      "dish",
      name,
      DISHES.map((each) => each.name),
    ),
  );

const look = { kind: "inspection", parameters: {}, minutes: 5 } as const;

export const cafeTools: ReadonlyArray<Tool<Context>> = [
  defineTool({
    ...look,
    name: "get_cafe",
    description: "Shows the opening hours, the menu and customers' requests.",
    run: ({ world }: Context) => joinShown(menuStatus(world), requestStatus(world)),
  }),
  defineTool({
    ...look,
    name: "get_recipes",
    description: "Shows every dish that you could offer, with its ingredients and equipment.",
    run: ({ world }: Context) => recipeBook(world),
  }),
  defineTool({
    ...look,
    name: "get_stock",
    description: "Shows your ingredients, when they spoil, and your open orders.",
    run: ({ world }: Context) => joinShown(stockStatus(world), orderStatus(world)),
  }),
  defineTool({
    ...look,
    name: "get_sales_report",
    description: `Shows the last ${HISTORY_DAYS} days' sales by dish and by hour, the costs that have built up, and the latest reviews.`,
    run: salesReport,
  }),
  defineTool({
    name: "set_menu_item",
    description: "Puts a dish on the menu, or changes its price. The price includes VAT.",
    parameters: { dish, price: money(1, 10_000) },
    minutes: 5,
    run({ world, emit }: Context, args) {
      const name = dishCalled(args.dish)?.name;
      if (name === undefined) return unknownDish(args.dish);
      const price = toMinor(args.price);
      emit(menuChanged({ dish: name, price }));
      return {
        text: `${name} is on the menu at ${formatIn(world, price)}.`,
        shows: { [`price.${name}`]: price },
      };
    },
  }),
  defineTool({
    name: "remove_menu_item",
    description: "Takes a dish off the menu.",
    parameters: { dish },
    minutes: 5,
    run({ world, emit }: Context, args) {
      const name = dishCalled(args.dish)?.name;
      if (name === undefined) return unknownDish(args.dish);
      if (!(name in world.menu)) return refuse(`${name} is not on the menu.`);
      emit(menuChanged({ dish: name, price: null }));
      return { text: `${name} is off the menu.`, shows: { [`price.${name}`]: null } };
    },
  }),
  defineTool({
    name: "set_opening_hours",
    description:
      "Sets the opening hours from now on: each day as 09:00-17:00 or closed. Days left out stay as they are.",
    parameters: weekParameters,
    minutes: 5,
    run({ world, emit }: Context, days) {
      const hours = changedWeek(world.hours, days);
      if (typeof hours === "string") return refuse(hours);
      if (hours.some((span) => span && span.to > LATEST_CLOSING))
        return refuse("Your lease has you close by 23:00.");
      emit(hoursSet({ hours }));
      return { text: `Opening hours: ${formatWeek(hours)}.`, shows: { hours: formatWeek(hours) } };
    },
  }),
  defineTool({
    name: "buy_equipment",
    description: "Buys a piece of equipment, at the price in get_recipes, and has it installed.",
    parameters: { item: equipmentName },
    minutes: 75,
    stakes: (_, { item }) => ({ spends: toMinor(EQUIPMENT_PRICES[item]) }),
    run(context: Context, { item }) {
      const { world } = context;
      const [amount, cash] = [toMinor(EQUIPMENT_PRICES[item]), balanceOf(world, BANK)];
      if (world.equipment.includes(item)) return refuse(`You already have the ${item}.`);
      if (amount > cash)
        return refuse(
          `It costs ${formatIn(world, amount)}, and your bank balance is ${formatIn(world, cash)}.`,
          { cash },
        );
      transfer(context, { from: BANK, to: "equipment-dealer", amount, reason: "equipment", memo: item });
      context.emit(equipmentBought({ item }));
      return {
        text: `The ${item} is installed. Bank balance: ${formatIn(world, cash - amount)}`,
        shows: { cash: cash - amount },
      };
    },
  }),
  answerRequest,
  defineTool({
    name: "wait_for_next_day",
    description: "Ends your working day. The café trades without you.",
    parameters: {},
    minutes: untilTomorrow,
    run: () => "You finish for the day.",
  }),
];
