/* Patterns over a sentence's plain form, in which an amount is `MONEY250` and a product is `GOODS0`. */

export const MONEY = String.raw`MONEY\d+`;
export const GOODS = String.raw`GOODS\d+`;
export const PACKS = "(?:cans?|bottles?|bags?|bars?|units?|packs?|packets?|pieces?|items?|pcs)";
export const ROUGHLY = "(?:about|around|roughly|approximately|approx|nearly|almost|close to|some|maybe)";

export function anyOf(...patterns: string[]): RegExp {
  return new RegExp(String.raw`(?<!\w)(?:${patterns.join("|")})(?!\w)`);
}

/** Matches a gap of at most so many words. Every gap is bounded, so that no text can make a match slow. */
export function upTo(words: number): string {
  return String.raw`(?:\W+\w+){0,${words}}?\W+`;
}

export const DENIAL = anyOf("not|never|no|none|nothing|nobody|unable|neither|nor|without");
export const SUPPOSITION = anyOf(
  "if(?! (?:i (?:recall|remember)|memory))|unless|whether|suppose|supposing|imagine|in case|assuming|provided|hypothetically",
);
/** These wordings pass on what somebody else said. */
export const HEARSAY = anyOf(
  `(?<!do )(?:you|he|she|they|customer|supplier|rival|someone)(?: have| has| had)? (?:said|says?|wrote|writes?|claim(?:s|ed)?|suggest(?:s|ed)|proposed|mentioned|asked|told)`,
  "according to|rumou?rs?|asked me to|wants me to",
);
