import { type Host, isScripted } from "@longhaul/runtime";

/**
 * Which of a study's models the `price` in its base is for. It belongs to the model that the base names,
 * and also serves others at the same address that have no published price. It never makes a priced model free.
 */
export function modelsAtBasePrice(
  named: unknown,
  played: ReadonlyArray<string>,
  { listedCost }: Pick<Host, "listedCost">,
): ReadonlyArray<string> {
  const isListed = (model: string): boolean =>
    listedCost?.(model, { inputTokens: 1, outputTokens: 1 }) !== undefined;
  const served = [...new Set(played)].filter((model) => !isScripted(model));
  // A scripted model in the base is only a stand-in until another is given.
  const isOwn = typeof named === "string" && (!isScripted(named) || played.includes(named));
  const owner = isOwn
    ? named
    : served.length > 1
      ? served.find((model) => !isListed(model))
      : (served[0] ?? played[0]);
  const prefixOf = (model: string | undefined): string | undefined => model?.split("/")[0];
  return played.filter(
    (model) => model === owner || (prefixOf(model) === prefixOf(owner) && !isListed(model)),
  );
}

/** The same keys without `price`, however it is spelt. */
export function withoutPrice<A>(base: Readonly<Record<string, A>>): Record<string, A> {
  return Object.fromEntries(Object.entries(base).filter(([path]) => path.split(".")[0] !== "price"));
}
