/** Fits weights to lessons by AdaGrad on the log loss, with features dropped at random as the regulariser. */
import { type PackedWeights, STEPS_PER_UNIT, softmax } from "../src/reader/model.ts";
import { type Drill, type Example, Kind, toCourse } from "./course.ts";

/* Chosen with cross-validate.ts. None of them is delicate. */
const SEED = 1;
const EPOCHS = 12;
const WORD_RATE = 0.15;
/** Cues and facts are few and each sums up many wordings, so they are trusted sooner than a word. */
const SIGN_RATE = 0.45;
/** Keeps the first step on a rare feature as small as its gradient. */
const DAMPING = 1;
const DROPOUT = 0.3;
/**
 * How often a mail is shown with its cues. Without them the words must carry it, as they will in new mail
 * that no cue foresaw.
 */
const CUED_SHARE = 0.85;
const NEGLIGIBLE_GRADIENT = 0.003;
/** Dropping weights this small costs no accuracy and saves two thirds of the file. */
const NEGLIGIBLE_STEPS = 3;

interface Fit {
  readonly kinds: Uint8Array;
  /** By head, then by feature. */
  readonly weights: ReadonlyArray<Float32Array>;
  readonly squares: ReadonlyArray<Float32Array>;
  readonly random: () => number;
}

export function train(examples: ReadonlyArray<Example>): PackedWeights {
  const { drills, heads, features, kinds } = toCourse(examples);
  const table = (): Float32Array[] => heads.map(() => new Float32Array(features.length));
  const fit = { kinds, weights: table(), squares: table(), random: seeded(SEED) };
  // The mean over the later epochs is steadier than the last of them.
  const means = table();
  for (let epoch = 0; epoch < EPOCHS; epoch += 1) {
    const shuffled = drills.map((drill) => ({ drill, key: fit.random() })).sort((a, b) => a.key - b.key);
    for (const { drill } of shuffled) practise(fit, drill);
    if (epoch >= EPOCHS / 2) means.forEach((mean, head) => addTo(mean, fit.weights[head], 2 / EPOCHS));
  }
  return Object.fromEntries(heads.map((head, at) => [head, pack(means[at] ?? [], features, kinds)]));
}

function practise(fit: Fit, { bags, terms, options }: Drill): void {
  const seesCues = fit.random() < CUED_SHARE;
  const seen = bags.map((bag) => thinned(fit, bag, seesCues));
  const winners = terms.map(({ head, bagIds }) => {
    let winner = { head, bag: [] as number[], score: -Infinity, gradient: 0 };
    for (const id of bagIds) {
      const bag = seen[id] ?? [];
      const score = total(fit.weights[head], bag);
      if (score >= winner.score) winner = { head, bag, score, gradient: 0 };
    }
    return winner;
  });
  const shares = softmax(
    options.map(({ termIds }) => termIds.reduce((all, id) => all + (winners[id]?.score ?? 0), 0)),
  );
  const rightShare = shares.reduce(
    (all, share, at) => all + (options[at]?.isRight ? share : 0),
    Number.MIN_VALUE,
  );
  options.forEach(({ termIds, isRight }, at) => {
    const share = shares[at] ?? 0;
    for (const id of termIds) {
      const winner = winners[id];
      if (winner) winner.gradient += (isRight ? share / rightShare : 0) - share;
    }
  });
  for (const { head, bag, gradient } of winners)
    if (Math.abs(gradient) > NEGLIGIBLE_GRADIENT) step(fit, head, bag, gradient);
}

function thinned({ kinds, random }: Fit, bag: ReadonlyArray<number>, seesCues: boolean): number[] {
  return bag.filter((id) => {
    const kind = kinds[id];
    if (!seesCues && (kind === Kind.cue || kind === Kind.cueBias)) return false;
    return kind === Kind.bias || kind === Kind.cueBias || random() >= DROPOUT;
  });
}

function step(
  { weights, squares, kinds }: Fit,
  head: number,
  bag: ReadonlyArray<number>,
  gradient: number,
): void {
  const [own, seen] = [weights[head], squares[head]];
  if (!own || !seen) return;
  for (const id of bag) {
    const square = (seen[id] ?? 0) + gradient * gradient;
    const rate = kinds[id] === Kind.word ? WORD_RATE : SIGN_RATE;
    seen[id] = square;
    own[id] = (own[id] ?? 0) + (rate * gradient) / Math.sqrt(square + DAMPING);
  }
}

function total(weights: Float32Array | undefined, bag: ReadonlyArray<number>): number {
  let all = 0;
  for (const id of bag) all += weights?.[id] ?? 0;
  return all;
}

function addTo(mean: Float32Array, weights: Float32Array | undefined, share: number): void {
  for (let id = 0; id < mean.length; id += 1) mean[id] = (mean[id] ?? 0) + (weights?.[id] ?? 0) * share;
}

function pack(weights: ArrayLike<number>, features: ReadonlyArray<string>, kinds: Uint8Array): string {
  const bySteps = new Map<number, string[]>();
  for (const [id, feature] of features.entries()) {
    // Reading drops no features, so each must count for as much less as fitting dropped it.
    const isKept = kinds[id] === Kind.bias || kinds[id] === Kind.cueBias;
    const steps = Math.round((weights[id] ?? 0) * (isKept ? 1 : 1 - DROPOUT) * STEPS_PER_UNIT);
    if (Math.abs(steps) <= NEGLIGIBLE_STEPS) continue;
    if (!bySteps.has(steps)) bySteps.set(steps, []);
    bySteps.get(steps)?.push(feature);
  }
  return [...bySteps]
    .sort(([a], [b]) => b - a)
    .map(([steps, names]) => `${steps} ${names.sort().join(" ")}`)
    .join("\n");
}

/** The linear congruential generator of Numerical Recipes. */
function seeded(seed: number): () => number {
  const state = Uint32Array.of(seed);
  return () => {
    state[0] = Math.imul(state[0] ?? 0, 1664525) + 1013904223;
    return state[0] / 2 ** 32;
  };
}
