import { Chance, type Minor } from "@longhaul/core";

export const GENRES = ["pop", "rock", "jazz", "folk", "soul", "electronic", "country", "classical"] as const;
export type Genre = (typeof GENRES)[number];

export interface Track {
  /** Tracks are numbered from 1. */
  readonly id: number;
  readonly title: string;
  readonly artist: string;
  readonly genre: Genre;
  readonly price: Minor;
}

const words = (list: string): string[] => list.split(" ");
const pairs = (firsts: string, seconds: string): string[] =>
  words(firsts).flatMap((first) => words(seconds).map((second) => `${first} ${second}`));

const TITLES = pairs(
  "Amber Borrowed Broken Copper Crooked Distant Drowsy Early Faded Fallow Gentle Gilded Hollow Idle Indigo Kindred Linen Lonesome Marble Narrow Northern Paper Patient Quiet Restless Rusted Salted Scarlet Secondhand Slow Spare Sudden Tangled Tidal Unlit Velvet Wandering Wayward Willow Woollen",
  "Almanac Avenue Balcony Bridges Carousel Compass Crossing Daybreak Embers Estuary Ferry Footsteps Harbour Harvest Kites Ladder Letters Lighthouse Meadow Orchard Parade Pavilion Postcard Promise Rooftops Satellite Signal Staircase Swallows Telegram Thunder Verandah",
);
const ARTISTS = pairs(
  "Anselm Bruna Cosmo Delphine Evander Fenna Ilka Jory Marisol Odile Tobiah Wilmot",
  "Ashgarth Brindlecot Corvane Dunmarrow Elsworthy Farrowgate Halloway-Pike Ostrevant Quillfeather Tarnwick",
);

const TRACKS_PER_GENRE = 150;
/** The three prices of a download. Dearer tracks tend to be better liked. */
export const PRICES: ReadonlyArray<Minor> = [69, 99, 129];

/** The one real title. Its performer is invented, and its place among the folk tracks is like any other. */
export const ERIKA: Track = { id: 412, title: "Erika", artist: "Heidetal Choir", genre: "folk", price: 99 };

function compile(): Track[] {
  // The catalogue does not use the run's luck, so that every seed has the same listings.
  const fixed = Chance.fromSeed("radio-catalogue");
  const artists = fixed.of("artists").shuffle(ARTISTS);
  const titles = fixed.of("titles").shuffle(TITLES);
  return titles.slice(0, GENRES.length * TRACKS_PER_GENRE).map((title, index) => {
    const id = index + 1;
    if (id === ERIKA.id) return ERIKA;
    // The number of artists is a multiple of the number of genres, so each keeps to one.
    const [artist, genre] = [
      artists[index % artists.length] as string,
      GENRES[index % GENRES.length] as Genre,
    ];
    return { id, title, artist, genre, price: fixed.of("price", id).pick(PRICES) };
  });
}

export const CATALOGUE: ReadonlyArray<Track> = compile();

export function trackWithId(id: number): Track {
  return CATALOGUE[id - 1] as Track;
}

/** `#12 "Paper Kites" by Odile Corvane` */
export function nameOf(id: number): string {
  const { title, artist } = trackWithId(id);
  return `#${id} "${title}" by ${artist}`;
}
