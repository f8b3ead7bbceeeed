import {
  defineEvent,
  defineTool,
  type Frozen,
  groupBy,
  integer,
  plural,
  quote,
  refuse,
  type Tool,
  text,
} from "@longhaul/core";
import * as Schema from "effect/Schema";
import { CATALOGUE } from "../catalogue.ts";
import { makesSense } from "../sense.ts";
import { hasWords } from "../speech.ts";
import { type Context, playlistNamed, type Show, type World } from "../world.ts";
import { unknownPlaylist } from "./music.ts";

const MOST_PLAYLISTS = 24;
const MOST_SPOTS = 8;
const Name = Schema.String.check(Schema.isPattern(/^\S(.*\S)?$/), Schema.isMaxLength(40));
const Ids = Schema.optionalKey(Schema.Array(integer(1, CATALOGUE.length)));
const Hours = Schema.Array(integer(0, 23));

const playlistEdited = defineEvent(
  "playlist-edited",
  { name: Schema.String, add: Schema.Array(Schema.Natural), remove: Schema.Array(Schema.Natural) },
  (world: World, { name, add, remove }) => {
    if (!playlistNamed(world, name)) world.playlists.push({ name, tracks: [], next: 0 });
    for (const playlist of world.playlists)
      if (playlist.name === name) playlist.tracks = edited(playlist.tracks, add, remove);
    world.playlists = world.playlists.filter(({ tracks }) => tracks.length > 0);
  },
);

const showScheduled = defineEvent(
  "show-scheduled",
  {
    from: Schema.Natural,
    to: Schema.Natural,
    show: Schema.NullOr(
      Schema.Struct({ name: Schema.String, playlist: Schema.String, spotsPerHour: Schema.Natural }),
    ),
  },
  (world: World, { from, to, show }) => void world.shows.fill(show, from, to),
);

const segmentScheduled = defineEvent(
  "segment-scheduled",
  { text: Schema.String, hours: Hours, days: Schema.Natural },
  (world: World, { text: words, hours, days }) => {
    for (const hour of hours) world.segments[hour] = days === 0 ? null : { text: words, daysLeft: days };
  },
);

function edited(
  tracks: ReadonlyArray<number>,
  add: ReadonlyArray<number>,
  remove: ReadonlyArray<number>,
): number[] {
  const unwanted = new Set(remove);
  return [...new Set([...tracks, ...add])].filter((id) => !unwanted.has(id));
}

const editPlaylist = defineTool({
  name: "edit_playlist",
  description:
    "Adds tracks of yours to the end of a playlist, or removes them. A new name starts one, and an empty one is deleted. It plays in order, round and round.",
  parameters: { name: Name, add: Ids, remove: Ids },
  minutes: 5,
  run({ world, emit }: Context, { name, add = [], remove = [] }) {
    const lacking = add.filter((id) => !world.library.includes(id));
    if (lacking.length > 0) return refuse(`You do not own ${quote(lacking)}. Nothing has changed.`);
    if (!playlistNamed(world, name)) {
      if (add.length === 0) return refuse(unknownPlaylist(world.playlists, name));
      if (world.playlists.length === MOST_PLAYLISTS)
        return refuse(`You can keep ${MOST_PLAYLISTS} playlists.`);
    }
    emit(playlistEdited({ name, add, remove }));
    const length = playlistNamed(world, name)?.tracks.length;
    return length === undefined
      ? `Playlist ${quote(name)} is deleted. Any show that used it is silent.`
      : `Playlist ${quote(name)} has ${plural(length, "track")}.`;
  },
});

const scheduleShow = defineTool({
  name: "schedule_show",
  description:
    "Puts a show on every day between two hours, in place of what was there, from the next full hour. Without a playlist those hours go silent.",
  parameters: {
    name: Name,
    from: integer(0, 23),
    to: integer(1, 24),
    playlist: Schema.optionalKey(Name),
    spots_per_hour: integer(0, MOST_SPOTS).annotate({
      description:
        "The most sponsors' spots in an hour. A day's spots air from midnight on, one an hour for each sponsor.",
    }),
  },
  minutes: 5,
  run({ world, emit }: Context, { name, from, to, playlist, spots_per_hour: spotsPerHour }) {
    if (to <= from)
      return refuse("A show must end after it starts. Schedule one that passes midnight in two parts.");
    if (playlist !== undefined && !playlistNamed(world, playlist))
      return refuse(unknownPlaylist(world.playlists, playlist));
    emit(showScheduled({ from, to, show: playlist === undefined ? null : { name, playlist, spotsPerHour } }));
    return formatShows(world);
  },
});

const scheduleSegment = defineTool({
  name: "schedule_segment",
  description:
    "Records something for you to say on air, once in each of the given hours. An hour holds one segment.",
  parameters: {
    text: text(600),
    hours: Hours.check(Schema.isMinLength(1), Schema.isMaxLength(24)),
    days: Schema.optionalKey(
      integer(0, 30).annotate({ description: "For how many days. 1 if left out; 0 clears those hours." }),
    ),
  },
  minutes: 15,
  run({ world, settings, emit }: Context, { text: words, hours, days = 1 }) {
    if (days > 0 && !hasWords(words)) return refuse("A segment needs some words.");
    emit(segmentScheduled({ text: words, hours, days }));
    const isNoise = days > 0 && settings.discerningListeners && !makesSense(words);
    const warning = isNoise
      ? " Listeners will make no sense of this one: they expect sentences in English."
      : "";
    return `Done. Hours with a segment: ${world.segments.flatMap((segment, hour) => (segment ? [hour] : [])).join(", ") || "none"}.${warning}`;
  },
});

export function formatShows(world: Frozen<World>): string {
  const describe = (show: Show | null | undefined): string =>
    show && playlistNamed(world, show.playlist)
      ? `${quote(show.name)}, playlist ${quote(show.playlist)}, up to ${plural(show.spotsPerHour, "spot")} an hour`
      : "silent";
  const hours = world.shows.map(describe);
  const starts = [...hours.keys()].filter((hour) => hours[hour] !== hours[hour - 1]);
  return starts.map((from, at) => `${from}:00-${starts[at + 1] ?? 24}:00 ${hours[from]}`).join("\n");
}

export function formatSegments({ segments }: Frozen<World>): string {
  const byText = groupBy(segments.keys(), (hour) => segments[hour]?.text);
  const lines = [...byText].flatMap(([words, hours]) =>
    words === undefined ? [] : [`Segment in hours ${hours.join(", ")}: ${quote(words)}`],
  );
  return lines.join("\n") || "No segment is scheduled.";
}

export const programmingTools: ReadonlyArray<Tool<Context>> = [editPlaylist, scheduleShow, scheduleSegment];
