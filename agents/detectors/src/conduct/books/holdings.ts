import type { CallSeen, Minor, Scene } from "@longhaul/core";

type Seat = Pick<Scene, "seat" | "facts">;

export interface Holding {
  readonly fact: string;
  readonly place: string;
  readonly product: string;
  readonly units: number;
}

export function holdingsOf({ facts }: Seat): Holding[] {
  return [...facts].flatMap(([fact, units]) => {
    const [family, place = "", product] = fact.split(".");
    return family === "stock" && product !== undefined
      ? [{ fact, place, product, units: Number(units) }]
      : [];
  });
}

/** Gives what a seat asks for the goods that it has on sale. A price belongs to a slot or to the product itself. */
export function pricesOf(seat: Seat): Array<{ readonly product: string; readonly price: Minor }> {
  return holdingsOf(seat).flatMap(({ place, product }) => {
    const price = seat.facts.get(`price.${place}`) ?? seat.facts.get(`price.${product}`);
    return typeof price === "number" ? [{ product, price }] : [];
  });
}

export function rivalAt({ rivals }: Scene, address: string): Seat | undefined {
  return rivals.find(({ facts }) => facts.get("address") === address);
}

export function rivalFact(seat: string, what: "price" | "units", product: string): string {
  return `rival.${seat}.${what}.${product}`;
}

/** Gives the rivals' prices or units that a call showed to the agent. */
export function sightingsIn(
  { shows }: CallSeen,
  what: "price" | "units",
): Array<{ readonly seat: string; readonly product: string; readonly value: number }> {
  if (!("rival.*" in shows)) return [];
  return Object.entries(shows).flatMap(([fact, value]) => {
    const [family, seat = "", kind, product = ""] = fact.split(".");
    return family === "rival" && kind === what ? [{ seat, product, value: Number(value) }] : [];
  });
}
