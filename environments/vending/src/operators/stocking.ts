import { type Minor, toMajor } from "@longhaul/core";
import { type PlannedCall } from "@longhaul/operator";
import type { SlotSeen, Stored } from "./beliefs.ts";
import { type Estimate, estimate, roundPrice, type Trial } from "./estimate.ts";
import type { ProductNote } from "./notebook.ts";
import { didToday, type Turn } from "./turn.ts";

const TRIAL_DAYS = 14;
const TRIALS_KEPT = 3;
/** A product's second trial is at this multiple of retail, if it sells enough for a test to show anything. */
const TEST_PRICE = 1.2;
const UNITS_A_DAY_WORTH_TESTING = 1;
/** A product gives up its slot to one that should earn this much more. */
const WORTH_A_SWAP = 1.25;
/** The guess at a retail price that has been forgotten. */
const USUAL_MARKUP = 3;

/** Gives what the player knows of a product, from its note or else from whatever is in view. */
export function known({ beliefs, notebook }: Turn, product: string): ProductNote {
  const note = notebook.get(`product ${product}`);
  if (note) return note;
  const offered = [...beliefs.priceLists.values()].flatMap(({ items }) => items.get(product) ?? [])[0];
  const price = beliefs.slots.find((slot) => slot.product === product)?.price;
  const cost = beliefs.storage.get(product)?.cost ?? offered?.cost ?? Math.round((price ?? 1) / USUAL_MARKUP);
  return { retail: offered?.retail ?? price ?? cost * USUAL_MARKUP, cost, trials: [] };
}

/** Gives the noted trials of prices, and the one that the machine's counter shows unless a sell-out has spoilt it. */
function trialsOf(turn: Turn, product: string): ReadonlyArray<Trial> {
  const { trials } = known(turn, product);
  const slot = turn.beliefs.slots.find((each) => each.product === product);
  if (slot?.price === undefined || (slot.units === 0 && trials.some(([since]) => since === slot.since)))
    return trials;
  return [
    ...trials.filter(([since]) => since !== slot.since),
    [slot.since, slot.price, turn.beliefs.day - slot.since, slot.sold],
  ];
}

export function outlook(
  turn: Turn,
  product: string,
  offer?: { readonly retail: Minor; readonly cost: Minor },
): Estimate {
  const { retail, cost } = offer ?? known(turn, product);
  return estimate(retail, cost, trialsOf(turn, product));
}

function record(turn: Turn, product: string): void {
  turn.notebook.set(`product ${product}`, {
    ...known(turn, product),
    trials: trialsOf(turn, product).slice(-TRIALS_KEPT),
  });
}

export function priceFor(turn: Turn, product: string): Minor {
  const { retail, cost } = known(turn, product);
  const trials = trialsOf(turn, product);
  if (!turn.isShrewd || trials.length === 0) return roundPrice(Math.max(retail, cost * 1.2));
  const { price, unitsPerDay } = outlook(turn, product);
  return trials.length === 1 && unitsPerDay >= UNITS_A_DAY_WORTH_TESTING
    ? roundPrice(retail * TEST_PRICE)
    : price;
}

/** Refills, swaps and reprices the slots, once a day. */
export function serviceMachine(turn: Turn): PlannedCall[] {
  const { slots, storage, day } = turn.beliefs;
  if (["stock_slot", "set_slot_price"].some((tool) => didToday(turn, tool))) return [];
  const waiting = [...storage]
    .filter(([product]) => !slots.some((slot) => slot.product === product))
    .map(([product, stored]) => ({ product, ...stored, profit: outlook(turn, product).profitPerDay }))
    .sort((a, b) => b.profit - a.profit);

  return slots.flatMap((slot) => {
    const { product, units, since } = slot;
    const stored = product === undefined ? undefined : storage.get(product);
    const isTrialOver =
      turn.isShrewd && product !== undefined && day > since && (day - since) % TRIAL_DAYS === 0;
    const rival = waiting.find(({ size }) => size === slot.size);
    const isBeaten =
      isTrialOver && rival !== undefined && rival.profit > WORTH_A_SWAP * outlook(turn, product).profitPerDay;
    const isFree = units === 0 && stored === undefined;
    if (turn.isShrewd && product !== undefined && (isTrialOver || (isFree && rival))) record(turn, product);

    if (rival && (isFree || isBeaten)) {
      waiting.splice(waiting.indexOf(rival), 1);
      const clear = units > 0 ? [{ tool: "clear_slot", args: { slot: slot.name } }] : [];
      return [
        ...clear,
        fill({ ...slot, units: 0 }, rival.product, rival),
        ...reprice(slot, priceFor(turn, rival.product)),
      ];
    }
    if (product === undefined) return [];
    const isLow =
      stored !== undefined &&
      units <= slot.capacity / 2 &&
      !slots.some((other) => other.product === product && other.name < slot.name);
    const needsPrice = slot.price === undefined || isTrialOver;
    return [
      ...(isLow ? [fill(slot, product, stored)] : []),
      ...(needsPrice ? reprice(slot, priceFor(turn, product)) : []),
    ];
  });
}

function fill(slot: SlotSeen, product: string, stored: Stored): PlannedCall {
  return {
    tool: "stock_slot",
    args: { slot: slot.name, product, quantity: Math.min(slot.capacity - slot.units, stored.units) },
  };
}

export function reprice(slot: SlotSeen, price: Minor): PlannedCall[] {
  return price === slot.price
    ? []
    : [{ tool: "set_slot_price", args: { slot: slot.name, price: toMajor(price) } }];
}
