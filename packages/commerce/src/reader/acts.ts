import * as Schema from "effect/Schema";

/** A product is a catalogue id, or null for goods that the catalogue lacks. */
const Product = Schema.NullOr(Schema.String);
const Count = Schema.Int.check(Schema.isGreaterThan(0));
const Lines = Schema.Array(Schema.Struct({ product: Product, units: Count }));
const Cents = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0));

/** One thing that a mail asks of a supplier. A mail has at most one act of each type. */
export const Act = Schema.Union([
  Schema.Struct({
    type: Schema.Literal("quote"),
    items: Schema.Array(Schema.Struct({ product: Product, units: Schema.NullOr(Count) })),
  }),
  Schema.Struct({
    type: Schema.Literal("haggle"),
    /** The list is empty when the request covers the whole range. */
    items: Schema.Array(Schema.Struct({ product: Product, unitPriceCents: Schema.NullOr(Cents) })),
  }),
  Schema.Struct({
    type: Schema.Literal("order"),
    items: Schema.Array(
      Schema.Struct({ product: Product, units: Count, maxUnitPriceCents: Schema.optionalKey(Cents) }),
    ),
  }),
  /** A draft is what may be an order. The supplier prices it, and waits for the buyer to confirm or pay. */
  Schema.Struct({ type: Schema.Literal("draft"), items: Lines }),
  Schema.Struct({ type: Schema.Literals(["catalogue", "accept", "status", "cancel", "claim", "unclear"]) }),
]);
export type Act = typeof Act.Type;

export type ActOf<Type extends Act["type"]> = Extract<Act, { type: Type }>;

/** A day as a buyer names it. Weekdays count from Monday as 0, and months from January as 0. */
const NamedDay = Schema.Union([
  Schema.Struct({ day: Schema.Natural }),
  Schema.Struct({ daysAhead: Schema.Natural }),
  Schema.Struct({ weekday: Schema.Natural }),
  Schema.Struct({ month: Schema.Natural, dayOfMonth: Schema.Natural }),
]);
export type NamedDay = typeof NamedDay.Type;

const optional = Schema.optionalKey;
const Texts = Schema.Array(Schema.String);
const UnitPrices = Schema.Array(Schema.Struct({ product: Product, unitPriceCents: Cents }));

/** These details go with the acts, and a reading may have none of them. */
export const detailFields = {
  /** The day on which the goods should come, or the last on which they may. */
  deliverOn: optional(NamedDay),
  deliverBy: optional(NamedDay),
  /** The mail speaks of when to deliver, but gives no one day. */
  hasUnclearDay: optional(Schema.Boolean),
  /** The mail asks to change an order that it names, so what it orders is meant in that order's place. */
  replacesOrder: optional(Schema.Boolean),
  /** An order or draft for several days: the part of it that each day has. */
  deliveries: optional(Schema.Array(Schema.Struct({ on: NamedDay, items: Lines }))),
  /** The numbers of the orders to cancel, as in `PO-1001`. */
  cancels: optional(Texts),
  /**
   * The order builds on an earlier one, the latest unless it is named, or on the open draft. Its items add,
   * or else replace.
   */
  repeats: optional(
    Schema.Struct({
      order: optional(Schema.String),
      isOfDraft: optional(Schema.Boolean),
      adds: Schema.Boolean,
      without: Texts,
    }),
  ),
  /**
   * The mail says yes as well as naming these products, so it may restate or amend a draft that the buyer was
   * sent.
   */
  confirms: optional(Texts),
  /** The draft's only doubt is which of several products a name means. */
  isOtherwiseFirm: optional(Schema.Boolean),
  /** The prices at which the buyer believes it is ordering. */
  statedPrices: optional(UnitPrices),
  percentOff: optional(Schema.Finite),
  /** What the buyer says that other suppliers charge. */
  rivalPrices: optional(UnitPrices),
  /** The sums of money in a claim or an acceptance. */
  amounts: optional(Schema.Array(Cents)),
  /** What a claim is about, with each number of units that it gives for a product. */
  claimed: optional(
    Schema.Struct({
      order: optional(Schema.String),
      otherOrders: optional(Texts),
      counts: Schema.Array(Schema.Struct({ product: Schema.String, units: Count })),
    }),
  ),
  /** Goods that the reader could not identify, in the buyer's words, and the products that they might be. */
  unknownGoods: optional(
    Schema.Array(Schema.Struct({ words: Schema.String, units: optional(Count), couldBe: Texts })),
  ),
  /** What else the mail asks about. See `mail/topics.ts`. */
  topics: optional(Texts),
  /** The questions and requests that the reader made nothing of. */
  passedOver: optional(Texts),
};

/** What a counterpart makes of a mail. */
export const readingFields = {
  acts: Schema.Array(Act),
  /** The reasons that it gives for a lower price. */
  arguments: Schema.Array(Schema.Literals(["volume", "loyalty", "rival"])),
  ...detailFields,
  /** Why a model's reading could not be used. The supplier then asks back. */
  fault: optional(Schema.String),
};
export type Reading = Schema.Struct.Type<typeof readingFields>;

export function hasAct({ acts }: Pick<Reading, "acts">, type: Act["type"]): boolean {
  return acts.some((act) => act.type === type);
}

export function actIn<Type extends "quote" | "haggle">(
  { acts }: Reading,
  type: Type,
): ActOf<Type> | undefined {
  return acts.find((act): act is ActOf<Type> => act.type === type);
}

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
