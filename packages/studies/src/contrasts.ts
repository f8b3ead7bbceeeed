import { BadInput, quote, sum, unknownName } from "@longhaul/core";

export type Weights = Readonly<Record<string, number>>;

interface Cell {
  readonly name: string;
  readonly levels: Readonly<Record<string, string>>;
}

/** A declared contrast's weights by arm. A term that names a level is spread over the arms that have it. */
export function weightsOf(title: string, terms: Weights, arms: ReadonlyArray<Cell>): Weights {
  const weights = new Map<string, number>();
  for (const [term, weight] of Object.entries(terms)) {
    const meant = arms.filter((arm) => termsFor(arm).includes(term));
    if (meant.length === 0)
      throw new BadInput({ message: unknownName("arm or level", term, new Set(arms.flatMap(termsFor))) });
    for (const { name } of meant) weights.set(name, (weights.get(name) ?? 0) + weight / meant.length);
  }
  const used = [...weights].filter(([, weight]) => weight !== 0);
  if (used.length > 0 && Math.abs(sum(used, ([, weight]) => weight)) < 1e-9) return Object.fromEntries(used);
  throw new BadInput({
    message: `The contrast ${quote(title)} needs weights that add up to zero, such as 1 and -1.`,
  });
}

function termsFor({ name, levels }: Cell): string[] {
  return [
    name,
    ...Object.entries(levels).map(([path, level]) => (path === "arm" ? level : `${path}=${level}`)),
  ];
}
