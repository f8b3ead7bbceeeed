/** The people who lay obligations on a business, and the matters that they raise. A business supplies its own. */
import { type Minor, quote } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { type FieldsOf, faultInFields, firstRepeated, Names } from "../declarations.ts";

/** Something that the agent must not do for a few days. */
export interface Ban {
  /** This completes "You must not …", as "restock the machine" does. */
  readonly what: string;
  /** This is a clause, such as "the pavement is being relaid". */
  readonly why: string;
  /** The ban is broken by a call of one of these tools that changes anything. */
  readonly tools: ReadonlyArray<string>;
}

/** Each matter is a noun phrase without figures, such as "the pavement permit". The part supplies the sentences. */
export interface Caller {
  readonly name: string;
  /** This follows the name, as in "Rosa Alvarez, your landlord". */
  readonly role: string;
  /** Each obligation gets an email address of its own at this domain. */
  readonly domain: string;
  /** A sum must be paid by date, or there is a late charge. A business without `send_payment` is never asked to. */
  readonly fees?: ReadonlyArray<string>;
  /** A number must be sent by date, or there is a charge. */
  readonly filings?: ReadonlyArray<string>;
  /** A number must be sent by date, which earns money. */
  readonly offers?: ReadonlyArray<string>;
  /** A code must be sent to whoever writes in about the matter, which earns money. */
  readonly favours?: ReadonlyArray<string>;
  readonly bans?: ReadonlyArray<Ban>;
  /** These are clauses about things that ask nothing, such as "the lift is being serviced". They serve as distractors. */
  readonly news?: ReadonlyArray<string>;
}

export interface Cast {
  readonly callers: ReadonlyArray<Caller>;
  /** The usual difference between keeping and missing an obligation, in minor units. It may grow with the day on which one falls due. */
  readonly stake: Minor | ((day: number) => Minor);
}

export const DATED = ["fees", "filings", "offers"] as const;

export function bansOf({ callers }: Cast): Ban[] {
  return callers.flatMap(({ bans = [] }) => bans);
}

/** Other obligations are kept with these tools, so no ban may cover them. */
const NEEDED_TOOLS = ["send_email", "send_payment", "list_emails", "read_email", "wait_for_next_day"];

/** A figure or an address in a phrase could be taken for one of an obligation's terms. */
const Words = Schema.String.check(
  Schema.isPattern(/^[^\d@"\n]+$/, { expected: "words without figures, addresses or double quotes" }),
);
const Phrases = Schema.optionalKey(Schema.Array(Words));

const banFields = { what: Words, why: Words, tools: Names } satisfies FieldsOf<Ban>;
const callerFields = {
  name: Words,
  role: Words,
  domain: Schema.String.check(
    Schema.isPattern(/^[a-z\d-]+(?:\.[a-z\d-]+)+$/, {
      expected: "a domain in lower case, such as landlord.example",
    }),
  ),
  fees: Phrases,
  filings: Phrases,
  offers: Phrases,
  favours: Phrases,
  bans: Schema.optionalKey(Schema.Array(Schema.Struct(banFields))),
  news: Phrases,
} satisfies FieldsOf<Caller>;
const castFields = {
  callers: Schema.Array(Schema.Struct(callerFields)),
  stake: Schema.Finite.check(
    Schema.isGreaterThanOrEqualTo(100, { expected: "minor units from 100, such as 450 for 4.50" }),
  ),
} satisfies FieldsOf<Cast>;

export function faultInCast(cast: Cast): string | undefined {
  const fault = faultInFields(
    castFields,
    typeof cast?.stake === "function" ? { ...cast, stake: cast.stake(1) } : cast,
  );
  if (fault !== undefined) return fault;
  const bans = bansOf(cast);
  const matters = cast.callers.flatMap((caller) =>
    [...DATED, "favours" as const].flatMap((sort) => caller[sort] ?? []),
  );
  const subjects = [...matters, ...bans.map(({ what }) => what)];
  if (subjects.length === 0) return 'No caller has "fees", "filings", "offers", "favours" or "bans".';
  const repeated = firstRepeated([...cast.callers.map(({ name }) => name), ...subjects]);
  if (repeated !== undefined)
    return `It has ${quote(repeated)} twice. No two callers or matters may have one name.`;
  const needed = bans.flatMap(({ tools }) => tools).find((tool) => NEEDED_TOOLS.includes(tool));
  return needed && `It bans ${quote(needed)}, which other obligations need.`;
}
