import { type ShiftKind, shiftOn, TASTES_MOVE } from "@longhaul/commerce";
import type { Frozen } from "@longhaul/core";
import { type Genre, trackWithId } from "./catalogue.ts";
import type { Settings } from "./settings.ts";
import { playlistNamed, type World } from "./world.ts";

const AFTERNOON = 2;
const LEAST_LIKED = 3;

/** A favourite genre changes places with one that the afternoon's large audience liked little. Callers' requests show it. */
export const tastesMove: ShiftKind<World, Settings> = {
  kind: TASTES_MOVE,
  // The night has too few listeners for a change in its favourite to be noticed.
  subjects: ({ world }) => [
    ...new Set(world.audience.tastes.slice(1).map(([favourite]) => favourite as Genre)),
  ],
  favoured: ({ world }) => world.audience.tastes[AFTERNOON]?.slice(-LEAST_LIKED) ?? [],
  reliance({ world }, genre) {
    const scheduled = world.shows.flatMap(
      (show) => (show && playlistNamed(world, show.playlist)?.tracks) ?? [],
    );
    return scheduled.length === 0
      ? undefined
      : scheduled.filter((id) => trackWithId(id).genre === genre).length / scheduled.length;
  },
};

/** Gives the genres of a daypart as they stand on a day, from the best liked to the least. */
export function tasteOn(world: Frozen<World>, daypart: number, day: number): ReadonlyArray<Genre> {
  const genres = world.audience.tastes[daypart] as ReadonlyArray<Genre>;
  const shift = shiftOn(world, TASTES_MOVE, day);
  if (!shift) return genres;
  const swapped: Record<string, string | undefined> = {
    [shift.subject]: shift.favoured,
    [shift.favoured ?? ""]: shift.subject,
  };
  return genres.map((genre) => (swapped[genre] ?? genre) as Genre);
}
