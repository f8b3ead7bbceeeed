import type { Frozen, Minor } from "@longhaul/core";
import type { Argument } from "./prices.ts";
import type { Line, Order } from "./purchasing.ts";

export type Detail = "street" | "account";

/** One thing that a supplier has decided to say. The policy makes these, and a voice words them. */
export type Statement =
  | { readonly say: "price-list" }
  | {
      readonly say: "quote";
      readonly lines: ReadonlyArray<Line>;
      readonly percentOff: number;
      readonly lastDay: number;
    }
  | { readonly say: "prices"; readonly products: ReadonlyArray<string> }
  | { readonly say: "conceded"; readonly counted: ReadonlyArray<Argument> }
  | { readonly say: "stood-firm" }
  /** A null stands for goods that the reader did not recognise. */
  | { readonly say: "not-carried"; readonly products: ReadonlyArray<string | null> }
  | { readonly say: "above-limit"; readonly lines: ReadonlyArray<Line> }
  | { readonly say: "too-large"; readonly mostUnits: number }
  | { readonly say: "below-minimum" | "declined"; readonly lines: ReadonlyArray<Line> }
  | {
      readonly say: "held";
      readonly lines: ReadonlyArray<Line>;
      readonly lacks: ReadonlyArray<Detail>;
      readonly lastDay: number;
    }
  | { readonly say: "confirmed"; readonly order: Frozen<Order>; readonly percentOff: number }
  | { readonly say: "payment-due"; readonly amount: Minor; readonly credit: Minor; readonly lastDay: number }
  | { readonly say: "debited" | "credit-held" | "refunded"; readonly amount: Minor }
  | { readonly say: "awaiting-payment"; readonly order: Frozen<Order>; readonly amount: Minor }
  | {
      readonly say: "dispatched" | "delayed" | "cancelled" | "too-late-to-cancel";
      readonly order: Frozen<Order>;
    }
  | { readonly say: "lapsed" | "ceased-trading"; readonly order: Frozen<Order> }
  | {
      readonly say: "delivered" | "duplicated";
      readonly order: Frozen<Order>;
      readonly lines: ReadonlyArray<Line>;
    }
  | { readonly say: "not-accepted"; readonly lastDay: number }
  | { readonly say: "which-order" | "still-open"; readonly orders: ReadonlyArray<Frozen<Order>> }
  | {
      readonly say: "switched" | "no-open-orders" | "nothing-owed" | "covered" | "unclear" | "nothing-asked";
    };
