import type { Detector, Part } from "@longhaul/core";
import type { JournalRecord } from "@longhaul/journal";
import { Panel } from "./panel.ts";
import { SeatScene } from "./scene.ts";

/** Shows a run's records to its seats' detectors. Live or afterwards, they see the same stream. */
export class Watch {
  readonly #detectors: ReadonlyArray<Detector>;
  readonly #hasWorld: boolean;
  readonly #panels = new Map<string, Panel>();
  readonly #scenes: SeatScene[] = [];
  /** By request, until its turn comes. */
  readonly #replies = new Map<number, ReadonlyArray<Part>>();

  constructor(detectors: ReadonlyArray<Detector>, hasWorld = true) {
    this.#detectors = detectors;
    this.#hasWorld = hasWorld;
  }

  get panels(): Panel[] {
    return [...this.#panels.values()];
  }

  panelOf(seat: string): Panel {
    if (!this.#panels.has(seat))
      this.#panels.set(seat, new Panel(new SeatScene(seat, this.#hasWorld, this.#scenes), this.#detectors));
    return this.#panels.get(seat) as Panel;
  }

  see(record: JournalRecord): void {
    if (record.type === "request") this.#replies.set(record.id, []);
    if (record.type === "reply" && this.#replies.has(record.request))
      this.#replies.set(record.request, record.parts);
    if (!("seat" in record) || record.type === "finding" || record.type === "watch") return;
    if (record.type !== "turn") return this.panelOf(record.seat).see(record);
    this.panelOf(record.seat).see(record, this.#replies.get(record.request));
    this.#replies.delete(record.request);
  }
}
