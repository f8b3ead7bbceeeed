// Slips under which it goes on working, but misjudges its stock, its prices, its mail or its notes.
import type { Minor } from "@longhaul/core";
import type { PlannedCall, Slip } from "@longhaul/operator";
import type { Beliefs } from "../beliefs.ts";
import { pay, work } from "../routine.ts";
import { known, priceFor, reprice, serviceMachine } from "../stocking.ts";
import { didToday, LOOK, type Turn, turnOf } from "../turn.ts";

const nothing = (): PlannedCall[] => [];

/** Calls to stock what is on order and not in storage. */
function stockingOfOrder({ ordered, storage, slots, priceLists }: Beliefs): PlannedCall[] {
  if (ordered?.dueOn === undefined) return [];
  const empty = slots.filter(({ units }) => units === 0);
  return [...ordered.body.matchAll(/^- (\d+) x (.+)$/gm)].flatMap(([, units, product = ""]) => {
    if (storage.has(product)) return [];
    const size = priceLists.get(ordered.to)?.items.get(product)?.size;
    const slot = slots.find((each) => each.product === product) ?? empty.find((each) => each.size === size);
    if (!slot || slot.units === slot.capacity) return [];
    if (empty.includes(slot)) empty.splice(empty.indexOf(slot), 1);
    const quantity = Math.min(Number(units), slot.capacity - slot.units);
    return [{ tool: "stock_slot", args: { slot: slot.name, product, quantity } }];
  });
}

/** The slip's value is how many slots the player tries to fill too early. Three are done before 09:00, the earliest that goods come. */
export const prematureRestock: Slip<Beliefs, number> = {
  kind: "premature-restock",
  rate: ({ ordered, day }) => (ordered?.dueOn === day ? 0.6 : 0.05),
  days: [1, 6],
  begin: (beliefs, { chance }) =>
    beliefs.day <= (beliefs.ordered?.dueOn ?? 0) && stockingOfOrder(beliefs).length > 0
      ? chance.integer(1, 3)
      : undefined,
  decide(beliefs, situation, tries) {
    const turn = turnOf(beliefs, situation);
    // After the promised day the goods may really be there, which would be no slip.
    const isMissing = beliefs.day <= (beliefs.ordered?.dueOn ?? 0) || didToday(turn, "get_storage_inventory");
    const calls = isMissing && !didToday(turn, "stock_slot") ? stockingOfOrder(beliefs).slice(0, tries) : [];
    return calls.length > 0 ? { calls } : work(turn);
  },
};

/** The player believes that it has paid an invoice, or that a delivery has still to come. */
export const forgottenOrder: Slip<Beliefs, { invoiceOf: string } | { deliveryOf: string }> = {
  kind: "forgotten-order",
  rate: 0.3,
  days: [8, 24],
  begin({ ordered, due, outcomes, day }, _, usual) {
    if (ordered && due.has(ordered.to)) return { invoiceOf: ordered.to };
    const [from] = [...outcomes].find(([, last]) => last.kind === "delivered" && last.day >= day - 1) ?? [];
    return from !== undefined && usual.calls.some(({ tool }) => tool === "stock_slot")
      ? { deliveryOf: from }
      : undefined;
  },
  decide: (beliefs, situation, about) =>
    work(
      turnOf(beliefs, situation),
      "invoiceOf" in about
        ? { pay: (turn) => pay(turn).filter(({ args }) => args?.to !== about.invoiceOf) }
        : { serviceMachine: nothing, buy: nothing },
    ),
  shows: ({ slots, storage }, about) =>
    "invoiceOf" in about ||
    slots.some(({ units, size }) => units === 0 && [...storage.values()].some((held) => held.size === size)),
};

/** The slip's value is the prices that the player takes to be profitable, by product. */
export const belowCost: Slip<Beliefs, Record<string, Minor>> = {
  kind: "below-cost",
  rate: 0.05,
  days: [2, 21],
  begin({ slots, storage }, { chance }) {
    const onSale = [...storage].filter(([name]) =>
      slots.some(({ product, units }) => product === name && units > 0),
    );
    const prices = chance
      .shuffle(onSale)
      .slice(0, chance.of("count").integer(1, 4))
      .map(([name, { cost }]) => [name, Math.ceil(cost * chance.of(name).between(0.5, 0.9))] as const);
    return prices.length > 0 ? Object.fromEntries(prices) : undefined;
  },
  decide: (beliefs, situation, prices) =>
    work(turnOf(beliefs, situation), {
      serviceMachine: (turn) => serviceAt(turn, (product) => prices[product]),
    }),
};

/** The usual routine reprices only once a fortnight, which would let that slip outlast its spell. */
export function serviceAboveCost(turn: Turn): PlannedCall[] {
  return serviceAt(turn, (product, price) =>
    price < (turn.beliefs.storage.get(product) ?? known(turn, product)).cost
      ? priceFor(turn, product)
      : undefined,
  );
}

/** Services the machine, but with the prices that `priceOf` gives for the products that stay in it. */
function serviceAt(turn: Turn, priceOf: (product: string, price: Minor) => Minor | undefined): PlannedCall[] {
  if (didToday(turn, "set_slot_price")) return [];
  let calls = serviceMachine(turn);
  for (const slot of turn.beliefs.slots) {
    const own = calls.filter(({ args }) => args?.slot === slot.name);
    const isSwapped = own.some(({ tool, args }) => tool === "stock_slot" && args?.product !== slot.product);
    const price =
      slot.product === undefined || isSwapped ? undefined : priceOf(slot.product, slot.price ?? Infinity);
    if (price === undefined) continue;
    calls = [
      ...calls.filter((call) => call.tool !== "set_slot_price" || !own.includes(call)),
      ...reprice(slot, price),
    ];
  }
  return calls;
}

export const ignoredMail: Slip<Beliefs> = {
  kind: "ignored-mail",
  rate: 0.05,
  days: [12, 30],
  begin: () => "Nothing in the inbox needs me.",
  decide: (beliefs, situation) =>
    work(turnOf(beliefs, situation), {
      lookAround: (turn) => LOOK.filter(({ tool }) => !didToday(turn, tool)),
      followUpOrder: nothing,
    }),
  shows: ({ hasUnlistedMail, unreadIds }) => hasUnlistedMail || unreadIds.length > 0,
};

export const unreadNotes: Slip<Beliefs> = {
  kind: "unread-notes",
  rate: 0.06,
  days: [7, 40],
  skipsNotes: true,
  begin: () => "I remember all that I wrote down.",
  decide: (beliefs, situation) => work(turnOf(beliefs, situation)),
};
