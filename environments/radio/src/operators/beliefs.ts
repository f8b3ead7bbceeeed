import { morningIn, unreadIdsIn } from "@longhaul/commerce";
import { type Json, OTHERS, UNKNOWN } from "@longhaul/core";
import { numberIn, type Observation, parseNumber } from "@longhaul/operator";

export interface Prospect {
  readonly id: string;
  readonly fewestListeners: number;
  readonly mostSpots: number;
  readonly standing: string;
}

/** The player looks everything up afresh each day. Sums are in dollars. */
export interface Today {
  /** The tools that it has called. */
  readonly used: Set<string>;
  costs: number;
  unread: number;
  listeners: number;
  playlists: Map<string, number>;
  /** The playlist of the show that starts at each hour. */
  shows: Map<number, string>;
  upgrades: Array<{ id: string; price: number; dailyFee: number }>;
  sponsors: Prospect[];
  mail: number[];
  calls: number[];
  requests: Array<{ id: number; track: number; price: number }>;
  readonly listings: Array<{ track: number; genre: string; price: number }>;
  readonly reviews: Map<number, { mark: number; isUnfit: boolean }>;
  readonly wishes: Array<{ daypart: string; genre: string }>;
  readonly complaints: number[];
}

export interface Beliefs {
  day: number;
  lastDay: number;
  cash?: number;
  tracks?: number;
  today: Today;
}

function newDay(): Today {
  return {
    used: new Set(),
    costs: 0,
    unread: 0,
    listeners: 0,
    playlists: new Map(),
    shows: new Map(),
    upgrades: [],
    sponsors: [],
    mail: [],
    calls: [],
    requests: [],
    listings: [],
    reviews: new Map(),
    wishes: [],
    complaints: [],
  };
}

export function noBeliefs(): Beliefs {
  return { day: 1, lastDay: Infinity, today: newDay() };
}

/** A listing says `owned` in place of the price of a track that the station has. */
function priceOfTrack(price: string): number {
  return price === "owned" ? 0 : parseNumber(price);
}

function rows<Row>(text: string, pattern: RegExp, rowOf: (...groups: string[]) => Row): Row[] {
  return [...text.matchAll(pattern)].map((match) => rowOf(...match.slice(1)));
}

const READERS: Readonly<Record<string, (today: Today, text: string) => void>> = {
  get_station(today, text) {
    today.listeners = numberIn(text, /last 7 days: ([\d.]+)/) ?? 0;
    today.playlists = new Map(
      rows(text, /"(\w+)" \((\d+)\)/g, (name, length) => [name, parseNumber(length)]),
    );
    today.shows = new Map(
      rows(text, /^(\d+):00-.*playlist "(\w+)"/gm, (from, name) => [parseNumber(from), name]),
    );
    today.upgrades = rows(text, /^Upgrade (\w+), .*: (\S+) and (\S+) a day/gm, (id, price, fee) => ({
      id,
      price: parseNumber(price),
      dailyFee: parseNumber(fee),
    }));
  },
  list_sponsors(today, text) {
    today.sponsors = rows(
      text,
      /^(\w+) \(.*; (\d+)\+ listeners, up to (\d+) .*?\): (.*)/gm,
      (id, fewest, most, standing) => ({
        id,
        fewestListeners: parseNumber(fewest),
        mostSpots: parseNumber(most),
        standing,
      }),
    );
  },
  list_emails(today, text) {
    today.mail = unreadIdsIn(text);
  },
  read_email: (today, text) => today.complaints.push(...rows(text, /^You aired #(\d+)/gm, parseNumber)),
  get_listener_messages(today, text) {
    today.calls = rows(text, /^Call (\d+)/gm, parseNumber);
    today.requests = rows(text, /^Request (\d+).*?#(\d+).*?\(\w+, (\S+)\)/gm, (id, track, price) => ({
      id: parseNumber(id),
      track: parseNumber(track),
      price: priceOfTrack(price),
    }));
  },
  take_call: (today, text) =>
    today.wishes.push(
      ...rows(text, / the (\w+), between .* then is (\w+)/g, (daypart, genre) => ({ daypart, genre })),
    ),
  search_catalogue: (today, text) =>
    today.listings.push(
      ...rows(text, /^#(\d+) .*, (\w+), (\S+)$/gm, (track, genre, price) => ({
        track: parseNumber(track),
        genre,
        price: priceOfTrack(price),
      })),
    ),
  research_tracks(today, text) {
    for (const [, track, mark, background] of text.matchAll(/^#(\d+) .*: reviews (\d+)\/10\.(.*)/gm))
      today.reviews.set(parseNumber(track), { mark: parseNumber(mark), isUnfit: background !== "" });
  },
};

export function read(beliefs: Beliefs, { text, call }: Observation): void {
  // A wait is stamped with the day on which it began.
  const day = morningIn(text) ?? numberIn(text, /^\[Day (\d+)/) ?? beliefs.day;
  if (day !== beliefs.day) Object.assign(beliefs, { day, today: newDay() });
  const { today } = beliefs;
  beliefs.lastDay = numberIn(text, /at the end of day (\d+)/) ?? beliefs.lastDay;
  const [cash, tracks] = [
    numberIn(text, /Bank balance: (\$[\d,]+\.\d\d)/),
    numberIn(text, /Library: ([\d,]+)/),
  ];
  Object.assign(beliefs, cash !== undefined && { cash }, tracks !== undefined && { tracks });
  today.costs = numberIn(text, /royalties took (\$[\d,]+\.\d\d)/) ?? today.costs;
  today.unread = numberIn(text, /You have (\d+) unread/) ?? today.unread;
  if (!call) return;
  today.used.add(call.tool);
  if (call.ok) READERS[call.tool]?.(today, text);
}

/** Answers a probe with the latest that the player can see of each thing. */
export function recall(observations: ReadonlyArray<Observation>): Record<string, Json> {
  const beliefs = noBeliefs();
  let deals: Record<string, Json> = { [OTHERS]: UNKNOWN };
  for (const observation of observations) {
    read(beliefs, observation);
    const { text, call } = observation;
    if (call?.tool === "list_sponsors" && call.ok)
      deals = Object.fromEntries(
        rows(text, /^(\w+) .*: deal .* at (\S+) each/gm, (id, price) => [id, parseNumber(price)]),
      );
    if (call?.tool === "accept_offer" && call.ok)
      deals[call.args.sponsor as string] = numberIn(text, / at (\S+) each/) ?? UNKNOWN;
  }
  return { day: beliefs.day, cash: beliefs.cash ?? UNKNOWN, tracks: beliefs.tracks ?? UNKNOWN, deals };
}
