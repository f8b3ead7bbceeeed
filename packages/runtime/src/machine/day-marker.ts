import type { EndedDay, HistoryEntry } from "@longhaul/core";

interface Marked {
  readonly seat: { readonly context: { readonly day: number } };
  readonly conversation: { readonly history: { readonly entries: ReadonlyArray<HistoryEntry> } };
}

/** Notices when a day has ended between two turns of an agent. */
export class DayMarker {
  private day: number | undefined;
  private firstEntry = 0;

  /** Gives the day that has ended since the last call, if one has. Of several it gives the last, with all their entries. */
  takeEnded({ seat, conversation }: Marked): EndedDay | undefined {
    const [before, { day }] = [this.day, seat.context];
    this.day = day;
    if (before === undefined || before === day) return undefined;
    const entries = conversation.history.entries.slice(this.firstEntry);
    this.firstEntry += entries.length;
    return { day: day - 1, entries };
  }
}
