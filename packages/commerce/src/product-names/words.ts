/** The one normalisation of product names, and the ways in which a name is cut into words. */

/** Case and apostrophes never tell two products apart: "Lay's" is "lays". */
export function normalise(text: string): string {
  return text.toLowerCase().replace(/['’]/g, "");
}

const WORD_PATTERNS = {
  /** "1.5oz" gives "1.5" and "oz". */
  "letters-or-number": /\p{L}+|\d+(?:\.\d+)?/gu,
  /** "1.5oz" gives "1.5" and "oz", and any letter outside a to z is passed over. */
  "ascii-letters-or-number": /[a-z]+|\d+(?:\.\d+)?/g,
  /** "1.5oz" gives "1" and "5oz". */
  "letters-and-digits": /[\p{L}\d]+/gu,
};

export type WordPattern = keyof typeof WORD_PATTERNS;

export function wordsOf(text: string, pattern: WordPattern): string[] {
  return normalise(text).match(WORD_PATTERNS[pattern]) ?? [];
}
