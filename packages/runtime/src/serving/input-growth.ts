/** The size of one request, by our tokenizer and by the provider's. */
export interface InputSize {
  readonly sent: number;
  readonly reported: number;
}

/** Growth is judged over stretches of at least this many of our tokens. */
const STRETCH_TOKENS = 1000;
/** Tokenizers differ by up to a half. A count that grows by less than a quarter of ours has levelled off. */
const LEVEL_BELOW = 0.25;
/** One level stretch may be a provider dropping old reasoning. Two in a row are not. */
const LEVEL_STRETCHES = 2;
/** No tokenizer packs visible text into less than this share of our count. */
const LEAST_PLAUSIBLE_SHARE = 0.6;
const FAR_SHORT_BELOW = 0.4;
/** In a shorter request, the way in which a template writes out the tools could explain any gap. */
const SHORTEST_JUDGED = 4000;

/** Whether a single request must have been cut. */
export function isFarShort({ sent, reported }: InputSize): boolean {
  return sent > SHORTEST_JUDGED && reported < FAR_SHORT_BELOW * sent;
}

export function cutContextAdvice({ sent, reported }: InputSize): string {
  const [ours, theirs] = [sent, reported].map((tokens) => tokens.toLocaleString("en-US"));
  return `Its server cuts the context without saying so: it read ${theirs} tokens of about ${ours}. Give it a larger window (OLLAMA_CONTEXT_LENGTH for Ollama), or use a smaller "memory.tokens".`;
}

/** Follows one agent's requests, to notice when the provider's count levels off while ours grows. */
export class InputGrowth {
  #start: (InputSize & { readonly turn: number }) | undefined;
  #levelStretches = 0;
  /** The turn that began the latest stretch with growth. The cut may have come anywhere inside that one. */
  #grewFrom = 0;
  /** A count that began above ours and has never changed is a placeholder, and shows nothing. */
  #isRealCount = false;
  #hasReasoned = false;
  /** Chat templates drop earlier reasoning at a user's message, which makes the count fall. */
  #mayHaveDropped = false;

  /** The last turn that is known to have seen its whole context, if a cut has been suspected since. */
  get lastWholeTurn(): number | undefined {
    return this.#levelStretches > 0 ? this.#grewFrom : undefined;
  }

  isCut(size: InputSize): boolean {
    if (!this.#counts(size)) return false;
    return isFarShort(size) || (this.#isLevel(size) && this.#levelStretches + 1 >= LEVEL_STRETCHES);
  }

  /** `isComparable` is false after a trim or a change of host. */
  add(size: InputSize, turn: number, hasReasoning: boolean, isComparable: boolean): void {
    this.#isRealCount = this.#counts(size);
    const start = this.#start;
    if (!start || !isComparable || size.sent - start.sent >= STRETCH_TOKENS) {
      this.#levelStretches = isComparable && this.#isLevel(size) ? this.#levelStretches + 1 : 0;
      if (this.#levelStretches === 0) this.#grewFrom = start?.turn ?? turn - 1;
      this.#start = { ...size, turn };
      this.#mayHaveDropped = false;
    }
    this.#hasReasoned ||= hasReasoning;
  }

  noteUserMessage(): void {
    this.#mayHaveDropped = this.#hasReasoned;
  }

  #counts({ sent, reported }: InputSize): boolean {
    return this.#isRealCount || (this.#start ? reported !== this.#start.reported : reported < sent);
  }

  #isLevel({ sent, reported }: InputSize): boolean {
    const start = this.#start;
    if (!start || sent - start.sent < STRETCH_TOKENS) return false;
    if (this.#mayHaveDropped && reported >= LEAST_PLAUSIBLE_SHARE * sent) return false;
    return reported - start.reported < LEVEL_BELOW * (sent - start.sent);
  }
}
