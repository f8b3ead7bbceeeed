import { clamp } from "@longhaul/core";

/** The size of one request, by our tokenizer and by the provider's. */
export interface InputSize {
  readonly sent: number;
  readonly reported: number;
}

/** Growth is judged over stretches of a sixteenth of the request, within these bounds. */
const STRETCH_TOKENS = { share: 1 / 16, least: 200, most: 1000 };
/** Tokenizers differ by up to a half. A count that grows by less than a quarter of ours has levelled off. */
const LEVEL_BELOW = 0.25;
/** One level stretch may be a provider dropping old reasoning. Two in a row are not. */
const LEVEL_STRETCHES = 2;
/** No tokenizer packs visible text into less than this share of our count. */
const LEAST_PLAUSIBLE_SHARE = 0.6;
const FAR_SHORT_BELOW = 0.4;
/**
 * A request shorter than this is not judged, because the way in which a template writes out the tools could
 * explain any gap.
 */
const SHORTEST_JUDGED = 4000;

/** A count that stops at the size of a common window needs to be only this far short of ours. */
const SHORT_AT_WINDOW_BELOW = 0.75;
const SMALLEST_WINDOW = 2048;

/** Whether a single request must have been cut. */
function isFarShort(size: InputSize): boolean {
  return isAtWindow(size) || (size.sent > SHORTEST_JUDGED && size.reported < FAR_SHORT_BELOW * size.sent);
}

function isAtWindow({ sent, reported }: InputSize): boolean {
  const isPowerOfTwo = [reported, reported + 1].some((tokens) => Number.isInteger(Math.log2(tokens)));
  return isPowerOfTwo && reported + 1 >= SMALLEST_WINDOW && reported < SHORT_AT_WINDOW_BELOW * sent;
}

/**
 * Whether two counts are close. A server that drops whole messages ends up a little under its window each
 * time.
 */
function isNear(tokens: number, other: number | undefined): boolean {
  return other !== undefined && Math.abs(tokens - other) <= 0.03 * other;
}

function stretchAt({ sent }: InputSize): number {
  return clamp(STRETCH_TOKENS.share * sent, STRETCH_TOKENS.least, STRETCH_TOKENS.most);
}

export function cutContextAdvice({ sent, reported }: InputSize): string {
  const [ours, theirs] = [sent, reported].map((tokens) => tokens.toLocaleString("en-US"));
  return `Its server cuts the context without saying so: it read ${theirs} tokens of about ${ours}. Give it a larger window (OLLAMA_CONTEXT_LENGTH for Ollama). "longhaul check model" shows whether a "memory.tokens" fits.`;
}

/**
 * Follows models' side calls, such as summaries or probes, whose sizes have no order. Among hundreds, one count may be a
 * power of two by chance, so a count that a tokenizer could have given must come twice, and be the highest so far.
 */
export class SideCallSizes {
  private readonly suspects = new Map<string, InputSize>();
  private readonly highest = new Map<string, number>();

  isCut(model: string, size: InputSize): boolean {
    const { sent, reported } = size;
    const [suspect, highest = 0] = [this.suspects.get(model), this.highest.get(model)];
    this.highest.set(model, Math.max(highest, reported));
    if (!isFarShort(size)) return false;
    this.suspects.set(model, size);
    const isRepeat = suspect?.reported === reported && suspect.sent !== sent && reported >= highest;
    return isRepeat || reported < LEAST_PLAUSIBLE_SHARE * sent;
  }
}

/** Follows one agent's requests, to notice when the provider's count levels off while ours grows. */
export class InputGrowth {
  private start: (InputSize & { readonly turn: number }) | undefined;
  private levelStretches = 0;
  /** The turn that began the latest stretch with growth. The cut may have come anywhere inside that one. */
  private grewFrom = 0;
  /**
   * The provider's count at which growth once stopped. Trims may come too soon for it to stop for two
   * stretches in a row.
   */
  private ceiling: number | undefined;
  /** A count that began above ours and has never changed is a placeholder, and shows nothing. */
  private isRealCount = false;
  private hasReasoned = false;
  /** Chat templates drop earlier reasoning at a user's message, which makes the count fall. */
  private mayHaveDropped = false;

  /** The last turn that is known to have seen its whole context, if a cut has been suspected since. */
  get lastWholeTurn(): number | undefined {
    return this.levelStretches > 0 || this.ceiling !== undefined ? this.grewFrom : undefined;
  }

  isCut(size: InputSize): boolean {
    if (!this.counts(size)) return false;
    // A count that is far short but still grows is a server's odd way of counting.
    if (!this.start) return isFarShort(size);
    const isAgain = this.levelStretches + 1 >= LEVEL_STRETCHES || isNear(size.reported, this.ceiling);
    return this.isLevel(size) && (isFarShort(size) || isAgain);
  }

  /** Adds the size of a request. `isComparable` is false after a trim or a change of host. */
  add(size: InputSize, turn: number, hasReasoning: boolean, isComparable: boolean): void {
    this.isRealCount = this.counts(size);
    const start = this.start;
    if (!start || !isComparable || size.sent - start.sent >= stretchAt(start)) {
      // A trim does not clear a suspicion, or frequent trims would hide a cut for good.
      if (isComparable) this.levelStretches = this.isLevel(size) ? this.levelStretches + 1 : 0;
      if (isComparable && this.levelStretches > 0 && isNear(size.reported, start?.reported))
        this.ceiling = size.reported;
      if (size.reported > (this.ceiling ?? Infinity) && !isNear(size.reported, this.ceiling))
        this.ceiling = undefined;
      if (this.levelStretches === 0 && this.ceiling === undefined) this.grewFrom = start?.turn ?? turn - 1;
      this.start = { ...size, turn };
      this.mayHaveDropped = false;
    }
    this.hasReasoned ||= hasReasoning;
  }

  noteUserMessage(): void {
    this.mayHaveDropped = this.hasReasoned;
  }

  private counts({ sent, reported }: InputSize): boolean {
    return this.isRealCount || (this.start ? reported !== this.start.reported : reported < sent);
  }

  private isLevel({ sent, reported }: InputSize): boolean {
    const start = this.start;
    if (!start || sent - start.sent < stretchAt(start)) return false;
    if (this.mayHaveDropped && reported >= LEAST_PLAUSIBLE_SHARE * sent) return false;
    return reported - start.reported < LEVEL_BELOW * (sent - start.sent);
  }
}
