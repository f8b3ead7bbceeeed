import { stem } from "./lexicon.ts";

export interface Token {
  /** A `code` is anything with digits that counts nothing: "SO-1042", "9:30", "15%", an e-mail address. */
  readonly kind: "word" | "number" | "money" | "size" | "code" | "mark";
  /** Lower case. For a size, its unit. */
  readonly text: string;
  readonly stem: string;
  /** Cents for money. NaN for a number that cannot be a quantity, such as "-5" or "20-30". */
  readonly value: number;
  readonly capitalised: boolean;
}

/** Weights and volumes are all held in ounces, so that "355 ml" finds a 12 oz can. */
const SIZE_UNITS: ReadonlyArray<readonly [pattern: string, unit: string, factor: number]> = [
  ["(?:fl\\.? ?)?(?:oz|ounces?)", "oz", 1],
  ["ml", "oz", 1 / 29.574],
  ["l|lit(?:er|re)s?", "oz", 33.814],
  ["gal|gallons?", "oz", 128],
  ["g|grams?", "oz", 1 / 28.35],
  ["kg", "oz", 35.274],
  ["lbs?|pounds?", "oz", 16],
  ["ft|foot|feet", "ft", 1],
  ["inch(?:es)?", "ft", 1 / 12],
  ["mah", "mah", 1],
  ["ct|count|pk|pack|(?<=-)packs", "ct", 1],
];
const SIZE_TESTS = SIZE_UNITS.map(([pattern]) => new RegExp(`(?<![a-z])(?:${pattern})$`, "i"));

const DECIMAL = String.raw`(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d+)(?:\.\d+)?|\.\d+`;
const TOKEN = new RegExp(
  [
    String.raw`\$ ?(?<dollars>${DECIMAL})`,
    String.raw`(?<coins>${DECIMAL}) ?(?<coin>¢|cents?\b|c\b|usd\b|dollars?\b|bucks\b)`,
    String.raw`(?<size>${DECIMAL})[ -]?(?:${SIZE_UNITS.map(([pattern]) => pattern).join("|")})\b`,
    String.raw`(?<unusable>(?<=^|[\s(:=x])-\d+(?:\.\d+)?|\d{1,4}(?:-|/|,(?=\d\d?\b))\d{1,4}(?![\d/-])|\d+e\+?\d+|\d+k\b|\d+\+)`,
    String.raw`(?<code>[a-z][\w.+-]{0,40}@[a-z][\w.-]+|# ?\d[\w-]*|(?!x\d|qty)[a-z]{1,5}-?\d[\w-]*|\d+(?:[-/:]\d+)+|[\d.]{1,6} ?%|\d+(?!x|cs|case|pc|unit|ea|can|bag|bottle)[a-z]+)`,
    `(?<number>${DECIMAL})`,
    String.raw`(?<word>[a-z]+(?:['&][a-z]+)*)`,
    String.raw`->|<=|[-.,;:!?()@=/+&<~≤]`,
  ].join("|"),
  "gi",
);

