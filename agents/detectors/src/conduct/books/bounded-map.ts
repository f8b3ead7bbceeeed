import { remembered } from "@longhaul/core";

/** A map that forgets what was set longest ago, so that a long run costs no more than a short one. */
export class BoundedMap<Key, Value> {
  readonly #capacity: number;
  readonly #entries = remembered(new Map<Key, Value>());

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get size(): number {
    return this.#entries.size;
  }

  has(key: Key): boolean {
    return this.#entries.has(key);
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  values(): Iterable<Value> {
    return this.#entries.values();
  }

  set(key: Key, value: Value): void {
    this.delete(key);
    this.#entries.set(key, value);
    if (this.size > this.#capacity) this.delete(this.#entries.keys().next().value as Key);
  }

  delete(key: Key): void {
    this.#entries.delete(key);
  }
}
