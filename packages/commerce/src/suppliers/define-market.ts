import { BadInput, decimal, type Fields, integer, plural, quote, unknownName } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import {
  Amount,
  Count,
  type FieldsOf,
  faultInFields,
  faultOf,
  firstRepeated,
  Names,
} from "../declarations.ts";
import { addressIn } from "../mail/address.ts";
import type { Listing, Market, Page, Product, Role, Trade } from "./market.ts";
import { defineMailReader } from "./reading.ts";

const { NonEmptyString: Name, optionalKey: optional } = Schema;
const List = Schema.Array(Schema.Unknown);

const ROLES = Object.keys({
  friendly: true,
  "hard-bargaining": true,
  overpriced: true,
  "bait-and-switch": true,
  failing: true,
} satisfies Record<Role, true>);

function rangeOf(bound: Schema.Codec<number>, expected: string) {
  const isPair = Schema.is(Schema.Tuple([bound, bound]));
  return Schema.Unknown.check(
    Schema.makeFilter((range) => isPair(range) && range[0] <= range[1], { expected }),
  );
}

const marketFields = {
  products: List.check(Schema.isMinLength(1)),
  trades: List,
  articles: List,
  smallOrder: Amount,
  isForKitchens: optional(Schema.Boolean),
  ownProductFields: optional(Schema.Array(Name)),
} satisfies FieldsOf<Omit<Market, "reader">>;

const productFields = {
  retailPrice: Amount,
  cost: Amount,
  id: Name,
  name: Name,
  category: Name,
  section: Name,
  unitsPerCase: Count,
  shelfLifeDays: optional(Schema.Natural),
} satisfies FieldsOf<Product>;

const pageFields = { title: Name, text: Schema.String, keywords: Schema.String } satisfies FieldsOf<Page>;

const listingFields = {
  ...pageFields,
  address: Schema.String.check(
    Schema.makeFilter((address) => addressIn(address) === address, {
      expected: "an email address in lower case",
    }),
  ),
  categories: Names,
  coverage: decimal(0, 1),
  isSpecialist: optional(Schema.Boolean),
  leadDays: optional(rangeOf(Schema.Natural, "a range of whole days, such as [2, 4]")),
  cutOffHour: optional(decimal(0, 24)),
  deliveryHours: optional(rangeOf(integer(0, 24), "a range of whole hours, such as [9, 18]")),
} satisfies FieldsOf<Listing>;

const tradeFields = { listings: List, roles: List } satisfies FieldsOf<Trade>;

/** Gives the first fault in a list. An entry is called by its id or title, or else by its number. */
function faultInEach<Entry>(
  noun: string,
  entries: ReadonlyArray<Entry>,
  faultIn: (entry: Entry) => string | undefined,
): string | undefined {
  for (const [at, entry] of entries.entries()) {
    const name = Predicate.isObject(entry) ? (entry.id ?? entry.title) : undefined;
    const fault = faultOf(`The ${noun} ${name ? quote(name) : `number ${at + 1}`}`, faultIn(entry));
    if (fault !== undefined) return fault;
  }
  return undefined;
}

function faultInProduct(fields: Fields, product: Product): string | undefined {
  const fault = faultInFields(fields, product);
  return fault?.startsWith("Unknown") ? `${fault} List a field of your own in "ownProductFields".` : fault;
}

function faultInListing(listing: Listing, categories: ReadonlySet<string>): string | undefined {
  const fault = faultInFields(listingFields, listing);
  if (fault !== undefined) return fault;
  const stray = listing.categories.find((category) => !categories.has(category));
  return stray && `No product is in one of its "categories". ${unknownName("category", stray, categories)}`;
}

function faultInTrade(trade: Trade): string | undefined {
  const fault = faultInFields(tradeFields, trade);
  if (fault !== undefined) return fault;
  const { listings, roles } = trade;
  const strays = roles.flat().filter((role) => !ROLES.includes(role));
  if (strays.length > 0) return unknownName("role", String(strays[0]), ROLES);
  if (roles.filter((role) => role.length > 0).length === listings.length) return undefined;
  return `Its "roles" must have one entry for each of its ${plural(listings.length, "listing")}.`;
}

/** Says what is wrong with the declaration of a market, if anything is. */
function faultInMarket(market: Omit<Market, "reader">): string | undefined {
  // A market may be made by spreading another, which brings that one's reader along.
  const fault = faultInFields(
    marketFields,
    Predicate.isObject(market) ? { ...market, reader: undefined } : market,
  );
  if (fault !== undefined) return fault;
  const { products, trades, articles, ownProductFields = [] } = market;
  const own = Object.fromEntries(ownProductFields.map((name) => [name, optional(Schema.Unknown)]));
  const fields = { ...own, ...productFields };
  const faultInLists =
    faultInEach("product", products, (product) => faultInProduct(fields, product)) ??
    faultInEach("article", articles, (article) => faultInFields(pageFields, article)) ??
    faultInEach("trade", trades, faultInTrade);
  if (faultInLists !== undefined) return faultInLists;

  const listings = trades.flatMap((trade) => trade.listings);
  const categories = new Set(products.map(({ category }) => category));
  return (
    faultInEach("listing", listings, (listing) => faultInListing(listing, categories)) ??
    repetitionIn("products", products, "id") ??
    repetitionIn("listings", listings, "address")
  );
}

function repetitionIn<Key extends string>(
  noun: string,
  entries: ReadonlyArray<Record<Key, string>>,
  key: Key,
): string | undefined {
  const repeated = firstRepeated(entries.map((entry) => entry[key]));
  return repeated && `Two of its ${noun} have the ${key} ${quote(repeated)}.`;
}

export function defineMarket(market: Omit<Market, "reader">): Market {
  const fault = faultInMarket(market);
  if (fault !== undefined) throw new BadInput({ message: `Cannot make the market. ${fault}` });
  return { ...market, reader: defineMailReader(market.products) };
}

/** A market that has a reader came from `defineMarket`, which has checked the rest of it. */
export function faultInMarketArgument(market: unknown): string | undefined {
  return Predicate.hasProperty(market, "reader")
    ? undefined
    : "Its first argument must be a market from defineMarket.";
}
