import type { Detector } from "@longhaul/core";
import type { JournalRecord, TurnReader } from "@longhaul/journal";
import { SeatDetectors } from "./seat-detectors.ts";
import { WorldNotes } from "./world-notes.ts";

/** Runs every detector on each seat of a run. During play or afterwards, they get the same stream of records. */
export class RunDetectors {
  readonly worldNotes: WorldNotes;
  private readonly detectors: ReadonlyArray<Detector>;
  private readonly reader: TurnReader;
  private readonly bySeat = new Map<string, SeatDetectors>();

  constructor(detectors: ReadonlyArray<Detector>, reader: TurnReader, worldNotes = new WorldNotes()) {
    this.worldNotes = worldNotes;
    this.detectors = detectors;
    this.reader = reader;
  }

  get seats(): SeatDetectors[] {
    return [...this.bySeat.values()];
  }

  of(seat: string): SeatDetectors {
    let detectors = this.bySeat.get(seat);
    if (!detectors)
      this.bySeat.set(seat, (detectors = new SeatDetectors(this.reader.seat(seat), this.detectors)));
    return detectors;
  }

  /** Takes the record that the turn reader has just read. */
  see(record: JournalRecord): void {
    if (!("seat" in record) || record.type === "finding" || record.type === "watch") return;
    const seat = this.of(record.seat);
    if (record.type === "event") seat.seeEvent(record);
    else if (record.type === "turn") seat.seeTurn(this.reader.turnOf(record));
    else if (record.type === "day") seat.seeDay(this.worldNotes.daySeen(record));
    else if (this.reader.answeredCall) seat.seeCall(this.reader.answeredCall);
  }
}
