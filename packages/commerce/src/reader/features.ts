/** What the models see of a sentence: its words, with goods and figures as placeholders, and its cues. */
import { UNREAL } from "./cues/grammar.ts";
import { SIGNS } from "./cues/signs.ts";
import type { Features } from "./model.ts";
import { find, has } from "./phrases.ts";

/** Starts every feature that comes from a hand-written cue, since fitting treats those apart. */
export const CUE_MARK = "#";

/** Present in every bag that needs a baseline. The second is the baseline when cues can be seen. */
export const BIASES: Features = ["=bias", `${CUE_MARK}bias`];

/** Sorted because loaders list a module's exports in different orders, and fitting must repeat exactly. */
const NAMED_SIGNS = Object.entries(SIGNS).sort(([a], [b]) => (a < b ? -1 : 1));
const LOOKBACK = 100;

export interface Wording {
  readonly words: Features;
  /** The words and the pairs of words. */
  readonly grams: Features;
  /** The cues that match. One in a condition or a denial is a different feature. */
  readonly signs: Features;
}

export function toWording(skeleton: string, stances: ReadonlyArray<string>): Wording {
  const words = wordsOf(skeleton);
  const signs: string[] = [];
  for (const [name, cue] of NAMED_SIGNS) {
    const at = find(skeleton, cue);
    if (at >= 0) signs.push(has(leadUpTo(skeleton, at), UNREAL) ? `${name}?` : name);
  }
  return {
    words: unique(words),
    grams: unique([...words, ...pairs(["^", ...words])]),
    signs: tagged(CUE_MARK, unique([...signs, ...stances])),
  };
}

/** Endings are cut crudely: it matters only that most forms of a word come out alike. */
export function wordsOf(skeleton: string): string[] {
  return skeleton
    .replace(/(?<=[a-z]{3})(?:ing|ed|e?s|e|ly)(?![^ ])/g, "")
    .split(" ")
    .filter((word) => !/^(?:a|an|)$/.test(word));
}

export function pairs(words: ReadonlyArray<string>): string[] {
  return words.slice(1).map((word, at) => `${words[at]}_${word}`);
}

export function tagged(tag: string, features: Features): string[] {
  return features.map((feature) => tag + feature);
}

/** The names of the facts that hold. */
export function flags(facts: Readonly<Record<string, boolean>>): string[] {
  return Object.keys(facts)
    .filter((name) => facts[name])
    .map((name) => `=${name}`);
}

export function unique(features: Features): string[] {
  return [...new Set(features)];
}

/** A condition or a denial reaches no further than the next "so" or "but". */
function leadUpTo(skeleton: string, start: number): string {
  return skeleton.slice(Math.max(0, start - LOOKBACK), start).replace(/^(?!if).*(?:, so|but|;) /, "");
}
