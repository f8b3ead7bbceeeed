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
