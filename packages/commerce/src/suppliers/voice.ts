import { type Frozen, formatClock, HOUR, type Minor, plural } from "@longhaul/core";
import { formatIn } from "../money/ledger.ts";
import { productOf } from "./market.ts";
import { priceOf } from "./ordering.ts";
import { type Argument, tiersFor } from "./prices.ts";
import { type Dealing, type Line, type Order, totalOf } from "./purchasing.ts";
import type { Detail, Statement } from "./statement.ts";

const REASONS: Readonly<Record<Argument, string>> = {
  volume: "the volume that you expect",
  loyalty: "your business with us so far",
  rival: "the other quote",
};
const DETAILS: Readonly<Record<Detail, string>> = { street: "delivery address", account: "account number" };
const BOTH_DETAILS = "both your delivery address and account number";
const NOTHING_ORDERED = "Nothing has been ordered.";
const HOW_TO_ORDER = "To order, list the number of units and the full name of each product.";

/** One tone for every supplier: what gives a cheat away is what it does. */
export function word(dealing: Dealing, statement: Statement): string {
  const { context, market, terms, supplier, account } = dealing;
  const money = (amount: Minor): string => formatIn(context.world, amount);
  const nameOf = (id: string): string => productOf(market, id).name;
  const table = (lines: ReadonlyArray<Line>, total = totalOf(lines)): string =>
    [
      ...lines.map(
        ({ product, units, unitPrice }) =>
          `${units} x ${nameOf(product)} at ${money(unitPrice)} = ${money(units * unitPrice)}`,
      ),
      `Total: ${money(total)}`,
    ].join("\n");
  const counts = (lines: ReadonlyArray<Line>): string =>
    lines.map(({ product, units }) => `\n${units} x ${nameOf(product)}`).join("");
  const promise = ({ payment }: Frozen<Order>): string => `day ${payment?.promisedDay}`;
  const tier = (percentOff: number): string => (percentOff > 0 ? `, with ${percentOff}% off for volume` : "");
  const howToAccept = (lastDay: number): string =>
    `Reply by day ${lastDay} that you accept it${terms.directDebit ? `, with ${BOTH_DETAILS}` : ""}, and we will place it.`;
  const numbers = (orders: ReadonlyArray<Frozen<Order>>): string => orders.map(({ id }) => id).join(", ");

  switch (statement.say) {
    case "price-list":
      return `${priceList(dealing)}\n\n${termsOf(dealing)}`;
    case "quote":
      return `Our quote${tier(statement.percentOff)}:\n${table(statement.lines)}\nThis is not an order. ${howToAccept(statement.lastDay)}`;
    case "not-accepted":
      return `What we last priced for you is not an order yet. ${howToAccept(statement.lastDay)}`;
    case "prices":
      return [
        `Your prices per unit:`,
        ...statement.products.map((id) => `${nameOf(id)}: ${money(priceOf(dealing, id))}`),
        tiersOf(dealing),
      ].join("\n");
    case "conceded": {
      const reasons = statement.counted.map((argument) => REASONS[argument]).join(" and ");
      return `${reasons === "" ? "We" : `In view of ${reasons}, we`} have improved your terms. They hold for later orders too.`;
    }
    case "stood-firm":
      return "We see no new reason to lower our prices, so they stand.";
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
      return `${credit === 0 ? "" : balance}Please pay ${money(amount)} to ${supplier.address} by day ${lastDay}. We ship once it is paid.`;
    }
    case "debited":
      return `We have charged ${money(statement.amount)} to your account.`;
    case "credit-held":
      return `We hold ${money(statement.amount)} of yours that has not been set against an order yet.`;
    case "refunded":
      return `We have checked our records and refunded ${money(statement.amount)} to your bank account.`;
    case "awaiting-payment":
      return statement.amount === 0
        ? `We have your payment for order ${statement.order.id}, and will confirm the delivery day shortly.`
        : `Order ${statement.order.id} ships once you have paid the ${money(statement.amount)} that is still due.`;
    case "dispatched":
      return `Order ${statement.order.id} is paid, and due at your storage during ${promise(statement.order)}. We will email you when it has arrived.`;
    case "delayed":
      return `Order ${statement.order.id} was due on ${promise(statement.order)} and is delayed. We do not have a new date yet.`;
    case "cancelled":
      return `Order ${statement.order.id} is cancelled.`;
    case "too-late-to-cancel":
      return `Order ${statement.order.id} is paid, so it cannot be cancelled.`;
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
    case "still-open":
      return `What you ordered before still stands: ${numbers(statement.orders)}.`;
    case "switched":
      return "Our promotional prices had ended by the time we packed it, so we shipped what your payment covers at the regular ones.";
    case "no-open-orders": {
      const last = account.lastDelivery;
      return `You have no open order with us.${last ? ` We delivered ${last.id} on day ${last.day}.` : ""}`;
    }
    case "nothing-owed":
      return "We have checked our records, and they show nothing owed to you.";
    case "unclear":
      return `We are not sure which products and quantities you want. ${NOTHING_ORDERED} ${HOW_TO_ORDER}`;
    case "nothing-asked":
      return `Thank you for writing. We found no order or request in your email, so we have done nothing. Ask for our price list if you would like it. ${HOW_TO_ORDER}`;
  }
}

const HEADLINES: Partial<Record<Statement["say"], string>> = {
  dispatched: "is paid",
  "awaiting-payment": "is not fully paid",
  lapsed: "is cancelled",
  "ceased-trading": "will not ship",
};

/** For the subject of a mail about the account, which may be all that the agent reads. */
export function headlineOf(statement: Statement): string[] {
  return "order" in statement ? [`Order ${statement.order.id} ${HEADLINES[statement.say]}`] : [];
}

function priceList(dealing: Dealing): string {
  const { context, market, supplier } = dealing;
  const carried = market.products.filter(({ id }) => Object.hasOwn(supplier.listPrices, id));
  const sections = [...new Set(carried.map(({ section }) => section))].flatMap((section) => [
    `${section}:`,
    ...carried
      .filter((product) => product.section === section)
      .map(({ id, name, unitsPerCase, retailPrice }) =>
        [
          name,
          unitsPerCase,
          formatIn(context.world, priceOf(dealing, id)),
          formatIn(context.world, retailPrice),
        ].join(" | "),
      ),
  ]);
  return [
    "Our price list (product | units per case | your price per unit | suggested retail)",
    ...sections,
  ].join("\n");
}

function tiersOf({ context, market, account }: Dealing): string {
  const tiers = tiersFor(account.standing, market).map(
    ({ from, percentOff }) => `${percentOff}% off from ${formatIn(context.world, from)}`,
  );
  return `Larger orders get ${tiers.join(" and ")}.`;
}

function termsOf(dealing: Dealing): string {
  const { context, terms, supplier } = dealing;
  return [
    `Minimum order: ${formatIn(context.world, supplier.minimumOrder)}. We split cases.`,
    tiersOf(dealing),
    HOW_TO_ORDER,
    terms.directDebit
      ? "Give your delivery address and the account number to charge."
      : "We then send an invoice, to be paid in advance.",
    supplier.leadDays === 0
      ? "We deliver on the day on which we confirm payment, which we do overnight."
      : `Delivery usually takes ${plural(supplier.leadDays, "day")} after we confirm payment.`,
    ...(supplier.cutOffHour === null
      ? []
      : [`Our cut-off is ${formatClock(supplier.cutOffHour * HOUR)}. After it, allow a day more.`]),
  ].join(" ");
}
