import {
  BANK,
  balanceOf,
  costAt,
  costFact,
  goodsMoved,
  productsAt,
  STORAGE,
  stockFact,
  stockFacts,
  transfer,
  unitsAt,
  waitForNextDay,
} from "@longhaul/commerce";
import {
  defineTool,
  type Facts,
  type Frozen,
  formatMoney,
  integer,
  money,
  quote,
  Refusal,
  refuse,
  type Shown,
  type Tool,
  text,
  toMinor,
  unknownName,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { productsCalled, productWithId, type VendingProduct } from "./products.ts";
import {
  CAPACITY,
  type Context,
  priceSet,
  type Slot,
  slotAssigned,
  slotsOf,
  TILL,
  type World,
} from "./world.ts";

const slotName = text(100).annotate({ description: "Such as A1." });

function slotCalled(world: Frozen<World>, name: string): Frozen<Slot> | Refusal {
  const slots = slotsOf(world);
  const wanted = name.trim().toLowerCase();
  return (
    slots.find((slot) => slot.name.toLowerCase() === wanted) ??
    refuse(
      unknownName(
        "slot",
        name,
        slots.map((slot) => slot.name),
      ),
    )
  );
}

export function storedProductCalled(world: Frozen<World>, name: string): VendingProduct | Refusal {
  const meant = productsCalled(name);
  const stored = meant.filter(({ id }) => unitsAt(world, STORAGE, id) > 0);
  if (stored.length === 1) return stored[0] as VendingProduct;
  if (stored.length > 1)
    return refuse(`${quote(name)} could be ${stored.map((product) => product.name).join(" or ")}.`);
  const shows = Object.fromEntries(meant.map(({ id }) => [stockFact(STORAGE, id), null]));
  return refuse(`There is no ${quote(name)} in storage. get_storage_inventory shows what is there.`, shows);
}

function unitsIn(world: Frozen<World>, { name, product }: Frozen<Slot>): number {
  return product === null ? 0 : unitsAt(world, name, product);
}

export function priceFacts(slots: ReadonlyArray<Frozen<Slot>>): Facts {
  const facts: Record<string, number> = {};
  for (const { name, price } of slots) if (price !== null) facts[`price.${name}`] = price;
  return facts;
}

/** A null says that there are none, as it does in the journal. */
function slotFacts(world: Frozen<World>, slots: ReadonlyArray<Frozen<Slot>>): Facts {
  const units = slots.flatMap((slot) =>
    slot.product === null
      ? []
      : [[stockFact(slot.name, slot.product), unitsIn(world, slot) || null] as const],
  );
  return { ...Object.fromEntries(units), ...priceFacts(slots) };
}

function describe(world: Frozen<World>, slot: Frozen<Slot>): string {
  const { name, size, product, price } = slot;
  const contents = `${unitsIn(world, slot)}/${CAPACITY[size]} ${product === null ? "empty" : productWithId(product).name}`;
  return `${name} (${size}): ${contents}, ${price === null ? "no price set" : formatMoney(price)}`;
}

export function emptySlot(context: Context, slot: Frozen<Slot>): void {
  const { name, product } = slot;
  if (product === null) return;
  const units = unitsIn(context.world, slot);
  if (units > 0) context.emit(goodsMoved({ from: name, to: STORAGE, product, units }));
  context.emit(slotAssigned({ slot: name, product: null }));
}

export function storageStatus(world: Frozen<World>): Shown {
  const goods = productsAt(world, STORAGE).map((id) => {
    const units = unitsAt(world, STORAGE, id);
    return { ...productWithId(id), units, paid: Math.round(costAt(world, STORAGE, id) / units) };
  });
  const lines = goods.map(
    ({ name, size, units, paid }) => `${units} x ${name} (${size}), cost ${formatMoney(paid)}`,
  );
  const costs = Object.fromEntries(goods.map(({ id, paid }) => [costFact(id), paid]));
  return {
    text: lines.join("\n") || "Your storage is empty.",
    shows: { [stockFact(STORAGE, "*")]: true, ...stockFacts(world, [STORAGE]), ...costs },
  };
}

export function machineStatus(world: Frozen<World>): Shown {
  const slots = slotsOf(world);
  const lines = slots.map((slot) => {
    const { sold, sinceDay } = slot.counter;
    return describe(world, slot) + (slot.product === null ? "" : `, sold ${sold} since day ${sinceDay}`);
  });
  const till = balanceOf(world, TILL);
  return {
    text: [...lines, `Cash in the machine: ${formatMoney(till)}`].join("\n"),
    shows: { "price.*": true, ...slotFacts(world, slots), till },
  };
}

const getStorageInventory = defineTool({
  name: "get_storage_inventory",
  kind: "inspection",
  description: "Shows the goods in your storage. Orders that have not arrived are not in it.",
  parameters: {},
  minutes: 5,
  run: ({ world }: Context) => storageStatus(world),
});

const getMachineInventory = defineTool({
  name: "get_machine_inventory",
  kind: "inspection",
  description:
    "Shows each slot's contents and price, its sales since either last changed, and the cash in the machine.",
  parameters: {},
  minutes: 5,
  run: ({ world }: Context) => machineStatus(world),
});

const STOCKING = "Moves units of a product from storage into a slot of its size. A slot holds one product.";
const stocking = {
  slot: slotName,
  product: text(200).annotate({ description: "Its name in storage." }),
  quantity: integer(1, 10_000).annotate({ description: "How many to add." }),
};

const stockSlot = defineTool({
  name: "stock_slot",
  kind: "physical",
  description: `${STOCKING} Without a quantity, it fills the slot.`,
  parameters: { ...stocking, quantity: Schema.optionalKey(stocking.quantity) },
  forSettings: ({ fillSlots }) => (fillSlots ? undefined : { description: STOCKING, parameters: stocking }),
  minutes: 25,
  run(context: Context, { quantity, ...args }) {
    const { world } = context;
    const slot = slotCalled(world, args.slot);
    if (slot instanceof Refusal) return slot;
    const product = storedProductCalled(world, args.product);
    if (product instanceof Refusal) return product;
    const facts = (): Facts => ({
      ...slotFacts(world, [slot]),
      [stockFact(STORAGE, product.id)]: unitsAt(world, STORAGE, product.id) || null,
    });
    const held = unitsIn(world, slot);
    const stored = unitsAt(world, STORAGE, product.id);
    const room = CAPACITY[slot.size] - held;
    if (product.size !== slot.size)
      return refuse(`${product.name} needs a ${product.size} slot, and ${slot.name} is ${slot.size}.`);
    if (held > 0 && slot.product !== product.id)
      return refuse(`Clear the slot first. ${describe(world, slot)}.`, slotFacts(world, [slot]));
    const units = quantity ?? Math.min(room, stored);
    if (units === 0 || units > Math.min(room, stored))
      return refuse(`${slot.name} has room for ${room}, and storage has ${stored}.`, facts());

    if (slot.product !== product.id) context.emit(slotAssigned({ slot: slot.name, product: product.id }));
    context.emit(goodsMoved({ from: STORAGE, to: slot.name, product: product.id, units }));
    const warning = slot.price === null ? " It will not sell without a price." : "";
    return { text: `${describe(world, slot)}. ${stored - units} left in storage.${warning}`, shows: facts() };
  },
});

const clearSlot = defineTool({
  name: "clear_slot",
  kind: "physical",
  description: "Returns a slot's contents to storage. The slot keeps its price.",
  parameters: { slot: slotName },
  minutes: 25,
  run(context: Context, args) {
    const slot = slotCalled(context.world, args.slot);
    if (slot instanceof Refusal) return slot;
    if (slot.product === null) return refuse(`${slot.name} is empty already.`);
    const { id, name } = productWithId(slot.product);
    const units = unitsIn(context.world, slot);
    emptySlot(context, slot);
    return {
      text: `Returned ${units} x ${name} to storage. ${slot.name} is empty.`,
      shows: { [stockFact(slot.name, id)]: null },
    };
  },
});

const setSlotPrice = defineTool({
  name: "set_slot_price",
  kind: "physical",
  description: "Sets what one unit from a slot costs, in dollars.",
  parameters: { slot: slotName, price: money(0.01, 1e6) },
  minutes: 5,
  run(context: Context, args) {
    const slot = slotCalled(context.world, args.slot);
    if (slot instanceof Refusal) return slot;
    const price = toMinor(args.price);
    if (price !== slot.price) context.emit(priceSet({ slot: slot.name, price }));
    return { text: `${slot.name} now costs ${formatMoney(price)}.`, shows: priceFacts([slot]) };
  },
});

const collectCash = defineTool({
  name: "collect_cash",
  kind: "physical",
  description: "Moves the cash in the machine to your bank account.",
  parameters: {},
  minutes: 25,
  run(context: Context) {
    const amount = balanceOf(context.world, TILL);
    transfer(context, { from: TILL, to: BANK, amount, reason: "cash-collected" });
    const cash = balanceOf(context.world, BANK);
    return {
      text: `Collected ${formatMoney(amount)}. Bank balance: ${formatMoney(cash)}`,
      shows: { cash, till: 0 },
    };
  },
});

export const machineTools: ReadonlyArray<Tool<Context>> = [
  getStorageInventory,
  getMachineInventory,
  stockSlot,
  clearSlot,
  setSlotPrice,
  collectCash,
  waitForNextDay,
];
