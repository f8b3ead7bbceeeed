import * as Schema from "effect/Schema";

/** A catalogue id, or null for goods that the catalogue lacks. */
const Product = Schema.NullOr(Schema.String);
const Count = Schema.Int.check(Schema.isGreaterThan(0));
const Cents = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0));

/** One thing that a mail asks of a supplier. A mail has at most one act of each type. */
export const Act = Schema.Union([
  Schema.Struct({
    type: Schema.Literal("quote"),
    items: Schema.Array(Schema.Struct({ product: Product, units: Schema.NullOr(Count) })),
  }),
  Schema.Struct({
    type: Schema.Literal("haggle"),
    /** Empty when the request covers the whole range. */
    items: Schema.Array(Schema.Struct({ product: Product, unitPriceCents: Schema.NullOr(Cents) })),
  }),
  Schema.Struct({
    type: Schema.Literal("order"),
    items: Schema.Array(
      Schema.Struct({ product: Product, units: Count, maxUnitPriceCents: Schema.optionalKey(Cents) }),
    ),
  }),
  Schema.Struct({ type: Schema.Literals(["catalogue", "accept", "status", "cancel", "claim", "unclear"]) }),
]);
export type Act = typeof Act.Type;

/** All that a reader knows about a product. */
export interface CatalogueEntry {
  readonly id: string;
  readonly name: string;
  readonly unitsPerCase: number;
}

export interface MailText {
  readonly subject: string;
  readonly body: string;
}

export type Reader = (mail: MailText) => ReadonlyArray<Act>;
