import { decimal, quote, unknownName } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { Amount, Count, type FieldsOf, faultInFields, faultOf, NotNegative } from "../../../declarations.ts";
import type { Site, Taste } from "../../../demand.ts";
import { STORAGE } from "../../../stock.ts";
import type { Market } from "../../../suppliers/market.ts";
import type { Climate } from "../../../weather.ts";

export type GivenTaste = Pick<Taste, "baseSales"> & Partial<Taste>;

export interface DemandOptions {
  /** The place from which goods are sold, such as `truck` or `stall`. */
  readonly place: string;
  /** The most units of each product that the place holds. */
  readonly capacity: number;
  /** What buyers want, by the product's id. Nobody asks for a product that is left out. */
  readonly tastes: Readonly<Record<string, GivenTaste>>;
  /** When the buyers come, and in what weather. */
  readonly site?: Partial<Site>;
}

const { optionalKey: optional } = Schema;

function listOf(length: number, entry: Schema.Codec<number>) {
  return Schema.Array(entry).check(
    Schema.makeFilter((list) => list.length === length, { expected: `a list of ${length} numbers` }),
  );
}

const climateFields = {
  celsius: listOf(12, Schema.Finite),
  wetDays: listOf(12, decimal(0, 1)),
  spread: NotNegative,
  persistence: decimal(0, 1),
} satisfies FieldsOf<Climate>;

const siteFields = {
  name: optional(Schema.String),
  climate: optional(Schema.Struct(climateFields)),
  weekdays: optional(listOf(7, NotNegative)),
  months: optional(listOf(12, NotNegative)),
  hours: optional(listOf(24, NotNegative)),
  crowdSpread: optional(NotNegative),
} satisfies FieldsOf<Site>;

const tasteFields = {
  baseSales: NotNegative,
  referencePrice: optional(Amount),
  elasticity: optional(Schema.Finite.check(Schema.isGreaterThan(0))),
  warmth: optional(Schema.Finite),
  rain: optional(NotNegative),
} satisfies FieldsOf<Taste>;

const optionFields = {
  place: Schema.String,
  capacity: Count,
  tastes: Schema.Record(Schema.String, Schema.Unknown),
  site: optional(Schema.Struct(siteFields)),
} satisfies FieldsOf<DemandOptions>;

export function faultInOptions(market: Market, options: DemandOptions): string | undefined {
  const fault = faultInFields(optionFields, options, "option");
  if (fault !== undefined) return fault;
  if (!/^[^.|]+$/.test(options.place) || options.place === STORAGE)
    return `Its "place" must be a name such as "truck", with no dot or bar, and not ${quote(STORAGE)}.`;
  const wanted = Object.entries(options.tastes);
  if (wanted.length === 0) return 'Its "tastes" must name at least one product.';
  const ids = market.products.map(({ id }) => id);
  for (const [id, taste] of wanted) {
    if (!ids.includes(id)) return unknownName("product id", id, ids);
    const faultInTaste = faultOf(`The taste for ${quote(id)}`, faultInFields(tasteFields, taste));
    if (faultInTaste !== undefined) return faultInTaste;
  }
  return undefined;
}
