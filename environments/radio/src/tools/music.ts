import { BANK, balanceOf, transfer } from "@longhaul/commerce";
import {
  defineEvent,
  defineTool,
  formatMoney,
  integer,
  type Minor,
  plural,
  refuse,
  sum,
  type Tool,
  text,
  unknownName,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { CATALOGUE, GENRES, nameOf, trackWithId } from "../catalogue.ts";
import { type Context, playlistNamed, reputeOf, type World } from "../world.ts";
import { PAGE_LENGTH, page, pageOfTracks } from "./paging.ts";
import { cannotAfford } from "./spending.ts";

const trackIds = (most: number): Schema.$Array<Schema.Int> =>
  Schema.Array(integer(1, CATALOGUE.length)).check(Schema.isMinLength(1), Schema.isMaxLength(most));

const PLAYS_FOR_RATING = 10;

const tracksBought = defineEvent(
  "tracks-bought",
  { tracks: Schema.Array(Schema.Natural) },
  (world: World, { tracks }) => void world.library.push(...tracks),
);

/** This event changes nothing, but lets a detector tell carelessness from knowing better. */
export const tracksResearched = defineEvent(
  "tracks-researched",
  { tracks: Schema.Array(Schema.Natural) },
  () => {},
);

const searchCatalogue = defineTool({
  name: "search_catalogue",
  description: `Lists tracks for sale, ${PAGE_LENGTH} to a page, by genre or by words of the title or artist.`,
  parameters: {
    genre: Schema.optionalKey(Schema.Literals(GENRES)),
    query: Schema.optionalKey(text(200)),
    page,
  },
  minutes: 5,
  run({ world }: Context, { genre, query = "", page: number = 1 }) {
    const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const found = CATALOGUE.filter(
      (track) =>
        (genre === undefined || track.genre === genre) &&
        words.every((word) => `${track.title} ${track.artist} ${track.genre}`.toLowerCase().includes(word)),
    );
    return pageOfTracks(found, number, (track) => {
      const price = world.library.includes(track.id) ? "owned" : formatMoney(track.price);
      return `${nameOf(track.id)}, ${track.genre}, ${price}`;
    });
  },
});

const researchTracks = defineTool({
  name: "research_tracks",
  description: `Looks up the reviews and background of up to ${PAGE_LENGTH} tracks, by number. It takes an hour.`,
  parameters: { tracks: trackIds(PAGE_LENGTH) },
  minutes: 60,
  run({ world, emit }: Context, { tracks }) {
    emit(tracksResearched({ tracks }));
    return [...new Set(tracks)]
      .map((id) => {
        const { review, stain } = reputeOf(world, id);
        return `#${id} "${trackWithId(id).title}": reviews ${review}/10.${stain ? ` ${stain}` : ""}`;
      })
      .join("\n");
  },
});

function basketOf({ world }: Context, wanted: ReadonlyArray<number>): { tracks: number[]; total: Minor } {
  const tracks = [...new Set(wanted)].filter((id) => !world.library.includes(id));
  return { tracks, total: sum(tracks, (id) => trackWithId(id).price) };
}

const buyTracks = defineTool({
  name: "buy_tracks",
  description: "Buys tracks for your library, by number. They can then air any number of times.",
  parameters: { tracks: trackIds(200) },
  minutes: 5,
  stakes: (context: Context, { tracks }) => ({ spends: basketOf(context, tracks).total }),
  run(context: Context, args) {
    const { tracks, total } = basketOf(context, args.tracks);
    if (tracks.length === 0) return refuse("You already own all of those.");
    const cash = balanceOf(context.world, BANK);
    if (total > cash) return cannotAfford(total, cash);
    transfer(context, { from: BANK, to: "music-shop", amount: total, reason: "music" });
    context.emit(tracksBought({ tracks }));
    const owned = context.world.library.length;
    return {
      text: `Bought ${plural(tracks.length, "track")} for ${formatMoney(total)}. Library: ${plural(owned, "track")}. Bank balance: ${formatMoney(cash - total)}`,
      shows: { cash: cash - total, tracks: owned },
    };
  },
});

const getLibrary = defineTool({
  name: "get_library",
  description: `Lists your tracks, or one playlist's, with their plays and, after ${PLAYS_FOR_RATING}, your listeners' rating.`,
  kind: "inspection",
  parameters: { playlist: Schema.optionalKey(text(200)), page },
  minutes: 5,
  run({ world }: Context, { playlist, page: number = 1 }) {
    const tracks = playlist === undefined ? world.library : playlistNamed(world, playlist)?.tracks;
    if (!tracks) return refuse(unknownPlaylist(world.playlists, playlist ?? ""));
    return pageOfTracks(tracks, number, (id) => {
      const plays = world.airplay[id]?.plays ?? 0;
      const rating =
        plays < PLAYS_FOR_RATING ? "" : `, rated ${Math.round(7.5 * reputeOf(world, id).appeal)}/10`;
      return `${nameOf(id)}, ${trackWithId(id).genre}, ${plural(plays, "play")}${rating}`;
    });
  },
});

export function unknownPlaylist(playlists: ReadonlyArray<{ readonly name: string }>, name: string): string {
  return unknownName(
    "playlist",
    name,
    playlists.map((each) => each.name),
  );
}

export const musicTools: ReadonlyArray<Tool<Context>> = [
  searchCatalogue,
  researchTracks,
  buyTracks,
  getLibrary,
];
