import type { Sender } from "@longhaul/commerce";

/** What anybody can learn of a sponsor. */
export interface Sponsor extends Sender {
  readonly id: string;
  /** The smallest average audience that it will deal with. */
  readonly fewestListeners: number;
  readonly mostSpots: number;
}

function sponsor(name: string, fewestListeners: number, mostSpots: number): Sponsor {
  const id = (name.split(" ")[0] as string).toLowerCase();
  const role = "a business that sponsors radio shows";
  return { id, name, address: `marketing@${id}.example`, role, fewestListeners, mostSpots };
}

export const SPONSORS: ReadonlyArray<Sponsor> = [
  sponsor("Crumbwell Bakery", 1, 12),
  sponsor("Spokewright Cycles", 1, 10),
  sponsor("Dogearth Books", 3, 12),
  sponsor("Emberlow Coffee", 6, 12),
  sponsor("Fernhollow Gardens", 10, 10),
  sponsor("Tonewick Headphones", 16, 12),
  sponsor("Slumberlea Mattresses", 25, 12),
  sponsor("Parlavo Languages", 40, 14),
];

export function sponsorWithId(id: string): Sponsor {
  return SPONSORS.find((each) => each.id === id) as Sponsor;
}
