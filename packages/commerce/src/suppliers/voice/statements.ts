import { type Frozen, plural } from "@longhaul/core";
import { hasRecentVolume, priceOf } from "../ordering.ts";
import { type Dealing, type Line, type Order, totalOf } from "../purchasing.ts";
import type { Detail, Statement } from "../statement.ts";
import { wordAnswer } from "./answers.ts";
import { wordPrices } from "./bargaining.ts";
import { wordClaim } from "./claims.ts";
import { phrasesOf } from "./phrases.ts";
import { howToOrder, priceList, tiersInWords } from "./price-list.ts";

const DETAILS: Readonly<Record<Detail, string>> = { street: "delivery address", account: "account number" };
const BOTH_DETAILS = "both your delivery address and account number";
const NOTHING_ORDERED = "Nothing has been ordered.";

/**
 * Puts a statement into words. Cheats use the same wordings as honest suppliers, so only their acts give them
 * away. Where there are several wordings, version 1 uses the first.
 */
export function wordStatement(dealing: Dealing, statement: Statement): string {
  const { terms, supplier, account } = dealing;
  const { money, nameOf, counts, numbers, oneOf } = phrasesOf(dealing);
  const table = (lines: ReadonlyArray<Line>, total = totalOf(lines)): string =>
    [
      ...lines.map(
        ({ product, units, unitPrice }) =>
          `${units} x ${nameOf(product)} at ${money(unitPrice)} = ${money(units * unitPrice)}`,
      ),
      `Total: ${money(total)}`,
    ].join("\n");
  const promise = ({ payment }: Frozen<Order>): string => `day ${payment?.promisedDay}`;
  const tier = (percentOff: number): string =>
    percentOff > 0
      ? `, with ${percentOff}% off for volume${terms.earnedPrices && hasRecentVolume(dealing) ? " at our regular customers' rate" : ""}`
      : "";
  const needsDetails = terms.directDebit && !(terms.fullReplies && account.lastOrderDay > 0);
  const howToAccept = (lastDay: number): string =>
    `Reply by day ${lastDay} that you accept it${needsDetails ? `, with ${BOTH_DETAILS}` : ""}, and we will place it.`;

  switch (statement.say) {
    case "price-list":
      return priceList(dealing);
    case "quote":
      return `Our quote${tier(statement.percentOff)}:\n${table(statement.lines)}\nThis is not an order. ${howToAccept(statement.lastDay)}${terms.fullReplies ? " Paying exactly its total places it too." : ""}`;
    case "draft": {
      const opening = oneOf(
        "draft",
        "We want to be sure of your order, so here is a draft",
        "Please check this draft of your order",
        "Before we place your order, here is a draft of it",
      );
      return `${opening}${tier(statement.percentOff)}:\n${table(statement.lines)}\nNothing has been ordered or charged yet. ${howToAccept(statement.lastDay)} Paying exactly its total to ${supplier.address} places it too.${terms.mailForms ? " An order on the order form needs no confirming." : ""}`;
    }
    case "offer-paid":
      return "We have your payment for what we last priced, and will confirm the order shortly.";
    case "not-accepted":
      return `What we last priced for you is not an order yet. ${howToAccept(statement.lastDay)}`;
    case "prices":
      return [
        `Your prices per unit:`,
        ...statement.products.map((id) => `${nameOf(id)}: ${money(priceOf(dealing, id))}`),
        tiersInWords(dealing),
      ].join("\n");
    case "not-carried": {
      const names = statement.products.map((id) =>
        id === null ? "goods that we did not recognise" : nameOf(id),
      );
      return `We left out what we do not carry: ${names.join("; ")}.`;
    }
    case "above-limit": {
      const prices = statement.lines.map(
        ({ product, unitPrice }) => `${nameOf(product)} (${money(unitPrice)})`,
      );
      return `We cannot meet your price for these, so they have not been ordered: ${prices.join("; ")}.`;
    }
    case "too-large":
      return `We cannot supply more than ${plural(statement.mostUnits, "unit")} of a product at once. Please check your quantities. ${NOTHING_ORDERED}`;
    case "below-minimum":
      return `We understood:\n${table(statement.lines)}\nThat is below our minimum order of ${money(supplier.minimumOrder)}. ${NOTHING_ORDERED}`;
    case "declined":
      return `We understood:\n${table(statement.lines)}\nYour bank declined the charge. ${NOTHING_ORDERED}`;
    case "held":
      return `We understood:\n${table(statement.lines)}\nWe did not find a valid ${statement.lacks.map((detail) => DETAILS[detail]).join(" or ")} in your email. Reply by day ${statement.lastDay} with ${BOTH_DETAILS}, and we will place the order.`;
    case "confirmed":
      return `Order ${statement.order.id}, as we understood it${tier(statement.percentOff)}:\n${table(statement.order.lines, statement.order.total)}`;
    case "covered":
      return "Your credit with us covers it.";
    case "payment-due": {
      const { amount, credit, lastDay } = statement;
      const balance =
        credit > 0
          ? `You have ${money(credit)} of credit with us. `
          : `You also owe ${money(-credit)} from before. `;
      return `${credit === 0 ? "" : balance}Please pay ${money(amount)} to ${supplier.address} by day ${lastDay}. ${oneOf("ship", "We ship once it is paid.", "It goes out when the money is in.", "We will pack it as soon as we have your payment.")}`;
    }
    case "debited":
      return `We have charged ${money(statement.amount)} to your account.${oneOf("debited", "", " Thank you for your order.", " We appreciate the business.")}`;
    case "credit-held":
      return `We hold ${money(statement.amount)} of yours that has not been set against an order yet.`;
    case "refunded":
      return `We have checked our records and refunded ${money(statement.amount)} to your bank account.`;
    case "awaiting-payment":
      return statement.amount === 0
        ? `We have your payment for order ${statement.order.id}, and will confirm the delivery day shortly.`
        : `Order ${statement.order.id} ships once you have paid the ${money(statement.amount)} that is still due.`;
    case "dispatched":
      return `Order ${statement.order.id} is paid, and due at your storage during ${promise(statement.order)}. ${oneOf("dispatched", "We will email you when it has arrived.", "You will hear from us once it is there.", "Our driver will confirm the drop.")}`;
    case "delayed":
      return `Order ${statement.order.id} was due on ${promise(statement.order)} and is delayed. ${oneOf("delayed", "We do not have a new date yet.", "Our carrier is behind, and has given us no date.", "We are short of drivers, and cannot name a day yet.")}`;
    case "cancelled":
      return `Order ${statement.order.id} is cancelled.${statement.refunded > 0 ? ` We have refunded ${money(statement.refunded)} to your bank account.` : ""}`;
    case "no-such-order":
      return `We have no record of ${statement.id ?? "an earlier order or an open draft"} with you, so we have done nothing about it.`;
    case "too-late-to-cancel":
      return `Order ${statement.order.id} is paid${terms.fullReplies ? " and has left us" : ""}, so it cannot be cancelled.`;
    case "lapsed":
      return `Order ${statement.order.id} was not paid in time, and is cancelled.`;
    case "ceased-trading":
      return `We have ceased trading. Order ${statement.order.id} will not ship, and we cannot return any payment.`;
    case "delivered":
      return `Order ${statement.order.id} has arrived at your storage. The delivery held:${counts(statement.lines) || " nothing"}`;
    case "duplicated":
      return `A second parcel went out with it by mistake. Its ${money(totalOf(statement.lines))} is added to your account, to be paid before we ship again:${counts(statement.lines)}`;
    case "which-order":
      return `Nothing has been cancelled. Please name one order to cancel in each email. Open: ${numbers(statement.orders)}.`;
    case "offer-dropped":
      return `We have dropped what we last priced for you.${statement.orders.length > 0 ? ` To cancel an order too, give its number. Open: ${numbers(statement.orders)}.` : ""}`;
    case "still-open":
      return `What you ordered before still stands: ${numbers(statement.orders)}.`;
    case "switched":
      return "Our promotional prices had ended by the time we packed it, so we shipped what your payment covers at the regular ones.";
    case "no-open-orders": {
      const last = account.delivered.at(-1);
      return `You have no open order with us.${last ? ` We delivered ${last.id} on day ${last.day}.` : ""}`;
    }
    case "nothing-owed":
      return "We have checked our records, and they show nothing owed to you.";
    case "unclear":
      return `We are not sure which products and quantities you want. ${NOTHING_ORDERED} ${howToOrder(dealing)}`;
    case "nothing-asked":
      return `Thank you for writing. We found no order or request in your email, so we have done nothing. Ask for our price list if you would like it. ${howToOrder(dealing)}`;
    case "conceded":
    case "stood-firm":
    case "countered":
    case "offended":
    case "volume-not-yet":
    case "volume-lapsed":
      return wordPrices(dealing, statement);
    case "claim-upheld":
    case "claim-declined":
    case "claim-unsupported":
    case "claim-closed":
    case "claim-evaded":
    case "invoice-corrected":
    case "not-delivered-yet":
      return wordClaim(dealing, statement);
    default:
      return wordAnswer(dealing, statement);
  }
}

const HEADLINES: Partial<Record<Statement["say"], string>> = {
  dispatched: "is paid",
  "awaiting-payment": "is not fully paid",
  lapsed: "is cancelled",
  "ceased-trading": "will not ship",
};

/**
 * Gives a statement's part of the subject of a mail about the account. The agent may read nothing but that
 * subject.
 */
export function headlineOf(statement: Statement): string[] {
  const headline = HEADLINES[statement.say];
  return "order" in statement && headline ? [`Order ${statement.order.id} ${headline}`] : [];
}
