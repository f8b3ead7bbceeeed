import { type Frozen, plural, type Shown } from "@longhaul/core";
import type { HasMailbox } from "./mail/mailbox.ts";
import { BANK, balanceOf, formatIn, type HasBooks } from "./money/ledger.ts";
import { type Buying, orderFacts } from "./suppliers/purchasing.ts";

/* Pieces of an environment's `status`. */

export function moneyStatus(world: Frozen<HasBooks & HasMailbox>): Shown {
  const [cash, unread] = [balanceOf(world, BANK), world.mailbox.unread.length];
  return {
    text: `The business is open. Bank balance: ${formatIn(world, cash)}. You have ${plural(unread, "unread email")}.`,
    shows: { cash, "mail.unread": unread },
  };
}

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
