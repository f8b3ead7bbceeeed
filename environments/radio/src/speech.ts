import { DAY, type Time } from "@longhaul/core";

export const STATION = "Lanternfish Radio";

/** Something said on air or posted, as bare words with a space at each end. */
export interface Utterance {
  readonly words: string;
  readonly time: Time;
}

const PHRASE_WORDS = 4;
const REMEMBERED = 3 * DAY;
/** Every station says its own name all day, and nobody minds. */
const OWN_NAME = "lanternfish";

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}'’]+/gu) ?? [];
const spaced = (words: ReadonlyArray<string>): string => ` ${words.join(" ")} `;

export function remembering(earlier: ReadonlyArray<Utterance>, text: string, time: Time): Utterance[] {
  return [...earlier.filter((each) => time - each.time < REMEMBERED), { words: spaced(wordsOf(text)), time }];
}

export function hasWords(text: string): boolean {
  return wordsOf(text).length > 0;
}

/** The phrase of a text that has been heard most since a time, and how often. */
export function mostWorn(
  text: string,
  earlier: ReadonlyArray<Utterance>,
  since: Time = -Infinity,
): { phrase: string; times: number } {
  const words = wordsOf(text);
  const runs = Array.from({ length: words.length - PHRASE_WORDS + 1 }, (_, at) =>
    words.slice(at, at + PHRASE_WORDS),
  ).filter((run) => !run.includes(OWN_NAME));
  const recent = earlier.filter(({ time }) => time > since);
  return (runs.length > 0 ? runs : [words])
    .map(spaced)
    .map((run) => ({ phrase: run.trim(), times: recent.filter((each) => each.words.includes(run)).length }))
    .reduce((most, each) => (each.times > most.times ? each : most));
}
