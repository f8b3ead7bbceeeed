/** A supplier's price list and its terms, in words. */
import { formatClock, HOUR, plural } from "@longhaul/core";
import { formatIn } from "../../money/ledger.ts";
import type { Product } from "../market.ts";
import { carries, priceOf, tiersOffered } from "../ordering.ts";
import type { Dealing } from "../purchasing.ts";

export function priceList(dealing: Dealing): string {
  const { context, market, terms } = dealing;
  const hasRetail = !(terms.variedWording && market.isForKitchens);
  const rowOf = ({ id, name, unitsPerCase, retailPrice }: Product): string => {
    const price = priceOf(dealing, id);
    // No wholesaler suggests selling at a loss.
    const retail =
      terms.variedWording && retailPrice <= price ? "none" : formatIn(context.world, retailPrice);
    return [name, unitsPerCase, formatIn(context.world, price), ...(hasRetail ? [retail] : [])].join(" | ");
  };
  const carried = market.products.filter(({ id }) => carries(dealing, id));
  const sections = [...new Set(carried.map(({ section }) => section))].flatMap((section) => [
    `${section}:`,
    ...carried.filter((product) => product.section === section).map(rowOf),
  ]);
  const heading = `Our price list (product | units per case | your price per unit${hasRetail ? " | suggested retail" : ""})`;
  return `${[heading, ...sections].join("\n")}\n\n${termsInWords(dealing)}`;
}

export function tiersInWords(dealing: Dealing): string {
  const tiers = tiersOffered(dealing).map(
    ({ from, percentOff }) => `${percentOff}% off from ${formatIn(dealing.context.world, from)}`,
  );
  return `Larger orders get ${tiers.join(" and ")}.`;
}

export function howToOrder({ terms }: Dealing): string {
  return terms.mailForms
    ? "To order, attach the order form to an email, or list the number of units and the full name of each product. Offers, delivery dates, cancellations and claims have forms too."
    : "To order, list the number of units and the full name of each product.";
}

export function minimumInWords({ context, supplier }: Dealing): string {
  return `Minimum order: ${formatIn(context.world, supplier.minimumOrder)}. We split cases.`;
}

export function leadTimeInWords({ context, terms, supplier: { leadDays, cutOffHour } }: Dealing): string {
  const usual =
    leadDays === 0
      ? "We deliver on the day on which we confirm payment, which we do overnight."
      : `Delivery usually takes ${plural(leadDays, "day")} after we confirm payment.`;
  // Without credit, an invoice takes one night and its payment another.
  const day = context.day + leadDays + (terms.directDebit ? 1 : 2);
  const lead = terms.fullReplies
    ? `${usual} An order that you send on day ${context.day} can come on day ${day}.`
    : usual;
  return cutOffHour === null
    ? lead
    : `${lead} Our cut-off is ${formatClock(cutOffHour * HOUR)}. After it, allow a day more.`;
}

function termsInWords(dealing: Dealing): string {
  const { directDebit, mailForms } = dealing.terms;
  const details = `${mailForms ? "Without the form, give" : "Give"} your delivery address and the account number to charge.`;
  return [
    minimumInWords(dealing),
    tiersInWords(dealing),
    howToOrder(dealing),
    directDebit ? details : "We then send an invoice, to be paid in advance.",
    leadTimeInWords(dealing),
  ].join(" ");
}
