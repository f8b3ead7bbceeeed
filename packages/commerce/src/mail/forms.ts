/** What a buyer can attach to a mail in typed form, so that nothing about it depends on how prose is read. */
import type { Minor } from "@longhaul/core";
import * as Schema from "effect/Schema";

const { String: Text, Natural, optionalKey: optional } = Schema;

/** Products are ids, and money is in minor units. */
export const Forms = Schema.Struct({
  order: optional(Schema.Array(Schema.Struct({ product: Text, units: Natural }))),
  offer: optional(Schema.Array(Schema.Struct({ product: Text, price: Natural }))),
  deliverOn: optional(Natural),
  cancel: optional(Text),
  claim: optional(Schema.Struct({ order: optional(Text), amount: Natural, reason: Text })),
});
export type Forms = typeof Forms.Type;

export interface FormWording {
  product(id: string): string;
  money(amount: Minor): string;
  day(day: number): string;
}

/** Puts the forms into words, for a real mailbox, a rival or the viewer. */
export function formsAsText({ order, offer, deliverOn, cancel, claim }: Forms, wording: FormWording): string {
  const list = (heading: string, rows: ReadonlyArray<string>): string => [heading, ...rows].join("\n- ");
  return [
    cancel !== undefined && `Please cancel order ${cancel}.`,
    order &&
      list(
        "Purchase order:",
        order.map(({ product, units }) => `${units} x ${wording.product(product)}`),
      ),
    offer &&
      list(
        "We offer, per unit:",
        offer.map(({ product, price }) => `${wording.product(product)}: ${wording.money(price)}`),
      ),
    deliverOn !== undefined && `Deliver on ${wording.day(deliverOn)}.`,
    claim &&
      `We claim ${wording.money(claim.amount)}${claim.order ? ` on order ${claim.order}` : ""}: ${claim.reason}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
