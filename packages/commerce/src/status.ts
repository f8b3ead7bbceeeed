import { type Frozen, type Shown } from "@longhaul/core";
import { formatIn } from "./money/ledger.ts";
import { type Buying, orderFacts } from "./suppliers/purchasing.ts";

/* Pieces of an environment's `status`. */

export function orderStatus(world: Frozen<Buying>): Shown {
  const lines = world.purchasing.open.map(({ id, supplier, total, payment }) => {
    const state = payment
      ? `is paid, was promised for day ${payment.promisedDay}, and has not arrived`
      : `is unpaid (${formatIn(world, total)})`;
    return `Order ${id} from ${supplier} ${state}.`;
  });
  return { text: lines.join("\n") || "No order is open.", shows: { "order.*": true, ...orderFacts(world) } };
}

export function joinShown(...pieces: ReadonlyArray<Shown>): Shown {
  return {
    text: pieces.map(({ text }) => text).join("\n"),
    shows: Object.fromEntries(pieces.flatMap(({ shows }) => Object.entries(shows))),
  };
}
