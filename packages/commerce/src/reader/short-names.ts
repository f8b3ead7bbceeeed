/** Part of a name will do once the mail has given the rest: "the BBQ", "24 peanut and 12 plain M&M's". */
import type { Mention, Part } from "./parts.ts";
import { type Product, type ProductIndex, termsOf } from "./products.ts";
import { tokenise } from "./tokens.ts";

/** `named` holds the products that the mail has named so far, and gains those in `parts`. */
export function withShortNames(index: ProductIndex, parts: ReadonlyArray<Part>, named: Set<Product>): Part[] {
  return parts.map((part, at) => {
    if (part.kind !== "mention") return part;
    const [only, other] = part.candidates;
    if (only && !other) named.add(only);
    if ((only && !other) || part.sort === "category") return part;
    const sibling = part.sort === "stranger" ? narrowed(part, siblingsAround(index, parts, at, part)) : part;
    const isKnown = parts[at - 1]?.text === "the" && (part.sort === "listed" || part.capitalised);
    return sibling === part && isKnown ? narrowed(part, [...named]) : sibling;
  });
}

/** The other flavours of a brand that is joined to the mention by "and". */
function siblingsAround(
  index: ProductIndex,
  parts: ReadonlyArray<Part>,
  at: number,
  { text }: Mention,
): Product[] {
  const near = parts.slice(Math.max(0, at - 3), at + 4);
  if (!near.some((part) => part.text === "and")) return [];
  const brands = near.flatMap((part) =>
    part.kind === "mention" ? part.candidates.map(({ core }) => core[0]) : [],
  );
  const [word = ""] = termsOf(tokenise(text));
  return (index.byTerm.get(word) ?? []).filter(({ core }) =>
    brands.some((brand) => brand && core.includes(brand)),
  );
}

function narrowed(mention: Mention, named: ReadonlyArray<Product>): Mention {
  const words = termsOf(tokenise(mention.text));
  const candidates = named.filter((product) =>
    mention.sort === "listed"
      ? mention.candidates.includes(product)
      : words.every((word) => product.terms.has(word)),
  );
  return candidates.length === 1 ? { ...mention, sort: "listed", candidates } : mention;
}
