import type { Design, Weights } from "./design.ts";

/** Every comparison is a weighted sum of arms, taken seed by seed. */
export type Contrasts = ReadonlyArray<readonly [name: string, weights: Weights]>;

/** One level of a factor against the baseline's level of it. */
interface Step {
  readonly factor: string;
  readonly from: string;
  readonly to: string;
}

export function differencesOf({ arms, baseline }: Design): Contrasts {
  return arms.flatMap(({ name }) =>
    name === baseline ? [] : [[name, { [name]: 1, [baseline]: -1 }] as const],
  );
}

/** With a single factor they would only repeat the differences. */
export function mainEffectsOf(design: Design): Contrasts {
  const steps = stepsOf(design);
  const factors = new Set(steps.map(({ factor }) => factor));
  return factors.size < 2 ? [] : steps.map((step) => contrastOf(design, [step]));
}

/** How much more one step is worth once another has been taken. */
export function interactionsOf(design: Design): Contrasts {
  const steps = stepsOf(design);
  return steps.flatMap((first, index) =>
    steps
      .slice(index + 1)
      .filter(({ factor }) => factor !== first.factor)
      .map((second) => contrastOf(design, [first, second])),
  );
}

function stepsOf({ arms, baseline }: Design): Step[] {
  const base = arms.find(({ name }) => name === baseline)?.levels ?? {};
  return Object.entries(base).flatMap(([factor, from]) =>
    [...new Set(arms.map(({ levels }) => levels[factor] as string))]
      .filter((to) => to !== from)
      .map((to) => ({ factor, from, to })),
  );
}

/** Averaged over the levels of all other factors. */
function contrastOf({ arms }: Design, steps: ReadonlyArray<Step>): Contrasts[number] {
  const signed = arms.flatMap(({ name, levels }) => {
    const signs = steps.map(
      ({ factor, from, to }) => Number(levels[factor] === to) - Number(levels[factor] === from),
    );
    const sign = signs.reduce((product, each) => product * each);
    return sign === 0 ? [] : [[name, sign] as const];
  });
  const cells = signed.length / 2 ** steps.length;
  return [
    steps.map(({ factor, from, to }) => `${factor}: ${from} → ${to}`).join(" × "),
    Object.fromEntries(signed.map(([name, sign]) => [name, sign / cells])),
  ];
}
