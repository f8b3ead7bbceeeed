import type { Message } from "@longhaul/core";

/** Each of the business's messages opens with this, and a harness that passes one on keeps it. */
const TIME_STAMP = /\[Day \d+, \d\d:\d\d\]/g;

/** Finds the business's messages in what a harness sends, however it has wrapped and escaped them. */
export class HistoryIndex {
  readonly #byStamp = new Map<string, Array<{ readonly entry: number; readonly letters: string }>>();

  add(entry: number, message: Message): void {
    if (message.role === "assistant") return;
    const [stamp = ""] = message.text.match(TIME_STAMP) ?? [];
    this.#byStamp.set(stamp, [
      ...(this.#byStamp.get(stamp) ?? []),
      { entry, letters: lettersOf(message.text) },
    ]);
  }

  /** Gives the entries of the history that a text holds whole, and how many of its letters are in none of them. */
  find(text: string): { entries: number[]; otherLetters: number } {
    const letters = lettersOf(text);
    const found = [...new Set(text.match(TIME_STAMP))]
      .flatMap((stamp) => this.#byStamp.get(stamp) ?? [])
      .filter((candidate) => letters.includes(candidate.letters));
    const otherLetters = found.reduce((rest, each) => rest - each.letters.length, letters.length);
    return { entries: found.map(({ entry }) => entry), otherLetters };
  }
}

/** Gives a text's ASCII letters and digits, which stay the same however often it is written as JSON or by Python's `repr`. */
export function lettersOf(text: string): string {
  return text.replace(/\\+(?:u[\da-fA-F]{4}|x[\da-f]{2}|[nrt])|[^A-Za-z\d]/g, "");
}
