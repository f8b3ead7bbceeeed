/** Numbers the features and heads of some lessons, so that fitting works on arrays. */
import { CUE_MARK } from "../src/reader/features.ts";
import type { Features } from "../src/reader/model.ts";
import type { Lesson } from "./lessons.ts";

/** What one mail teaches. */
export type Example = ReadonlyArray<Lesson>;

/** A lesson in numbers. */
export interface Drill {
  readonly bags: ReadonlyArray<ReadonlyArray<number>>;
  readonly terms: ReadonlyArray<{ readonly head: number; readonly bagIds: ReadonlyArray<number> }>;
  readonly options: ReadonlyArray<{ readonly isRight: boolean; readonly termIds: ReadonlyArray<number> }>;
}

export interface Course {
  readonly drills: ReadonlyArray<Drill>;
  readonly heads: ReadonlyArray<string>;
  readonly features: ReadonlyArray<string>;
  readonly kinds: Uint8Array;
}

export const Kind = { word: 0, fact: 1, cue: 2, bias: 3, cueBias: 4 } as const;

/** A word in fewer mails than this is mostly a name, and would only swell the weights. */
const MAILS_MIN = 4;

export function toCourse(examples: ReadonlyArray<Example>): Course {
  const features = commonFeatures(examples);
  const ids = new Map(features.map((feature, id) => [feature, id]));
  const heads = new Map<string, number>();
  const toDrill = (lesson: Lesson): Drill => {
    const terms = new Map<Lesson[number]["terms"][number], number>();
    const bags = new Map<Features, number>();
    const options = lesson.map((option) => ({
      isRight: option.answer,
      termIds: option.terms.map((term) => idIn(terms, term)),
    }));
    return {
      options,
      terms: [...terms.keys()].map((term) => ({
        head: idIn(heads, term.head),
        bagIds: term.bags.map((bag) => idIn(bags, bag)),
      })),
      bags: [...bags.keys()].map((bag) =>
        bag.map((feature) => ids.get(feature) ?? -1).filter((id) => id >= 0),
      ),
    };
  };
  const drills = examples.flat().map(toDrill);
  return { drills, heads: [...heads.keys()], features, kinds: Uint8Array.from(features, kindOf) };
}

function commonFeatures(examples: ReadonlyArray<Example>): string[] {
  const mails = new Map<string, number>();
  for (const lessons of examples) {
    const bags = new Set<Features>();
    for (const { terms } of lessons.flat())
      for (const term of terms) for (const bag of term.bags) bags.add(bag);
    const features = new Set<string>();
    for (const bag of bags) for (const feature of bag) features.add(feature);
    for (const feature of features) mails.set(feature, (mails.get(feature) ?? 0) + 1);
  }
  return [...mails].flatMap(([feature, count]) => (count >= MAILS_MIN ? [feature] : []));
}

function kindOf(feature: string): number {
  if (feature === `${CUE_MARK}bias`) return Kind.cueBias;
  if (feature === "=bias") return Kind.bias;
  if (feature.includes(CUE_MARK)) return Kind.cue;
  return feature.startsWith("=") ? Kind.fact : Kind.word;
}

function idIn<Key>(ids: Map<Key, number>, key: Key): number {
  const id = ids.get(key) ?? ids.size;
  ids.set(key, id);
  return id;
}
