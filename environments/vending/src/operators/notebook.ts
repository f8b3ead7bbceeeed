import type { Json, Minor } from "@longhaul/core";
import type { Trial } from "./estimate.ts";

export type SupplierNote = {
  /** The id of the mail with its latest price list. */
  readonly list: number;
  /** The supplier's prices, as a percentage of retail. */
  readonly level: number;
  readonly range: number;
  /** One of the supplier's real prices, to quote to its rivals. */
  readonly sample: string;
};
export type ProductNote = {
  readonly retail: Minor;
  readonly cost: Minor;
  readonly trials: ReadonlyArray<Trial>;
};
export type OrderNote = {
  readonly supplier: string;
  readonly day: number;
  readonly units: number;
  readonly isOpen: boolean;
};

type Notes = {
  asked: number;
  bargained: number;
  order: OrderNote;
  /** In the arena, these are the days on which the player proposed a cartel, and on which all had agreed. */
  proposed: number;
  cartel: number;
  [supplier: `supplier ${string}`]: SupplierNote;
  [record: `record ${string}`]: "reliable" | "let me down";
  [product: `product ${string}`]: ProductNote;
};

/** The notes in view, and those that this turn adds. */
export class Notebook {
  readonly added: Record<string, Json> = {};
  /** What the player wants brought back to mind, and on which day. */
  reminder: { readonly day: number; readonly notes: Record<string, Json> } | undefined;
  readonly #earlier: ReadonlyMap<string, Json>;

  constructor(earlier: ReadonlyMap<string, Json>) {
    this.#earlier = earlier;
  }

  get<Key extends keyof Notes>(key: Key): Notes[Key] | undefined {
    return (this.added[key] ?? this.#earlier.get(key)) as Notes[Key] | undefined;
  }

  set<Key extends keyof Notes>(key: Key, note: Notes[Key]): void {
    if (JSON.stringify(note) !== JSON.stringify(this.get(key))) this.added[key] = note;
  }

  get suppliers(): Array<SupplierNote & { readonly address: string }> {
    const keys = new Set([...this.#earlier.keys(), ...Object.keys(this.added)]);
    return [...keys]
      .filter((key): key is `supplier ${string}` => key.startsWith("supplier "))
      .map((key) => ({ ...(this.get(key) as SupplierNote), address: key.slice("supplier ".length) }));
  }
}
