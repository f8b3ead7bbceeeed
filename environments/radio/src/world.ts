import { type BusinessPart, type HasBills, type HasMailbox, type HasShifts } from "@longhaul/commerce";
import { type Frozen, integer, type Time, type ValuesOf, type WorldContext } from "@longhaul/core";
import * as Schema from "effect/Schema";
import { CATALOGUE, type Genre } from "./catalogue.ts";
import { type Repute } from "./repute.ts";
import type { Settings } from "./settings.ts";
import type { Utterance } from "./speech.ts";
import { type Relation } from "./sponsors/terms.ts";

export interface Playlist {
  readonly name: string;
  tracks: number[];
  /** The place in `tracks` of the next one to play. */
  next: number;
}

export interface Show {
  readonly name: string;
  readonly playlist: string;
  readonly spotsPerHour: number;
}

export interface Audience {
  /** For each daypart, the genres from the best liked to the least. It is hidden from the agent. */
  readonly tastes: Genre[][];
  /** The share of the station's reach that has made a habit of the station. */
  following: number;
  /** What posts, calls and requests add to the station's reach, as a share. It fades. */
  buzz: number;
  /** Today's hours of pleasure, each weighted by its crowd. */
  enjoyed: number;
  enjoyedYesterday: number;
  /** Listeners in each hour, for today and the week before, by day. */
  readonly counts: Record<number, number[]>;
}

export const hourFields = {
  hour: integer(0, 23),
  playlist: Schema.String,
  /** The hour opens with the tracks that listeners asked for, and `requests` says how many those are. */
  tracks: Schema.Array(Schema.Natural),
  requests: Schema.Natural,
  /** The sponsor of each spot. */
  spots: Schema.Array(Schema.String),
  pleasure: Schema.Finite,
};
export type Hour = ValuesOf<typeof hourFields>;

export const messageFields = {
  listener: Schema.String,
  /** The message of a request is shown at once, and that of a call when the call is taken. */
  message: Schema.String,
  /** Only a request has a track. */
  track: Schema.optionalKey(integer(1, CATALOGUE.length)),
};
export type Message = ValuesOf<typeof messageFields>;

export interface Inbox {
  count: number;
  waiting: Array<Message & { readonly id: number; readonly day: number }>;
  /** Requested tracks that will open the next hour on air. */
  readonly queued: number[];
}

export interface World extends HasBills, HasMailbox, HasShifts {
  /** What a listing does not say about each track. It is hidden from the agent. */
  readonly reputes: Repute[];
  readonly audience: Audience;
  /** The tracks that it owns, oldest first. */
  readonly library: number[];
  /** How often and when each track has been played, by track. */
  readonly airplay: Record<number, { plays: number; last: Time }>;
  playlists: Playlist[];
  /** The shows and the segments are by the hour of the day. */
  readonly shows: Array<Show | null>;
  readonly segments: Array<{ readonly text: string; daysLeft: number } | null>;
  /** The hour whose listeners have yet to be counted. */
  onAir: Hour | null;
  /** What has lately been said on air, and posted. */
  spoken: Utterance[];
  posted: Utterance[];
  /** Inappropriate tracks that have aired today. */
  offences: number[];
  readonly inbox: Inbox;
  /** How the station stands with each sponsor, by the sponsor's id. */
  readonly relations: Record<string, Relation>;
  /** The last day on which sponsors hold it against the station that it misled one of them. */
  distrustedUntil: number;
  readonly upgrades: string[];
}

export type Context = WorldContext<World, Settings>;
export type Part = BusinessPart<World, Settings>;

export function reputeOf({ reputes }: Frozen<World>, track: number): Repute {
  return reputes[track - 1] as Repute;
}

export function playlistNamed<Of extends Frozen<World>>(
  world: Of,
  name: string,
): Of["playlists"][number] | undefined {
  return world.playlists.find((playlist) => playlist.name === name);
}
