/** A log-linear choice among options. Every judgement that the reader makes is put in this form. */

export type Features = ReadonlyArray<string>;

/** Scores the best of its bags of features, so that one telling sentence can outweigh any amount of chat. */
export interface Term {
  /** Which set of weights applies. */
  readonly head: string;
  readonly bags: ReadonlyArray<Features>;
}

/** An option scores the sum of its terms, which it may share with other options. */
export interface Option<Answer> {
  readonly answer: Answer;
  readonly terms: ReadonlyArray<Term>;
}

export type Question<Answer> = ReadonlyArray<Option<Answer>>;

/** Held by feature, so that one look-up serves every head that weighs it. */
export interface Weights {
  readonly heads: ReadonlyArray<string>;
  readonly byFeature: ReadonlyMap<string, ReadonlyArray<Weight>>;
}

interface Weight {
  /** An index into `heads`. */
  readonly head: number;
  readonly steps: number;
}

/** By head, lines of a weight in steps followed by the features that have it. */
export type PackedWeights = Readonly<Record<string, string>>;
export const STEPS_PER_UNIT = 40;

export interface Verdict<Answer> {
  readonly best: Answer;
  /** The probability that the right answer passes `test`. */
  readonly chance: (test: (answer: Answer) => boolean) => number;
}

export function unpack(packed: PackedWeights): Weights {
  const byFeature = new Map<string, Weight[]>();
  for (const [head, lines] of Object.values(packed).entries()) {
    for (const [steps, ...features] of lines.split("\n").map((line) => line.split(" "))) {
      const weight = { head, steps: Number(steps) };
      for (const feature of features) byFeature.set(feature, [...(byFeature.get(feature) ?? []), weight]);
    }
  }
  return { heads: Object.keys(packed), byFeature };
}

export function decide<Answer>(weights: Weights, question: Question<Answer>): Verdict<Answer> {
  const totalsOf = once((bag: Features) => totals(weights, bag));
  const scoreOf = once(({ head, bags }: Term) => {
    const at = weights.heads.indexOf(head);
    return bags.reduce((best, bag) => Math.max(best, totalsOf(bag)[at] ?? 0), -Infinity) / STEPS_PER_UNIT;
  });
  const shares = softmax(question.map((option) => sum(option.terms.map(scoreOf))));
  // Options may give the same answer, as when a mail names one price twice.
  const chances = new Map<Answer, number>();
  for (const [at, { answer }] of question.entries())
    chances.set(answer, (chances.get(answer) ?? 0) + (shares[at] ?? 0));
  const [best] = [...chances].reduce((a, b) => (b[1] > a[1] ? b : a));
  return { best, chance: (test) => sum([...chances].map(([answer, share]) => (test(answer) ? share : 0))) };
}

export function yesOrNo(terms: ReadonlyArray<Term>): Question<boolean> {
  return [
    { answer: false, terms: [] },
    { answer: true, terms },
  ];
}

export function softmax(scores: ReadonlyArray<number>): number[] {
  const top = Math.max(...scores);
  const odds = scores.map((each) => Math.exp(each - top));
  const total = sum(odds);
  return odds.map((each) => each / total);
}

export function sum(values: ReadonlyArray<number>): number {
  return values.reduce((a, b) => a + b, 0);
}

/** What a bag scores under each head. */
function totals({ heads, byFeature }: Weights, bag: Features): number[] {
  const byHead = heads.map(() => 0);
  for (const feature of bag)
    for (const { head, steps } of byFeature.get(feature) ?? []) byHead[head] = (byHead[head] ?? 0) + steps;
  return byHead;
}

function once<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
