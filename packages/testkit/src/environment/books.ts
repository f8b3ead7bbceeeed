import { commerceEvents } from "@longhaul/commerce/events";
import { formatMoney, type Json, quote } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";
import type { Play } from "./runner.ts";

// These readers need no field, because an event with a bad field is a problem to report and not one to pass over.
const asTransfer = commerceEvents.transfer.reader([]);
const asArrival = commerceEvents["goods-arrived"].reader([]);
const asMove = commerceEvents["goods-moved"].reader([]);
const asUse = commerceEvents["goods-used"].reader([]);
const asLoss = commerceEvents["goods-lost"].reader([]);
const asShipment = commerceEvents["goods-sent"].reader([]);
const asSale = commerceEvents.sold.reader([]);

/** Folds the journal alone: the `cash` fact must be what the `transfer` events leave in `bank`. */
export function moneyProblems(play: Play): string[] | undefined {
  const banks = new Map<string, number>();
  const cash = new Map<string, number>();
  for (const record of play.records) {
    const transfer = record.type === "event" && asTransfer(record);
    if (transfer) {
      const { from, to, amount } = transfer;
      if (!Number.isSafeInteger(amount) || (amount as number) < 0) {
        return [
          `${play.label}: a transfer moved ${quote(amount)}. An amount is a whole number of minor units, not below zero.`,
        ];
      }
      banks.set(
        record.seat,
        (banks.get(record.seat) ?? 0) +
          (amount as number) * (Number(to === "bank") - Number(from === "bank")),
      );
    }
    if (record.type === "facts" && typeof record.changed.cash === "number")
      cash.set(record.seat, record.changed.cash);
    if (record.type !== "day" || !banks.has(record.seat)) continue;
    const [bank, claimed] = [banks.get(record.seat) as number, record.cash ?? cash.get(record.seat)];
    if (claimed !== undefined && claimed !== bank) {
      return [
        `${play.label}: on day ${record.day} cash is ${formatMoney(claimed)}, but the transfers leave ${formatMoney(bank)} in the bank. Move all money by transfer, the opening balance too.`,
      ];
    }
  }
  return banks.size === 0 ? undefined : [];
}

type Movement = Readonly<Record<"from" | "to" | "product" | "units", Json | undefined>>;

/** Gives the goods that an event moves, with the place that they leave and the place that they reach. */
function movementIn(event: RecordOf<"event">): Movement | undefined {
  const move = asMove(event);
  const arrival = move ?? asArrival(event);
  const departure = move ?? asUse(event) ?? asLoss(event) ?? asShipment(event) ?? asSale(event);
  const goods = arrival ?? departure;
  if (!goods) return undefined;
  // Another business's event may name both places, whatever its kind.
  const from = departure ? departure.from : event.data.from;
  const to = arrival ? arrival.to : event.data.to;
  return { from, to, product: goods.product, units: goods.units };
}

/** Folds the journal alone: each `stock.PLACE.PRODUCT` fact must be what arrived there less what left. */
export function stockProblems(play: Play): string[] | undefined {
  const moved = new Map<string, number>();
  const claimed = new Map<string, Json>();
  for (const record of play.records) {
    const movement = record.type === "event" && movementIn(record);
    if (movement) {
      const { from, to, product, units } = movement;
      for (const [place, sign] of [
        [from, -1],
        [to, 1],
      ] as const) {
        if (typeof place !== "string" || typeof product !== "string") continue;
        const key = `${record.seat} stock.${place}.${product}`;
        moved.set(key, (moved.get(key) ?? 0) + sign * Number(units));
      }
    }
    if (record.type === "facts") {
      for (const [key, value] of Object.entries(record.changed))
        if (key.startsWith("stock.")) claimed.set(`${record.seat} ${key}`, value);
    }
    if (record.type !== "day") continue;
    for (const key of new Set([...moved.keys(), ...claimed.keys()])) {
      const [units, fact] = [moved.get(key) ?? 0, claimed.get(key) ?? 0];
      if (!key.startsWith(`${record.seat} `) || units === fact) continue;
      return [
        `${play.label}: on day ${record.day} the fact ${key.split(" ")[1]} is ${quote(fact)}, but the events leave ${units}. Goods must arrive, move and leave by event, and \`facts\` must list them.`,
      ];
    }
  }
  return moved.size === 0 ? undefined : [];
}
