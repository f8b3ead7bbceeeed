/** Cuts a sentence into words, counts, sizes, sums of money and marks. */

export type Token =
  /** A word in the singular, a size such as `12oz`, or a mark such as a comma. */
  | { readonly kind: "word" | "size" | "percent" | "mark"; readonly text: string }
  /** `value` is undefined for a number that cannot be a count, such as `20-30`. */
  | { readonly kind: "number"; readonly text: string; readonly value: number | undefined }
  | { readonly kind: "money"; readonly text: string; readonly value: number };

const FIGURE = String.raw`(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?`;
const PATTERN = new RegExp(
  [
    String.raw`(?<size>${FIGURE}(?:[ -]?(?:fl\.? ?)?(?:oz|ounces?|ml|l|kg|g|lb|ft|mah|ct|count)|-pieces?)\b)`,
    String.raw`(?<cents>\d+ ?(?:¢|cents?\b))`,
    String.raw`(?<money>(?:[$€£]|\b(?:sek|usd|kr)) ?(?:${FIGURE}|\.\d+)|${FIGURE} ?(?:kr|kronor|sek|usd|dollars?)\b|\b(?:\d{1,3}(?:,\d{3})+|\d+)\.\d\d\b)`,
    String.raw`(?<percent>${FIGURE} ?(?:%|percent))`,
    String.raw`(?<number>(?:(?<=^| )-)?${FIGURE}(?:(?:-| to | or |e)\d+|\+|k\b)?)`,
    String.raw`(?<word>\p{L}+)`,
    String.raw`[^\s.]`,
  ].join("|"),
  "gu",
);

const SMALL_NUMBERS =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMBER_WORDS = new RegExp(
  String.raw`\b(?:(${TENS.join("|")})(?:[ -](${SMALL_NUMBERS.slice(0, 9).join("|")}))?|(${SMALL_NUMBERS.join("|")}))\b`,
  "g",
);
/** No order has a count with more digits than this. */
const MOST_DIGITS = 7;

/** Lower case, without accents, and with numbers in digits. */
export function plain(text: string): string {
  const unit = (word: string | undefined): number => SMALL_NUMBERS.indexOf(word ?? "") + 1;
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/\b(this|that|last|next|previous|new|which|the|no|same|other|first|each) one\b/g, "$1")
    .replace(NUMBER_WORDS, (_, tens?: string, ones?: string, small?: string) =>
      String(tens ? 20 + 10 * TENS.indexOf(tens) + unit(ones) : unit(small)),
    )
    .replace(/\b(?:half a|a half)[ -]dozen\b/g, "6")
    .replace(/\b(a|another|\d+) (dozen|hundred)\b/g, (_, times: string, word) =>
      String((Number(times) || 1) * (word === "dozen" ? 12 : 100)),
    )
    .replace(/\b(\d)00 and (\d\d?)\b/g, (_, hundreds, rest) => String(100 * Number(hundreds) + Number(rest)))
    .replace(/\ba (?:single )?(?=case\b|\d+-pack\b)/g, "1 ");
}

/** Takes the result of `plain`. */
export function tokensOf(text: string): Token[] {
  return [...text.replaceAll("'", "").matchAll(PATTERN)].map(({ 0: found, groups = {} }): Token => {
    const figure = Number(found.replace(/[^\d.]/g, ""));
    if (groups.percent) return { kind: "percent", text: found };
    if (groups.size) return { kind: "size", text: sizeOf(found) };
    if (groups.cents) return { kind: "money", text: found, value: figure };
    if (groups.money && figure < 10 ** MOST_DIGITS)
      return { kind: "money", text: found, value: Math.round(100 * figure) };
    if (groups.word) return { kind: "word", text: singular(found) };
    if (!groups.number) return { kind: "mark", text: found };
    const isCount = /^[\d,]+$/.test(found) && figure > 0 && figure < 10 ** MOST_DIGITS;
    return { kind: "number", text: found, value: isCount ? figure : undefined };
  });
}

function sizeOf(text: string): string {
  return text
    .replace(/[ ,-]|fl\.?/g, "")
    .replace(/ounces?/, "oz")
    .replace(/count|pieces?/, "ct");
}

/** It only has to give the same result for a name and its plural, so "cookies" and "cookie" are both "cooky". */
function singular(word: string): string {
  return word.length < 3 ? word : word.replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, "").replace(/ie$/, "y");
}

/** For lists of words that are compared with tokens. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(" ").map(singular));
}
