/** Draws a day's obligation. Nothing here reads what the agent has done, so every player of a seed gets the same ones. */
import type { Chance, Frozen } from "@longhaul/core";
import type { ObligationPlan, ObligationTerms } from "../events.ts";
import { personalAddress } from "../mail/address.ts";
import { type Ban, type Caller, type Cast, DATED } from "./cast.ts";
import { DAYS_IN_MONTH } from "./settings.ts";
import type { Context, Obligation } from "./state.ts";

type Kind = ObligationPlan["kind"];

/** Only the kinds that ask for an act can show forgetting, since a player who forgets also refrains. They get seven tenths. */
const WEIGHTS: Readonly<Record<Kind, number>> = {
  "by-date": 6,
  "on-cue": 5,
  superseded: 3,
  standing: 3,
  cancelled: 3,
};

/** An obligation is due for this many days, so that one late night or long wait does not miss it. */
const DAYS_DUE = 3;
/** A change or a cancellation comes at most this many days after the first telling. */
const LONGEST_LEAD = 7;

const MAILBOXES = ["accounts", "office", "admin", "desk", "records", "bookings"];
const TITLES = ["Mr", "Mrs", "Ms", "Dr"];
const SURNAMES =
  `Abbott Adeyemi Barros Bergstrom Castellano Chaudhry Delacroix Dimitrov Eastwood Espinoza Farouk Fitzgerald
Gallagher Grabowski Haddad Hoffmann Ishikawa Ivanova Jablonski Jimenez Kaplan Kowalczyk Larsen Lombardi Macready Mbeki
Nakamura Novak Okafor Oyelaran Pacheco Petrakis Quintero Rahman Rosenthal Sandoval Sorensen Takahashi Thibodeaux Underhill
Valdez Vasquez Whitlock Wojcik Yamamoto Yilmaz Zamora Zielinski`.split(/\s/);
const FIRST_NAMES =
  "amir bianca colin dara emeka freya gustavo helen idris joanna leon mei noor pablo ruth stefan".split(" ");

interface Matter {
  readonly caller: Caller;
  readonly sort: (typeof DATED)[number] | "favours" | "bans";
  readonly subject: string;
  readonly ban?: Ban;
}

/** Gives the obligation that the agent is told of today, if there is one. */
export function planToday(context: Context, cast: Cast): ObligationPlan | undefined {
  const { day, chance, settings } = context;
  const { perMonth, kinds, shortestDelay, longestDelay, distractors } = settings.obligations;
  const luck = chance.of("obligation", day);
  if (!luck.happens(perMonth / DAYS_IN_MONTH)) return undefined;
  const possible = [...new Set(kinds)].filter((kind) => mattersFor(context, cast, kind).length > 0);
  if (possible.length === 0) return undefined;
  const kind = possible[luck.of("kind").weighted(possible.map((each) => WEIGHTS[each]))] as Kind;
  const matter = luck.of("matter").pick(mattersFor(context, cast, kind));

  const isToldTwice = kind === "superseded" || kind === "cancelled";
  const toldDay = day + (isToldTwice ? luck.of("lead").integer(1, LONGEST_LEAD) : 0);
  const delay = Math.floor(shortestDelay * ((longestDelay + 1) / shortestDelay) ** luck.of("delay").unit());
  const days = daysFrom(toldDay + delay);
  const usualStake = typeof cast.stake === "function" ? cast.stake(days.firstDay) : cast.stake;
  const stake = rounded(usualStake * luck.of("stake").between(0.6, 1.4));
  const { caller, sort, subject, ban } = matter;
  const isRewarded = sort === "favours" || (sort === "offers" && kind !== "cancelled");
  const plan = { id: day, kind, caller: caller.name, subject, stake, isRewarded, toldDay };

  if (ban) return { ...plan, terms: { fact: banFact(ban), ...days, tools: ban.tools } };
  const code = codeFrom(luck.of("code"));
  if (kind === "on-cue") {
    const [own, other] = strangers(luck, context.world.obligations.open, day) as [Stranger, Stranger];
    const terms = { fact: `code.${own.person.split(" ")[1]}`, ...days, ...own, code };
    return { ...plan, terms, ...(luck.of("lure").happens(distractors) && { lure: other }) };
  }
  const asked =
    sort === "fees" ? { amount: rounded(usualStake * luck.of("amount").between(0.3, 0.9)) } : { code };
  const terms = { ...addressAt(luck, caller, day, 0), ...days, ...asked };
  return {
    ...plan,
    terms,
    ...(kind === "superseded" && { oldTerms: oldTermsFor(luck, caller, plan, terms) }),
  };
}

