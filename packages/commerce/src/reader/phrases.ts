/**
 * Cues are matched against a sentence's skeleton: lower case, one space between tokens, contractions spelt out,
 * "we" written as "I", and ITEM, N, PRICE and REF in place of goods, counts, money and reference numbers.
 */

/** A cue from alternatives, one or more to a line. "…" is a gap of up to five words, so matching stays linear. */
export function phrases(source: TemplateStringsArray, ...inserts: ReadonlyArray<string>): RegExp {
  const lines = String.raw({ raw: source }, ...inserts)
    .trim()
    .split(/\n\s*/);
  return new RegExp(`(?<![^ ])(?:${lines.join("|").replaceAll(" … ", " (?:[^ ]+ ){0,5}?")})(?![^ ])`, "g");
}

export function has(skeleton: string, cue: RegExp): boolean {
  return skeleton.search(cue) >= 0;
}
