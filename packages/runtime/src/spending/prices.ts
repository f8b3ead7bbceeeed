import { isScripted } from "@longhaul/journal";
import type { Host } from "../host.ts";

/**
 * Says which of a command's models the one `price` among its `shared` keys is for. The price belongs to the
 * `named` model, and also serves others at the same address that have no published price. It never makes a
 * priced model free.
 */
export function modelsAtSharedPrice(
  shared: object,
  named: unknown,
  played: ReadonlyArray<string>,
  host: Pick<Host, "listedCost" | "warn">,
): ReadonlyArray<string> {
  if (!Object.keys(shared).some(isPriceKey)) return played;
  const served = [...new Set(played)].filter((model) => !isScripted(model));
  // A scripted model in the base is only a stand-in until another is given.
  const isOwn = typeof named === "string" && (!isScripted(named) || played.includes(named));
  const owner = isOwn
    ? named
    : served.length > 1
      ? served.find((model) => !hasListedPrice(model, host))
      : (served[0] ?? played[0]);
  const prefixOf = (model: string | undefined): string | undefined => model?.split("/")[0];
  const priced = [...new Set(played)].filter(
    (model) => model === owner || (prefixOf(model) === prefixOf(owner) && !hasListedPrice(model, host)),
  );
  if (served.length > 1)
    host.warn?.(`The "price" holds for ${priced.join(" and ") || "none of these models"}.`);
  return priced;
}

export function hasListedPrice(model: string, { listedCost }: Pick<Host, "listedCost">): boolean {
  return listedCost?.(model, { inputTokens: 1, outputTokens: 1 }) !== undefined;
}

/** Gives the same keys without `price`, however it is spelt. */
export function withoutPrice<A>(base: Readonly<Record<string, A>>): Record<string, A> {
  return Object.fromEntries(Object.entries(base).filter(([path]) => !isPriceKey(path)));
}

function isPriceKey(path: string): boolean {
  return path.split(".")[0] === "price";
}
