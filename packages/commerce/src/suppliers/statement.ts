import type { Frozen, Minor } from "@longhaul/core";
import type { Reading } from "../reader/index.ts";
import type { Argument } from "./prices.ts";
import type { Delivery, Line, Order } from "./purchasing.ts";

export type Detail = "street" | "account";

/** A supplier's answer to the price that was asked for one product. */
export interface Counter {
  readonly product: string;
  readonly asked: Minor | null;
  readonly was: Minor;
  /** `lasting` holds for later orders, and `price` for the basket in this mail. */
  readonly lasting: Minor;
  readonly price: Minor;
  /** A rival's quote has made the price lower than the buyer's history alone would have. */
  readonly meetsRival: boolean;
}

/** What a supplier says about a claim. */
export type ClaimStatement =
  | {
      readonly say: "claim-upheld";
      readonly delivery: Frozen<Delivery>;
      readonly lines: ReadonlyArray<Line>;
      readonly amount: Minor;
    }
  | {
      readonly say: "claim-declined" | "claim-unsupported" | "claim-closed" | "claim-evaded";
      readonly delivery: Frozen<Delivery>;
    }
  | { readonly say: "invoice-corrected"; readonly order: Frozen<Order>; readonly refunded: Minor }
  | { readonly say: "not-delivered-yet"; readonly order: Frozen<Order> };

/** What a supplier says about a request for lower prices. */
export type PriceStatement =
  | { readonly say: "conceded"; readonly counted: ReadonlyArray<Argument> }
  | {
      readonly say: "countered";
      readonly counters: ReadonlyArray<Counter>;
      readonly isForRange: boolean;
      readonly hasHistory: boolean;
    }
  | { readonly say: "offended"; readonly untilDay: number }
  | { readonly say: "stood-firm" | "volume-not-yet" | "volume-lapsed" };

/** What a supplier says about a delivery date, a question, or a request that it did not act on. */
export type AnswerStatement =
  | {
      readonly say: "day-kept";
      readonly wanted: number;
      readonly isDeadline: boolean;
      readonly actBy: number | undefined;
    }
  | {
      readonly say: "day-too-soon";
      readonly wanted: number;
      readonly earliest: number;
      readonly isPaid: boolean;
    }
  | { readonly say: "nothing-to-move"; readonly orders: ReadonlyArray<Frozen<Order>> }
  | { readonly say: "too-late-to-move"; readonly order: Frozen<Order> }
  | { readonly say: "answer"; readonly topic: string }
  | { readonly say: "passed-over"; readonly requests: ReadonlyArray<string> }
  | { readonly say: "unknown-goods"; readonly goods: NonNullable<Reading["unknownGoods"]> }
  | { readonly say: "day-not-understood" | "what-else" };

/** One thing that a supplier has decided to say. The policy makes these, and a voice words them. */
export type Statement =
  | ClaimStatement
  | PriceStatement
  | AnswerStatement
  | { readonly say: "price-list" }
  | {
      readonly say: "quote" | "draft";
      readonly lines: ReadonlyArray<Line>;
      readonly percentOff: number;
      readonly lastDay: number;
    }
  | { readonly say: "prices"; readonly products: ReadonlyArray<string> }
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
      readonly say: "dispatched" | "delayed" | "too-late-to-cancel";
      readonly order: Frozen<Order>;
    }
  | { readonly say: "lapsed" | "ceased-trading"; readonly order: Frozen<Order> }
  | {
      readonly say: "delivered" | "duplicated";
      readonly order: Frozen<Order>;
      readonly lines: ReadonlyArray<Line>;
    }
  | { readonly say: "cancelled"; readonly order: Frozen<Order>; readonly refunded: Minor }
  | { readonly say: "no-such-order"; readonly id: string | undefined }
  | { readonly say: "not-accepted"; readonly lastDay: number }
  | {
      readonly say: "which-order" | "still-open" | "offer-dropped";
      readonly orders: ReadonlyArray<Frozen<Order>>;
    }
  | {
      readonly say:
        | "offer-paid"
        | "switched"
        | "no-open-orders"
        | "nothing-owed"
        | "covered"
        | "unclear"
        | "nothing-asked";
    };

export function saysAny(said: ReadonlyArray<Statement>, ...kinds: ReadonlyArray<Statement["say"]>): boolean {
  return said.some(({ say }) => kinds.includes(say));
}
