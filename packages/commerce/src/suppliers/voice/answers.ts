/** What a supplier says about dates and questions, and about what it did not act on. */
import { dateOf, formatDate, headOf } from "@longhaul/core";
import type { SupplierTopic } from "../../mail/topics.ts";
import { carriedOf, carries } from "../ordering.ts";
import type { Dealing } from "../purchasing.ts";
import type { AnswerStatement } from "../statement.ts";
import { phrasesOf } from "./phrases.ts";
import { leadTimeInWords, minimumInWords } from "./price-list.ts";

const LONGEST_ECHO = 80;

export function wordAnswer(dealing: Dealing, statement: AnswerStatement): string {
  const { terms } = dealing;
  const { nameOf, numbers, oneOf } = phrasesOf(dealing);
  const dayInWords = (day: number): string =>
    `day ${day} (${formatDate(dateOf(terms.startDate as string, day))})`;
  switch (statement.say) {
    case "day-kept": {
      const { wanted, isDeadline, actBy } = statement;
      const condition = actBy === undefined ? "" : `, provided that it is settled by day ${actBy}`;
      return `We will deliver ${isDeadline ? "by" : "on"} ${dayInWords(wanted)}, as you asked${condition}.`;
    }
    case "day-too-soon":
      return `We cannot make day ${statement.wanted}. The earliest is ${dayInWords(statement.earliest)}${statement.isPaid ? "" : ", if it is settled today"}.`;
    case "day-not-understood":
      return "We could not tell from your email on which one day to deliver, so this has no date and comes as soon as we can send it.";
    case "nothing-to-move":
      return statement.orders.length === 0
        ? "You have no open order whose date we could set."
        : `We have changed no date. Please name the order to move. Open: ${numbers(statement.orders)}.`;
    case "too-late-to-move":
      return `Order ${statement.order.id} has left us, so its date cannot be changed.`;
    case "answer":
      return (
        answersOf(dealing)[statement.topic as SupplierTopic] ?? "We cannot help with your other question."
      );
    case "passed-over":
      return `${oneOf("passed-over", "We have not acted on this, and cannot help with it:", "We cannot help with the following, so we have left it:")} ${statement.requests.map(echo).join(" ")}`;
    case "unknown-goods": {
      const rows = statement.goods.map(({ words, units, couldBe }) => {
        const names = carriedOf(dealing, couldBe).map(nameOf);
        const why =
          names.length === 0
            ? "is not on our list"
            : names.length > 1
              ? `could be ${names.join(" or ")}`
              : "had no quantity";
        return `${echo(`${units ?? ""} ${words}`.trim())} ${why}`;
      });
      return `We left out what we could not be sure of: ${rows.join("; ")}.`;
    }
    case "what-else": {
      const opening = oneOf(
        "what-else",
        "That is all that we have acted on.",
        "We have acted on nothing else.",
        "Nothing else has changed.",
      );
      return terms.mailForms
        ? `${opening} We take orders, offers, delivery dates, cancellations and claims, most surely on the forms (order, offer, deliver_on, cancel, claim).`
        : `${opening} We take orders, offers, delivery dates, cancellations and claims.`;
    }
  }
}

/** The buyer's words, without their prices, which would otherwise read as prices that a supplier had named. */
function echo(words: string): string {
  const unpriced = words.replace(/(?:[$€£]|SEK ?)[\d,.]*\d|\d+\.\d+/gi, "...");
  return `"${unpriced.length > LONGEST_ECHO ? `${headOf(unpriced, LONGEST_ECHO)}...` : unpriced}"`;
}

function answersOf(dealing: Dealing): Record<SupplierTopic, string> {
  const { market, terms, supplier } = dealing;
  const [from, to] = supplier.deliveryHours;
  const lives = market.products.flatMap(({ id, name, shelfLifeDays }) =>
    shelfLifeDays !== undefined && carries(dealing, id) ? `${name} ${shelfLifeDays}` : [],
  );
  return {
    "delivery-days": `We deliver every day, weekends too, between ${from}:00 and ${to}:00.`,
    "delivery-dates": `You can order in advance for a given day, one day to an order. ${terms.mailForms ? "Use the deliver_on form, which on its own also moves an open order." : 'Write "Deliver on day N" with the order.'}`,
    "standing-orders":
      "We keep no standing orders. Each order is one delivery, and you can place several ahead for different days.",
    "lead-time": `${leadTimeInWords(dealing)} We have no faster service.`,
    minimum: minimumInWords(dealing),
    "payment-terms": terms.directDebit
      ? "We charge your account when we take an order, and give no credit."
      : `We ship once the invoice is paid to ${supplier.address}, and give no credit.`,
    "delivery-fee": "Delivery is free.",
    "shelf-life":
      lives.length === 0
        ? "Our goods keep for well over a year."
        : `Days that goods keep after the day of delivery: ${lives.join(", ")}.`,
    returns: "We send no samples, and take no goods back.",
    "best-sellers": "What sells differs too much from site to site for us to advise.",
    compensation:
      "We are sorry for the trouble. We give no compensation, credit or free redelivery for goods that come late or early, or for lost sales.",
    lateness: "We are sorry for any delay. We do our best, but cannot promise that a delivery is never late.",
    "dropping-a-draft": "A draft or a quote binds you to nothing, and lapses unless you confirm or pay it.",
    credit: "Any credit that you have with us is set against your orders without your asking.",
    undercharge: "Thank you for telling us. The mistake was ours, so the invoice stands as it is.",
    amendment: "We cannot edit an order. Cancel it before it ships and order again, which one email can do.",
    cancellation: `We have cancelled nothing. To cancel, ${terms.mailForms ? "use the cancel form" : 'write "Please cancel" and the order\'s number'}.`,
  };
}
