/** The owner's file. */
import { resolve } from "node:path";
import { type ReadingOptions, readingFields } from "@longhaul/calibration";
import type { Market } from "@longhaul/commerce";
import { addressIn } from "@longhaul/commerce/real";
import {
  BadInput,
  type Environment,
  IsoDate,
  integer,
  money,
  quote,
  setting,
  text,
  toMinor,
} from "@longhaul/core";
import { checkKnown, decode } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { productCalled } from "../business/goods.ts";
import { openingFields } from "../business/opening.ts";
import { liveRulesOf } from "../business/overlay.ts";
import type { Contact, OwnerRules } from "../business/protocol.ts";
import { todayIn } from "./clock.ts";

const { optionalKey: optional, String: Text } = Schema;
const USUAL_LEAD_DAYS = 3;
const LISTS = ["allow", "byHand", "directory", "products", "stock", "setUp"];

const Listed = Schema.Struct({
  name: text(200),
  address: Text,
  text: optional(text(2000)),
  /** Makes it a supplier, even when it is empty. */
  prices: optional(Schema.Record(Text, money(0.01, 1e7))),
  leadDays: optional(integer(0, 365)),
  minimumOrder: optional(money(0, 1e7)),
});

const fileFields = {
  ...openingFields,
  id: optional(Text),
  cash: money(0, 1e7),
  /** Day 1. Today when left out. */
  opens: optional(IsoDate),
  /** Any part of a run configuration. */
  run: setting(Schema.JsonObject, {}, ""),
  allow: setting(Schema.Array(Text), [], ""),
  byHand: setting(Schema.Array(Text), [], ""),
  directory: setting(Schema.Array(Listed), [], ""),
  products: setting(Schema.Record(Text, Text), {}, ""),
  sales: Schema.Struct({ folder: Text, site: optional(Text), ...readingFields }),
};
type Fields = Schema.Struct.Type<typeof fileFields>;

export interface LiveFile extends Omit<Fields, keyof OwnerRules | "products" | "sales"> {
  readonly rules: OwnerRules;
  readonly market: Market | undefined;
  /** The market's ids, by the owner's names in lower case. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly sales: ReadingOptions & { readonly folder: string; readonly site?: string };
}

/** `beside` is the folder that the file is in. Throws `BadInput`. */
export function readLiveFile(content: unknown, environment: Environment, beside: string): LiveFile {
  const { allow, byHand, directory, products, sales, ...rest } = decode(fileFields, withoutEmptied(content), {
    noun: "key",
  });
  const { market } = liveRulesOf(environment);
  checkKnown("tool in byHand", byHand, environment.tools);
  const entries = directory.map((listed) => entryOf(listed, market));
  const twin = entries.find(
    ({ address }, at) => entries.findIndex((entry) => entry.address === address) < at,
  );
  if (twin) throw new BadInput({ message: `${quote(twin.address)} is in the directory twice.` });
  return {
    ...rest,
    market,
    rules: { directory: entries, byHand, allow: allow.map(allowed) },
    aliases: new Map(
      Object.entries(products).map(([name, id]) => [name.trim().toLowerCase(), productCalled(market, id)]),
    ),
    sales: { ...sales, folder: resolve(beside, sales.folder) },
  };
}

/** YAML reads a list whose last line was deleted as null. To refuse that would keep the last address allowed. */
function withoutEmptied(content: unknown): unknown {
  if (!Predicate.isObject(content)) return content;
  return Object.fromEntries(
    Object.entries(content).filter(([key, value]) => value !== null || !LISTS.includes(key)),
  );
}

function checkedAddress(given: string): string {
  const address = addressIn(given);
  if (address === undefined) throw new BadInput({ message: `${quote(given)} is not one email address.` });
  return address;
}

function allowed(given: string): string {
  return given.startsWith("@") && addressIn(`a${given}`) ? given.trim().toLowerCase() : checkedAddress(given);
}

function entryOf(listed: typeof Listed.Type, market: Market | undefined): Contact {
  const { name, text = "", prices, leadDays = USUAL_LEAD_DAYS, minimumOrder = 0 } = listed;
  const entry = { name, address: checkedAddress(listed.address), text };
  if (!prices) return entry;
  const byId = Object.entries(prices).map(
    ([product, price]) => [productCalled(market, product), toMinor(price)] as const,
  );
  return {
    ...entry,
    terms: { prices: Object.fromEntries(byId), leadDays, minimumOrder: toMinor(minimumOrder) },
  };
}

/** The run configuration that a file opens a business with. */
export function openingOf(file: LiveFile, isNew: boolean): Readonly<Record<string, unknown>> {
  const { about, stock, setUp, rehearsal, cash, run, opens } = file;
  const { timeZone = new Intl.DateTimeFormat().resolvedOptions().timeZone } = file;
  const startDate = opens ?? todayIn(timeZone);
  if (isNew && !rehearsal && startDate < todayIn(timeZone))
    throw new BadInput({
      message: `"opens" is in the past, which only a rehearsal allows. Leave it out to open today.`,
    });
  return {
    ...run,
    // The token bill is a rule of the benchmark, and no real debt.
    settings: { days: null, tokenPrice: 0, ...(run.settings as object), startDate, startingCash: cash },
    live: { about, stock, setUp, timeZone, ...(rehearsal && { rehearsal }) },
  };
}
