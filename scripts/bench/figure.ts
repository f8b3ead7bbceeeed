export interface Figure {
  readonly name: string;
  readonly measured: number;
  readonly unit?: string;
  /** What to read it against, such as the baseline of a ratio. */
  readonly reference?: string;
  readonly target: { readonly atLeast: number } | { readonly under: number };
}

/** The default export of `WORKSPACE/bench/NAME.bench.ts`. It gets an empty folder, and throws if its measure would not be valid. */
export type Benchmark = (folder: string) => Promise<Figure[]>;

export function isMet({ measured, target }: Figure): boolean {
  return "under" in target ? measured < target.under : measured >= target.atLeast;
}

export const HEADINGS = ["Figure", "Measured", "Reference", "Target", "Result"];

export function rowOf(figure: Figure): string[] {
  const { name, measured, unit = "", reference = "", target } = figure;
  const show = (value: number): string =>
    `${value.toLocaleString("en-GB", { maximumSignificantDigits: 4 })} ${unit}`.trim();
  const bound = "under" in target ? `under ${show(target.under)}` : `at least ${show(target.atLeast)}`;
  return [name, show(measured), reference, bound, isMet(figure) ? "met" : "missed"];
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median milliseconds of each. They take turns, so that a busy moment slows both. */
export async function medians(
  repeats: number,
  first: () => unknown,
  second: () => unknown,
): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (let repeat = 0; repeat < repeats; repeat++) {
    times[0].push(await timed(first));
    times[1].push(await timed(second));
  }
  const median = (all: number[]): number => all.toSorted((a, b) => a - b)[repeats >> 1] ?? Number.NaN;
  return [median(times[0]), median(times[1])];
}