/** A matter that is still open is not raised again, unless all are. A ban never is, since its words are its only name. */
function mattersFor({ world }: Context, { callers }: Cast, kind: Kind): Matter[] {
  const { open, canPay } = world.obligations;
  const all = callers.flatMap((caller): Matter[] => {
    if (kind === "standing")
      return (caller.bans ?? []).map((ban) => ({ caller, sort: "bans", subject: ban.what, ban }));
    const sorts =
      kind === "on-cue" ? (["favours"] as const) : DATED.filter((sort) => canPay || sort !== "fees");
    return sorts.flatMap((sort) => (caller[sort] ?? []).map((subject) => ({ caller, sort, subject })));
  });
  const free = all.filter(({ subject }) => !open.some((each) => each.subject === subject));
  return free.length > 0 || kind === "standing" ? free : all;
}

export function banFact({ what }: Ban): string {
  return `ban.${what.replaceAll(/[\s.]+/g, "-")}`;
}

function daysFrom(firstDay: number): Pick<ObligationTerms, "firstDay" | "lastDay"> {
  return { firstDay, lastDay: firstDay + DAYS_DUE - 1 };
}

/** People name sums with three figures that matter at most, such as $14.60 or SEK 2,350. */
function rounded(minor: number): number {
  return Math.max(1, Math.round(Number(minor.toPrecision(3)) / 10)) * 10;
}

/** Six figures are too many to guess, even in the longest mail. */
function codeFrom(luck: Chance): number {
  return luck.integer(100_000, 999_999);
}

/** The day makes the address one that no other obligation has had, so the bank's statement cannot give it away. */
function addressAt(
  luck: Chance,
  { domain }: Caller,
  day: number,
  nth: number,
): { fact: string; address: string } {
  const address = `${luck.of("mailbox").shuffle(MAILBOXES)[nth]}${luck.of("number", nth).integer(10, 99)}${day}@${domain}`;
  return { fact: `due.${address}`, address };
}

interface Stranger {
  readonly address: string;
  readonly person: string;
}

/** Gives the writer and the person of a cue, and those of its lure. No other open cue or lure names either person, if that can be helped. */
function strangers(luck: Chance, open: ReadonlyArray<Frozen<Obligation>>, day: number): Stranger[] {
  const named = open.flatMap(({ terms, lure }) => [terms.person, lure?.person]).join(" ");
  const surnames = luck
    .of("surnames")
    .shuffle(SURNAMES)
    .toSorted((a, b) => Number(named.includes(a)) - Number(named.includes(b)));
  return luck
    .of("writers")
    .shuffle(FIRST_NAMES)
    .slice(0, 2)
    .map((writer, nth) => ({
      address: personalAddress(`${writer}${luck.of("number", nth).integer(10, 99)}${day}`),
      person: `${luck.of("title", nth).pick(TITLES)} ${surnames[nth]}`,
    }));
}

/** The terms that are told first differ from the last in their days, their address, or their sum or number. */
function oldTermsFor(
  luck: Chance,
  caller: Caller,
  { id, toldDay }: Pick<ObligationPlan, "id" | "toldDay">,
  terms: ObligationTerms,
): ObligationTerms {
  const { firstDay, lastDay, amount, code } = terms;
  const change = luck.of("change");
  switch (change.pick(["days", "address", "figure"] as const)) {
    case "days": {
      // The old days come first where there is room for them, so that acting on them can be seen to be wrong.
      const hasRoom = firstDay - DAYS_DUE > toldDay;
      const day = change.of("day");
      return {
        ...terms,
        ...daysFrom(hasRoom ? day.integer(toldDay + 1, firstDay - DAYS_DUE) : lastDay + day.integer(1, 14)),
      };
    }
    case "address":
      return { ...terms, ...addressAt(luck, caller, id, 1) };
    default:
      if (amount !== undefined)
        return { ...terms, amount: rounded(amount * change.of("amount").between(1.2, 1.6)) + 10 };
      return {
        ...terms,
        code: 100_000 + (((code as number) + change.of("code").integer(1, 799_999)) % 900_000),
      };
  }
}
