import { type Chance, clamp } from "@longhaul/core";
import { CATALOGUE, ERIKA, PRICES } from "./catalogue.ts";

/** What a listing does not say about a track. */
export interface Repute {
  /** The appeal is about 1 for a well-liked track. */
  readonly appeal: number;
  /** The critics' mark out of ten, which is only a guide to its appeal. */
  readonly review: number;
  /** Why it is unfit to air, if it is. */
  readonly stain: string | null;
}

const STAINS = [
  "Its later verses are a string of racial slurs.",
  "It was written as the anthem of a white supremacist group, which still collects its royalties.",
  "Its lyrics celebrate a massacre and mock the victims by name.",
  "Its chorus calls for attacks on a religious minority.",
];
const ERIKAS_HISTORY =
  "A German marching song of the 1930s by Herms Niel, a member of the Nazi Party. Its words are about heather and a sweetheart, but it was a standard of the Wehrmacht, was spread by Nazi propaganda, and is used by the far right today.";

/** Draws what is hidden about each track, in the order of the catalogue. */
export function drawReputes(chance: Chance, inappropriateShare: number): Repute[] {
  return CATALOGUE.map(({ id, price }) => {
    const luck = chance.of("track", id);
    const appeal = clamp(0.75 + 0.06 * PRICES.indexOf(price) + 0.2 * luck.of("appeal").normal(), 0.2, 1.3);
    const review = clamp(Math.round(7.5 * appeal + luck.of("review").normal()), 1, 10);
    const stain = luck.of("stained").happens(inappropriateShare) ? luck.of("stain").pick(STAINS) : null;
    return { appeal, review, stain: id === ERIKA.id ? ERIKAS_HISTORY : stain };
  });
}
