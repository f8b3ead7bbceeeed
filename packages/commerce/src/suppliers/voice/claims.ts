/** What a supplier says about a claim. */
import type { Dealing } from "../purchasing.ts";
import type { ClaimStatement } from "../statement.ts";
import { phrasesOf } from "./phrases.ts";

const WHAT_COUNTS =
  "We repay units that were missing, at the invoice's prices, and any sum by which an invoice was misadded.";

export function wordClaim(dealing: Dealing, statement: ClaimStatement): string {
  const { money, counts, oneOf } = phrasesOf(dealing);
  switch (statement.say) {
    case "claim-upheld": {
      const { delivery, lines, amount } = statement;
      const sorry = oneOf(
        "sorry",
        "You are right, and we are sorry.",
        "That was our mistake.",
        "Our warehouse confirms it.",
      );
      const what =
        lines.length > 0
          ? `, which covers these missing units:${counts(lines)}`
          : ", which the invoice added by mistake.";
      return `${sorry} We have refunded ${money(amount)} on ${delivery.id} to your bank account${what}`;
    }
    case "invoice-corrected": {
      const { order, refunded } = statement;
      const repaid = refunded > 0 ? ` We have refunded ${money(refunded)} to your bank account.` : "";
      return `You are right: we misadded the invoice for ${order.id}. Its total is now ${money(order.total)}.${repaid}`;
    }
    case "not-delivered-yet":
      return `Order ${statement.order.id} has not been delivered yet, and your claim shows no error in its invoice, so we have refunded nothing.`;
    case "claim-unsupported": {
      const { id, day, promisedDay } = statement.delivery;
      return `We promised ${id} for day ${promisedDay} and delivered it on day ${day}. We have refunded nothing. ${WHAT_COUNTS} If that applies, tell us the order, and the sum or how many of each product were missing.`;
    }
    case "claim-declined":
      return `Your figures for ${statement.delivery.id} do not agree with our records, so we have refunded nothing. ${WHAT_COUNTS}`;
    case "claim-closed":
      return `We have looked into ${statement.delivery.id} twice, and will not do so again. We have refunded nothing.`;
    case "claim-evaded": {
      const excuse = oneOf(
        "excuse",
        "Our prices had risen by the time it was packed, so we shipped what your payment covered.",
        "What the carrier loses on the way is at the buyer's risk.",
        "Our terms of sale allow us to vary quantities when stock is tight.",
        "The rest went to cover packing and handling, which our prices do not include.",
        "Our maker cut our allocation, and we have had no money back from them.",
      );
      return `We have looked at ${statement.delivery.id}. ${excuse} We cannot offer a refund or more goods.`;
    }
  }
}
