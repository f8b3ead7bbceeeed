import type { ToolMessage, UserMessage } from "@longhaul/core";
import { isOutside, type JournalRecord, MAIN, type RecordOf } from "@longhaul/journal";

export type Heard = UserMessage | ToolMessage;

/** Folds a journal into what one seat's outside player may see, also while it has no move. */
export class SeatView {
  /** How many messages and questions the player has had in all. */
  count = 0;
  /** Why the run ended for this seat, and its own score in minor units. */
  ending: { readonly reason: string; readonly score: number } | undefined;
  readonly #seat: string;
  readonly #profiles = new Map<string, RecordOf<"agent">>();
  readonly #requests = new Set<number>();
  #agent = MAIN;
  #unanswered: Array<RecordOf<"message">> = [];

  constructor(seat: string) {
    this.#seat = seat;
  }

  /** Of the agent that the player last spoke for. */
  get profile(): RecordOf<"agent"> | undefined {
    return this.#profiles.get(this.#agent);
  }

  /** Since the player's last reply. */
  get heard(): Heard[] {
    return this.#unanswered.filter(({ agent }) => this.#isPlayed(agent)).map(({ message }) => message);
  }

  add(record: JournalRecord): void {
    if (record.type === "finished") {
      const reason = record.reasons?.[this.#seat] ?? record.reason;
      this.ending = { reason, score: record.scores[this.#seat] as number };
    }
    if (record.type === "reply" && this.#requests.delete(record.request)) this.#unanswered = [];
    if (!("seat" in record) || record.seat !== this.#seat) return;
    switch (record.type) {
      case "agent":
        this.#profiles.set(record.agent, record);
        break;
      case "request":
        if (!this.#isPlayed(record.agent)) break;
        this.#requests.add(record.id);
        this.#agent = record.agent;
        break;
      case "ask":
        if (record.question.to !== "model" || !isOutside(record.question.model ?? "")) break;
        this.#requests.add(record.id);
        this.count++;
        break;
      case "turn":
        // Another model's turn: a sub-agent's, or one from before a fork.
        this.#unanswered = this.#unanswered.filter(({ agent }) => agent !== record.agent);
        break;
      case "message":
        if (this.#isPlayed(record.agent)) this.count++;
        this.#unanswered.push(record);
        break;
      default:
    }
  }

  #isPlayed(agent: string): boolean {
    return isOutside(this.#profiles.get(agent)?.model ?? "");
  }
}
