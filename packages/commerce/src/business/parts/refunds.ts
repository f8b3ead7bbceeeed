import { refuseOptions } from "../../declarations.ts";
import { type HasRefunds, refundFacts, refundSeekerAt, reviewRefunds } from "../../refunds.ts";
import type { BusinessPart } from "../part.ts";

/** Keeps track of the customers who want their money back. Another part makes one write in with `askForRefund`. */
export function refunds(options?: never): BusinessPart<HasRefunds> {
  refuseOptions("refunds", options);
  return {
    name: "refunds",
    needs: ["books", "mail"],
    create: () => ({ refunds: [] }),
    closeBooks: reviewRefunds,
    correspondentAt: refundSeekerAt,
    facts: ({ world }) => refundFacts(world),
  };
}
