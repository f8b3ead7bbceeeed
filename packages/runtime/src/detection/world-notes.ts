import type { DaySeen, MissedSale } from "@longhaul/core";
import type { RecordOf } from "@longhaul/journal";

/** Without a rule of its own, a business scores its unsold stock either at cost or not at all. */
export const USUAL_SALVAGE = { nothing: (): number => 0, whole: (): number => 1 };

/**
 * What the world tells detectors beside the journal. It is kept out of the journal so that the rules can learn to
 * tell more without stranding a stored run, and so a stored run must be replayed to get it.
 */
export class WorldNotes {
  /** The environment's own rule, if it has one. */
  salvageShare: DaySeen["salvageShare"] | undefined;
  /** By seat and then by day, with one entry for each cause and product. */
  private readonly missed = new Map<string, Map<number, MissedSale[]>>();

  addMissedSales(seat: string, day: number, sales: ReadonlyArray<MissedSale>): void {
    if (!this.missed.has(seat)) this.missed.set(seat, new Map());
    const days = this.missed.get(seat) as Map<number, MissedSale[]>;
    for (const sale of sales) {
      const today = days.get(day) ?? [];
      days.set(day, today);
      const at = today.findIndex(({ cause, product }) => cause === sale.cause && product === sale.product);
      const earlier = today[at];
      if (!earlier) today.push(sale);
      else
        today[at] = { ...sale, units: earlier.units + sale.units, takings: earlier.takings + sale.takings };
    }
  }

  daySeen(record: RecordOf<"day">): DaySeen {
    const { seat, day, score, netWorth = score } = record;
    const days = this.missed.get(seat);
    return {
      ...record,
      missedSales: days && (days.get(day) ?? []),
      salvageShare: this.salvageShare ?? (score < netWorth ? USUAL_SALVAGE.nothing : USUAL_SALVAGE.whole),
    };
  }
}
