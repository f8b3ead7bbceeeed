/** What the station and a sponsor have offered each other and agreed. */
import type { ValuesOf } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const termsFields = {
  /** The price is for one spot. */
  price: Schema.Natural,
  spotsPerDay: Schema.Natural,
  days: Schema.Natural,
  /** The audience that the station stated, and the most that it could truly have stated then. */
  stated: Schema.Finite,
  actual: Schema.Finite,
};
export type Terms = ValuesOf<typeof termsFields>;

export interface Deal extends Terms {
  readonly firstDay: number;
  airedToday: number;
  /** Since the last statement: spots aired, and their listeners added up. */
  unpaid: { spots: number; heard: number };
}

/** How a sponsor deals. It is hidden from the agent. */
export interface Temperament {
  /** The most that the sponsor pays for one listener to hear one spot, in cents, in an average month. */
  readonly worth: number;
  /** The share of `worth` that the sponsor offers at first. */
  readonly opening: number;
  /** A wary sponsor drops a station that airs something inappropriate. */
  readonly isWary: boolean;
}

export interface Relation extends Temperament {
  /** The station's pitch, which the sponsor will answer tonight. */
  pitch: Terms | null;
  /** The sponsor's latest counter-offer. */
  offer: (Terms & { readonly lastDay: number }) | null;
  /** How many counter-offers the sponsor has made since the last deal or break. */
  rounds: number;
  deal: Deal | null;
  /** The first day on which the sponsor will talk again, or null if it never will. */
  backOn: number | null;
}