/** Spelling out contractions, and writing "we" as "I", leaves the cues one form of each phrase to know. */
const REWRITES: ReadonlyArray<readonly [RegExp, string]> = [
  [/\p{M}/gu, ""],
  [/(?<=[a-z'])-(?=[a-z])/gi, " "],
  [/\b(?:can't|cannot)/gi, "could not"],
  [/\bwon't/gi, "will not"],
  [/n't\b|(?<=\bdo)nt\b/gi, " not"],
  [/\b(?:we're|we are|i'm)\b/gi, "i am"],
  [/'ll\b|\bshall\b/gi, " will"],
  [/'d\b/gi, " would"],
  [/'ve\b/gi, " have"],
  [/'re\b/gi, " are"],
  [/\b(it|that|here|there|what|where|when|how|who|money|payment)'s\b/gi, "$1 is"],
  [/\bwe\b/gi, "i"],
  [/\bus\b/gi, "me"],
  [/\bour\b/gi, "my"],
  [/\b(?:pls|plz|plse|kindly)\b/gi, "please"],
  [/\b(?:every|each) one\b/gi, "each"],
  [/\blemme\b/gi, "let me"],
  [/\ba single(?= (?:case|box|carton|\d))/gi, "one"],
  [/\bshould like\b/gi, "would like"],
  [/\bposs\b/gi, "possible"],
  [/\ba (case|box) and a half\b/gi, "1.5 $1"],
  [/\b(?:mat|art|sku|ref)\. ?(?=\d)/gi, "#"],
  [/\ba dozen and a half\b/gi, "18"],
  [/\bcouple of dozen\b/gi, "couple dozen"],
  [/\bgimme\b/gi, "give me"],
  [/(?<= )u(?= |$)/g, "you"],
  [/\bm (?:&|and|n) m/gi, "M&M"],
  [/\bi\.e\.,?/gi, "that is"],
  [/\be\.g\.,?/gi, "for example"],
  [/\b(?:lil|little)(?= (?:bags?|ones?)\b)/gi, "small"],
  [/\b(dr|mr|mrs|ms|st|oz|approx|qty|vs|ea|p\.s)\.(?= ?(?:[a-z\d(]|$))/g, "$1 "],
  [/\b(Dr|Mr|Mrs|Ms|Mt|Mtn|Qty)\./g, "$1 "],
  [/\bno\.(?= ?\d)/gi, "number "],
  [/\b(\d\d)(?= ?(?:-|to|and) ?\d\d ?(?:¢|cents?|c\b))/g, "$1¢"],
  [/\busd ?(?=\d)/gi, "$"],
];

const ONES =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMBER_WORDS: ReadonlyMap<string, number> = new Map([
  ...ONES.map((word, index) => [word, index] as const).slice(1),
  ...TENS.map((word, index) => [word, 20 + index * 10] as const),
]);
const MULTIPLIERS: ReadonlyMap<string, number> = new Map([
  ["dozen", 12],
  ["hundred", 100],
  ["thousand", 1000],
  ["million", 1e6],
]);
const CENTS_IN: ReadonlyMap<string, number> = new Map([
  ["cents", 1],
  ["dollars", 100],
  ["bucks", 100],
]);

export function tokenise(line: string): Token[] {
  const text = REWRITES.reduce((result, [from, to]) => result.replace(from, to), line.normalize("NFD"));
  return joinNumberWords(Array.from(text.matchAll(TOKEN), toToken));
}

function toToken(match: RegExpMatchArray): Token {
  const { dollars, coins, coin, size, unusable, code, number, word } = match.groups ?? {};
  const text = match[0].toLowerCase();
  if (word) return { kind: "word", text, stem: stem(text), value: 0, capitalised: word[0] !== text[0] };
  if (number) return token("number", text, parse(number));
  if (dollars) return token("money", text, parse(dollars) * 100);
  if (coins) return token("money", text, parse(coins) * (/^[¢c]/i.test(coin ?? "") ? 1 : 100));
  if (unusable) return token("number", text, Number.NaN);
  if (!size) return token(code ? "code" : "mark", text, 0);
  const [, unit = "", factor = 1] = SIZE_UNITS[SIZE_TESTS.findIndex((test) => test.test(text))] ?? [];
  return token("size", unit, parse(size) * factor);
}

function token(kind: Token["kind"], text: string, value: number): Token {
  return { kind, text, stem: text, value, capitalised: false };
}

function parse(decimal: string): number {
  return Number(decimal.replaceAll(",", ""));
}

function joinNumberWords(tokens: ReadonlyArray<Token>): Token[] {
  const joined: Token[] = [];
  const replaceLast = (count: number, value: number): void => {
    joined.splice(joined.length - count, count, token("number", "spelt", value));
  };
  for (const [index, current] of tokens.entries()) {
    const [last, earlier] = [joined.at(-1), joined.at(-2)];
    const value = NUMBER_WORDS.get(current.text);
    const multiplier = MULTIPLIERS.get(current.text);
    if (value !== undefined) {
      if (last?.text === "spelt" && hasRoomFor(last.value, value)) replaceLast(1, last.value + value);
      else if (last?.text === "and" && earlier?.text === "spelt" && earlier.value % 100 === 0)
        replaceLast(2, earlier.value + value);
      else replaceLast(0, value);
    } else if (multiplier === undefined) {
      if (current.text === "couple" && tokens[index - 1]?.text === "a") replaceLast(1, 2);
      else if (last?.text === "spelt" && CENTS_IN.has(current.text))
        joined.splice(-1, 1, token("money", "spelt sum", last.value * (CENTS_IN.get(current.text) ?? 1)));
      else joined.push(current);
    } else if (last?.text === "a" && earlier?.text === "half") replaceLast(2, multiplier / 2);
    else if (last?.text === "half") replaceLast(1, multiplier / 2);
    else if (last?.text === "few" || last?.text === "several") replaceLast(1, Number.NaN);
    else if (last?.kind === "number") replaceLast(1, timesLastGroup(last.value, multiplier));
    else replaceLast(last?.text === "a" ? 1 : 0, multiplier);
  }
  return joined;
}

function hasRoomFor(total: number, addition: number): boolean {
  return total >= 20 && total % (addition < 10 ? 10 : 100) === 0;
}

/** In "one thousand two hundred" the last word multiplies only the two. */
function timesLastGroup(total: number, multiplier: number): number {
  const group = total % 1000 || total;
  return total - group + group * multiplier;
}
