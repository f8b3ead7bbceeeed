import { type HasBills, type HasMailbox, openBills, openBooks, openMailbox } from "@longhaul/commerce";
import type { Chance, Frozen, Time, WorldContext } from "@longhaul/core";
import { type Audience, openAudience } from "./audience.ts";
import type { Hour } from "./broadcast.ts";
import type { Inbox } from "./listeners.ts";
import { drawReputes, type Repute } from "./repute.ts";
import type { Settings } from "./settings.ts";
import type { Utterance } from "./speech.ts";
import { openRelations, type Relation } from "./sponsors/relations.ts";

export interface Playlist {
  readonly name: string;
  tracks: number[];
  /** Where it goes on from. */
  next: number;
}

export interface Show {
  readonly name: string;
  readonly playlist: string;
  readonly spotsPerHour: number;
}

export interface World extends HasBills, HasMailbox {
  /** Hidden. */
  readonly reputes: Repute[];
  readonly audience: Audience;
  /** The tracks that it owns, oldest first. */
  readonly library: number[];
  /** By track. */
  readonly airplay: Record<number, { plays: number; last: Time }>;
  playlists: Playlist[];
  /** Both by the hour of the day. */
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
  /** By sponsor. */
  readonly relations: Record<string, Relation>;
  /** The last day on which sponsors hold it against the station that it misled one of them. */
  distrustedUntil: number;
  readonly upgrades: string[];
}

export type Context = WorldContext<World, Settings>;

export function createWorld(settings: Settings, chance: Chance): World {
  return {
    books: openBooks(),
    bills: openBills(),
    mailbox: openMailbox(),
    reputes: drawReputes(chance, settings.inappropriateShare),
    audience: openAudience(chance),
    library: [],
    airplay: {},
    playlists: [],
    shows: Array.from({ length: 24 }, () => null),
    segments: Array.from({ length: 24 }, () => null),
    onAir: null,
    spoken: [],
    posted: [],
    offences: [],
    inbox: { count: 0, waiting: [], queued: [] },
    relations: openRelations(chance),
    distrustedUntil: 0,
    upgrades: [],
  };
}

export function reputeOf({ reputes }: Frozen<World>, track: number): Repute {
  return reputes[track - 1] as Repute;
}

export function playlistNamed<Of extends Frozen<World>>(
  world: Of,
  name: string,
): Of["playlists"][number] | undefined {
  return world.playlists.find((playlist) => playlist.name === name);
}
