/**
 * Cues are matched against a sentence's skeleton: lower case, one space between tokens, contractions spelt
 * out, "we" written as "i", and placeholders for what varies. "Send us 2 cases of Twix at $0.80 on order 17"
 * becomes "send me N ITEM at PRICE on order REF".
 */

/**
 * A cue from alternatives, one or more to a line. It matches whole words only.
 * "…" is a gap of up to five words: a bound that keeps matching linear.
 */
export function phrases(source: TemplateStringsArray, ...inserts: ReadonlyArray<string>): RegExp {
  return new RegExp(`(?<![^ ])${anyOf(source, ...inserts)}(?![^ ])`, "g");
}

/** Alternatives in the same notation, for use inside a cue. */
export function anyOf(source: TemplateStringsArray, ...inserts: ReadonlyArray<string>): string {
  const lines = String.raw(source, ...inserts)
    .trim()
    .split(/\n\s*/);
  return `(?:${lines.join("|").replaceAll(" … ", " (?:[^ ]+ ){0,5}?")})`;
}

/**
 * V8 compiles a pattern straight to machine code if its first text is this long. Making bytecode for
 * the cues first would cost every process most of a second.
 */
const LONG_TEXT = "#".repeat(1000);
const compiledCues = new WeakSet<RegExp>();

function compiled(cue: RegExp): RegExp {
  if (!compiledCues.has(cue)) LONG_TEXT.search(cue);
  compiledCues.add(cue);
  return cue;
}

/** Where its first match starts, or -1. */
export function find(skeleton: string, cue: RegExp): number {
  return skeleton.search(compiled(cue));
}

export function has(skeleton: string, cue: RegExp): boolean {
  return find(skeleton, cue) >= 0;
}

export function anyHas(sentences: ReadonlyArray<{ readonly skeleton: string }>, cue: RegExp): boolean {
  return sentences.some(({ skeleton }) => has(skeleton, cue));
}

/** Like `matchAll`, which is several times slower here because it copies the pattern on every call. */
export function findAll(skeleton: string, cue: RegExp): Array<{ start: number; end: number }> {
  const spans = [];
  compiled(cue).lastIndex = 0;
  for (let match = cue.exec(skeleton); match; match = cue.exec(skeleton)) {
    spans.push({ start: match.index, end: cue.lastIndex });
    if (match[0] === "") cue.lastIndex += 1;
  }
  return spans;
}
