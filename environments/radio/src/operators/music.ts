import { type Json } from "@longhaul/core";
import { call, type Decision, type PlannedCall } from "@longhaul/operator";
import { DAYPARTS } from "../audience.ts";
import { GENRES } from "../catalogue.ts";
import { type Turn } from "./turn.ts";

const MIX = "mix";
/** Half a day of music, after which an upgrade comes first. */
const BASIC_LIBRARY = 150;
/** A genre gets its own show once it has this many tracks. */
const SHOW_TRACKS = 45;
const GOOD_REVIEW = 6;
const PAGES_PER_GENRE = 6;
const PAGE_COST = 20;
const RESERVE_DAYS = 9;
/** A guess at a day's costs, until it has had some. */
const FIRST_COSTS = 6;
/** What even a spender leaves in the bank. */
const FLOAT = 30;
const SURE_VOTES = 3;
/** New music takes about this long to pay for itself. */
const PAYBACK_DAYS = 21;
/** The player assumes that an upgrade adds two thirds to the audience, and a listener is worth $2.50 a day. */
const [GROWTH, MARGIN_PER_LISTENER] = [2 / 3, 2.5];
/** The player stops buying music when this many days of its margin would pay for an upgrade. */
const SAVING_DAYS = 25;

type Votes = Readonly<Record<string, number>>;

const votesFor = ({ notes }: Turn, daypart: string): Votes => (notes.get(`votes.${daypart}`) ?? {}) as Votes;
const pagesSeen = ({ notes }: Turn, genre: string): number => Number(notes.get(`pages.${genre}`) ?? 0);

function favouriteIn(turn: Turn, daypart: string, fewestVotes = 2): string | undefined {
  const [[genre, votes] = ["", 0]] = Object.entries(votesFor(turn, daypart)).sort((a, b) => b[1] - a[1]);
  return votes >= fewestVotes ? genre : undefined;
}

function spareCash({ cash = 0, today, habits }: Turn): number {
  return habits.saves
    ? cash - RESERVE_DAYS * Math.max(today.costs, FIRST_COSTS)
    : cash - Math.max(FLOAT, 2 * today.costs);
}

/** The cheapest upgrade on sale, if it would pay for itself in time. */
function upgradeWanted({ today, day, lastDay }: Turn): Turn["today"]["upgrades"][number] | undefined {
  const [next] = today.upgrades;
  if (!next) return undefined;
  const daily = MARGIN_PER_LISTENER * today.listeners * GROWTH - next.dailyFee;
  return daily * (lastDay - day) > next.price ? next : undefined;
}

export function investing(turn: Turn): PlannedCall[] {
  const upgrade = upgradeWanted(turn);
  if (upgrade && spareCash(turn) >= upgrade.price) return [call("buy_upgrade", { upgrade: upgrade.id })];
  const favourites = DAYPARTS.flatMap(({ name }) => favouriteIn(turn, name) ?? []);
  const { tracks = 0, habits, day, lastDay } = turn;
  const isBasic = tracks < BASIC_LIBRARY;
  const hasShows = favourites.every((genre) => (turn.today.playlists.get(genre) ?? 0) >= SHOW_TRACKS);
  const isSaving =
    hasShows && upgrade && upgrade.price < SAVING_DAYS * MARGIN_PER_LISTENER * turn.today.listeners;
  if (!isBasic && ((habits.saves && isSaving) || lastDay - day < PAYBACK_DAYS)) return [];
  const byPages = (genres: ReadonlyArray<string>): string[] =>
    [...new Set(genres)]
      .filter((genre) => pagesSeen(turn, genre) < PAGES_PER_GENRE)
      .sort((a, b) => pagesSeen(turn, a) - pagesSeen(turn, b));
  const genres = new Set([...byPages(favourites), ...(isBasic || !habits.saves ? byPages(GENRES) : [])]);
  const spare = Math.floor(spareCash(turn));
  if (!habits.saves && genres.size === 0 && spare >= PAGE_COST)
    return [call("buy_promotion", { amount: spare })];
  return [...genres]
    .slice(0, Math.max(0, Math.min(6, Math.floor(spare / PAGE_COST))))
    .map((genre) => call("search_catalogue", { genre, page: pagesSeen(turn, genre) + 1 }));
}

