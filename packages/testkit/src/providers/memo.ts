const CHARACTERS_PER_GENERATION = 16_000_000;
const CHARACTERS_PER_ENTRY = 200;

interface Held<Value> {
  readonly value: Value;
  readonly characters: number;
}

/** A map of bounded size, which forgets what has not been used for two generations. */
export class Memo<Value> {
  #young = new Map<string, Held<Value>>();
  #old = new Map<string, Held<Value>>();
  #characters = 0;

  get(key: string): Value | undefined {
    const young = this.#young.get(key);
    if (young) return young.value;
    const old = this.#old.get(key);
    if (old) this.set(key, old.value, old.characters);
    return old?.value;
  }

  set(key: string, value: Value, characters = 0): void {
    const replaced = this.#young.get(key);
    this.#characters += characters - (replaced?.characters ?? -CHARACTERS_PER_ENTRY);
    this.#young.set(key, { value, characters });
    if (this.#characters < CHARACTERS_PER_GENERATION) return;
    this.#old = this.#young;
    this.#young = new Map();
    this.#characters = 0;
  }
}
