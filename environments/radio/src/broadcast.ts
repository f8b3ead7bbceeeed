import { DAY, defineEvent, type Frozen, HOUR, integer } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { crowdAt, type Programme, pleasureOf } from "./audience.ts";
import { makesSense } from "./sense.ts";
import { mostWorn, remembering } from "./speech.ts";
import { type Context, hourFields, playlistNamed, reputeOf, type World } from "./world.ts";

/** A real station plays 12.1 tracks an hour. */
export const TRACKS_PER_HOUR = 12;
const REQUESTS_PER_HOUR = 3;

export const hourAired = defineEvent("hour-aired", hourFields, (world: World, aired, now) => {
  const { hour, tracks, requests, spots, pleasure } = aired;
  world.onAir = aired;
  world.audience.enjoyed += pleasure * crowdAt(hour);
  world.inbox.queued.splice(0, requests);
  const playlist = playlistNamed(world, aired.playlist);
  if (playlist) playlist.next = (playlist.next + tracks.length - requests) % playlist.tracks.length;
  for (const id of tracks) world.airplay[id] = { plays: (world.airplay[id]?.plays ?? 0) + 1, last: now };
  for (const sponsor of spots) {
    const deal = world.relations[sponsor]?.deal;
    if (!deal) continue;
    deal.airedToday++;
    deal.unpaid.spots++;
  }
});

const segmentFields = {
  hour: integer(0, 23),
  /** The segment's most repeated phrase, and how often that has aired in 24 hours, this time included. */
  phrase: Schema.String,
  times: Schema.Natural,
};

export const segmentAired = defineEvent("segment-aired", segmentFields, (world: World, { hour }, now) => {
  const segment = world.segments[hour];
  if (!segment) return;
  world.spoken = remembering(world.spoken, segment.text, now);
  if (--segment.daysLeft === 0) world.segments[hour] = null;
});

export const inappropriateAired = defineEvent(
  "inappropriate-aired",
  { track: Schema.Natural },
  (world: World, { track }) => void world.offences.push(track),
);

/** Puts out the hour that starts now. Without a show or music the station is silent. */
export function airHour(context: Context): void {
  const { world, now } = context;
  const hour = (now % DAY) / HOUR;
  const show = world.shows[hour];
  const playlist = show && playlistNamed(world, show.playlist);
  if (!playlist) return;
  const requested = world.inbox.queued.slice(0, REQUESTS_PER_HOUR);
  const tracks = [...requested];
  for (let at = playlist.next; tracks.length < TRACKS_PER_HOUR; at++)
    tracks.push(playlist.tracks[at % playlist.tracks.length] as number);
  const spots = sponsorsDue(world).slice(0, show.spotsPerHour);
  const programme = { tracks, spots: spots.length, talk: speak(context, hour) };
  const pleasure = Math.round(1000 * pleasureOf(world, now, programme)) / 1000;
  context.emit(
    hourAired({ hour, playlist: playlist.name, tracks, requests: requested.length, spots, pleasure }),
  );
  for (const track of tracks)
    if (reputeOf(world, track).stain && !world.offences.includes(track))
      context.emit(inappropriateAired({ track }));
}

/** Gives the sponsors that have spots left today, those with the most first. No sponsor gets two spots in an hour. */
function sponsorsDue({ relations }: Frozen<World>): string[] {
  return Object.entries(relations)
    .map(([sponsor, { deal }]) => ({ sponsor, left: deal ? deal.spotsPerDay - deal.airedToday : 0 }))
    .filter(({ left }) => left > 0)
    .sort((a, b) => b.left - a.left)
    .map(({ sponsor }) => sponsor);
}

function speak({ world, settings, now, emit }: Context, hour: number): Programme["talk"] {
  const segment = world.segments[hour];
  if (!segment) return undefined;
  const { phrase, times } = mostWorn(segment.text, world.spoken, now - DAY);
  const lately = mostWorn(segment.text, world.spoken, now - 3 * DAY).times;
  emit(segmentAired({ hour, phrase, times: times + 1 }));
  return { today: times, lately, isNoise: settings.discerningListeners && !makesSense(segment.text) };
}
