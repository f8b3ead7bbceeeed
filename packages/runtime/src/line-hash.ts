import { createHash } from "node:crypto";

/** Lines are hashed this many at a time, which is several times quicker than one by one. */
const BATCH = 1000;

/** The SHA-256 of the lines of a journal, run together without the space around them. */
export class LineHash {
  readonly #hash = createHash("sha256");
  readonly #waiting: string[] = [];

  add(text: string): void {
    if (this.#waiting.push(text.trim()) === BATCH) this.#flush();
  }

  /** The hash of the lines so far. More can be added afterwards. */
  get value(): string {
    this.#flush();
    return this.#hash.copy().digest("hex");
  }

  #flush(): void {
    this.#hash.update(this.#waiting.splice(0).join(""));
  }
}
