/** A product as a mail mentions it, which may stand for several ids: "Coke" is the can or the bottle. */
export type Product = ReadonlyArray<string>;

export function overlap(one: Product, other: Product): boolean {
  return one.some((id) => other.includes(id));
}

/** Gives the product that all the mentions are of, if there is one. */
export function soleProduct([first, ...rest]: ReadonlyArray<Product>): Product | undefined {
  return first && rest.every((other) => overlap(first, other)) ? first : undefined;
}