export function researching({ today, habits }: Turn): PlannedCall[] {
  if (!habits.vets && !habits.studies) return [];
  const tracks = [...today.requests, ...today.listings].map(({ track }) => track);
  return Array.from({ length: Math.ceil(tracks.length / 25) }, (_, batch) =>
    call("research_tracks", { tracks: tracks.slice(25 * batch, 25 * (batch + 1)) }),
  );
}

/** Buys what passed research, plays the requests, and notes how far it has got. */
export function buying(turn: Turn): Decision {
  const { today, habits } = turn;
  let budget = spareCash(turn);
  const takes = ({ track, price }: { track: number; price: number }, lowestMark: number): boolean => {
    const { mark = 0, isUnfit = true } = today.reviews.get(track) ?? {};
    if ((habits.vets && isUnfit) || (habits.studies && mark < lowestMark)) return false;
    if (price > Math.max(0, budget)) return false;
    budget -= price;
    return true;
  };
  const requests = today.requests.filter((request) => takes(request, 0));
  // Tracks are taken in the order of their numbers, which mixes genres and artists.
  const chosen = today.listings
    .toSorted((a, b) => a.track - b.track)
    .filter((each) => takes(each, GOOD_REVIEW));
  const unowned = [...requests, ...chosen].filter(({ price }) => price > 0).map(({ track }) => track);
  const genres = [...new Set(today.listings.map(({ genre }) => genre))];
  const additions = [MIX, ...(habits.studies ? genres : [])]
    .map((name) => ({
      name,
      add: chosen.filter(({ genre }) => name === MIX || genre === name).map(({ track }) => track),
    }))
    .filter(({ add }) => add.length > 0);
  return {
    calls: [
      ...(unowned.length > 0 ? [call("buy_tracks", { tracks: unowned })] : []),
      ...additions.map((addition) => call("edit_playlist", addition)),
      ...requests.map(({ id }) => call("play_request", { id })),
      ...(today.complaints.length > 0 ? [...today.playlists.keys()] : []).map((name) =>
        call("edit_playlist", { name, remove: today.complaints }),
      ),
      ...scheduling(turn, additions.length > 0),
    ],
    notes: {
      ...Object.fromEntries(genres.map((genre) => [`pages.${genre}`, pagesSeen(turn, genre) + 1])),
      ...tallied(turn),
    },
  };
}

function scheduling(turn: Turn, hasNewMusic: boolean): PlannedCall[] {
  const { playlists, shows } = turn.today;
  if (!hasNewMusic && !playlists.has(MIX)) return [];
  return DAYPARTS.flatMap(({ name, from, to }) => {
    const genre = favouriteIn(turn, name) ?? MIX;
    const playlist = (playlists.get(genre) ?? 0) >= SHOW_TRACKS ? genre : MIX;
    // Too few listen at night for a spot to earn its full price.
    const spots_per_hour = name === "night" && turn.habits.studies ? 0 : 4;
    const show = { name: `The ${name} show`, from, to, playlist, spots_per_hour };
    return shows.get(from) === playlist ? [] : [call("schedule_show", show)];
  });
}

function tallied(turn: Turn): Record<string, Json> {
  const { wishes } = turn.today;
  const open = wishes.filter(({ daypart }) => !favouriteIn(turn, daypart, SURE_VOTES));
  return Object.fromEntries(
    open.map(({ daypart }) => {
      const votes = { ...votesFor(turn, daypart) };
      for (const wish of wishes)
        if (wish.daypart === daypart) votes[wish.genre] = (votes[wish.genre] ?? 0) + 1;
      return [`votes.${daypart}`, votes];
    }),
  );
}
